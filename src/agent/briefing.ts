import type { Reader } from '../access/access.js';
import type { Briefing, Recalled } from '../catalog/recalled.js';
import type { Column, Table } from '../datasources/schema.js';
import { labelIn, languages } from '../language.js';
import { joinText } from '../semantic/join-text.js';
import { tableNamed } from '../semantic/lookup.js';
import type { Named } from '../semantic/model.js';
import { writeName, writeTable } from '../semantic/sql/names.js';
import type { Source } from './sources.js';

/** What was recalled, in as few tokens as a model reads well. Text from the database stays on its line. */
export function briefingText(briefing: Briefing, reader: Reader, mentioned: Recalled['mentioned'] = []): string {
  const { tables, samples, metrics, dimensions, terms, examples } = briefing;
  const shown = new Set(tables.map(({ name }) => name));
  const sections = {
    Tables: tables.map((table) => tableText(table, briefing, reader)),
    Joins: briefing.joins.map((join) => joinText(join, reader)),
    Metrics: metrics.map((metric) => {
      const sql =
        metric.kind === 'formula'
          ? metric.formula
          : `${metric.sql} of ${metric.table}${metric.filter ? ` where ${metric.filter}` : ''}`;
      return `${namedText(metric)} = ${sql}`;
    }),
    Dimensions: dimensions.map((dimension) => `${namedText(dimension)} = ${dimension.sql} of ${dimension.table}`),
    Terms: terms.map(({ names, means }) => `${names.join(', ')}: ${means}`),
    'Verified examples': examples.map(({ question, sql }) => `${question} => ${sql}`),
    'Stored values': [
      ...samples
        .filter(({ table }) => !shown.has(table))
        .map((sample) => `${sample.table}.${sample.column}: ${JSON.stringify(sample.values)}`),
      ...mentioned.map(
        ({ table, column, dimension, value }) =>
          `${column ? `${table}.${column}` : dimension}: ${JSON.stringify(value)}`,
      ),
    ],
  };
  return Object.entries(sections)
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => `${title}:\n${lines.map((line) => line.replace(/\s+/g, ' ')).join('\n')}`)
    .join('\n');
}

/** The table names and stored values in a prompt, each with a statement that reads it. */
export function sourcesIn({ tables, samples, mentioned }: Recalled, { schema, dialect }: Reader): Source[] {
  const pathOf = (name: string): string => tableNamed(schema, name).path.map(dialect.quoteName).join('.');
  const read = (table: string, column?: string): Omit<Source, 'word'> => ({
    sql: `SELECT count(${column ? dialect.quoteName(column) : '*'}) FROM ${pathOf(table)}`,
    authorship: 'defined',
  });
  return [
    ...tables.map(({ name }) => ({ word: name, ...read(name) })),
    ...samples.flatMap(({ table, column, values }) => {
      const statement = read(table, column);
      return values.map((word) => ({ word, ...statement }));
    }),
    ...mentioned.map(({ table, column, value }) => ({ word: value, ...read(table, column) })),
  ];
}

function tableText(table: Briefing['tables'][number], { joins, samples }: Briefing, reader: Reader): string {
  const notes = reader.model.tables.find(({ name }) => name === table.name);
  const columnText = (column: Column): string => {
    const note = notes?.columns.find((each) => each.name === column.name);
    const points = joins.some(({ from, columns }) => from === table.name && columns.includes(column.name));
    const sample = samples.find((each) => each.table === table.name && each.column === column.name);
    const key = table.primaryKey.includes(column.name);
    const about =
      key || points
        ? note?.description
        : [...(note?.names ?? []), note?.description ?? usefulComment(column)].filter(Boolean).join('; ');
    return [
      writeName(column.name, reader.dialect),
      !points &&
        column.nativeType.replace(/\(.*\)| without time zone| unsigned/g, '').replace('character varying', 'text'),
      key && 'PK',
      column.masked && 'masked',
      about && `"${about}"`,
      sample && JSON.stringify(sample.values).replace(/\]$/, sample.complete ? ']' : ',…]'),
    ]
      .filter(Boolean)
      .join(' ');
  };
  const columns = [
    ...table.columns.map(columnText),
    ...(table.omittedColumns ? [`… ${table.omittedColumns} more`] : []),
  ];
  const about = notes?.description ?? usefulComment(table);
  return `${writeTable(table, reader)}(${columns.join(', ')})${about ? ` -- ${about}` : ''}`;
}

/** Not one that only spells the name out again. */
function usefulComment({ name, comment }: Column | Table): string | undefined {
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  return comment && letters(comment) !== letters(name) ? comment.slice(0, 200) : undefined;
}

function namedText({ name, names, description }: Named): string {
  const labels = [...new Set(languages.map((language) => labelIn(names, language)))].filter(
    (label) => label.replaceAll(' ', '_') !== name,
  );
  const about = [...labels, description].filter(Boolean).join('; ');
  return about ? `${name} (${about})` : name;
}
