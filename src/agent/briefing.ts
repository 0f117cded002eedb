import type { Reader } from '../access/access.js';
import type { Briefing, Recalled } from '../catalog/recalled.js';
import type { Column, Table } from '../datasources/schema.js';
import { labelIn, languages } from '../language.js';
import { storageWords } from '../results/checks/stored-time.js';
import { tableNamed } from '../semantic/lookup.js';
import type { Metric, Named } from '../semantic/model.js';
import { writeName, writeTable } from '../semantic/sql/names.js';
import type { Source } from './sources.js';

/** What was recalled, in as few tokens as a model reads well. Text from the database stays on its line. */
export function briefingText(briefing: Briefing, reader: Reader, mentioned: Recalled['mentioned'] = []): string {
  const { tables, samples, metrics, dimensions, terms, examples } = briefing;
  const sections = {
    Tables: tables.map((table) => tableText(table, briefing, reader)),
    Metrics: metrics.map((metric) => `${namedText(metric)} = ${definitionText(metric, reader)}`),
    Dimensions: dimensions.map((dimension) => `${namedText(dimension)} = ${dimension.sql} of ${dimension.table}`),
    Terms: terms.map(({ names, means }) => `${names.join(', ')}: ${means}`),
    'Verified examples': examples.map(({ question, sql }) => `${question} => ${sql}`),
    'Stored values': [
      ...samples.map(
        ({ table, column, values, complete }) =>
          `${table}.${column}: ${JSON.stringify(values).slice(1, -1)}${complete ? '' : ',…'}`,
      ),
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

/** All that SQL must keep to, if its figure is to be the metric's. */
function definitionText(metric: Metric, { model }: Reader): string {
  if (metric.kind === 'formula') return metric.formula;
  const { sql, table, filter, time, overTime } = metric;
  const usual = model.tables.find(({ name }) => name === table)?.time;
  return [
    `${sql} of ${table}`,
    filter && ` where ${filter}`,
    time && (time.table !== table || time.column !== usual?.column) && `, dated by ${time.table}.${time.column}`,
    overTime && ", on a period's last day with data",
  ]
    .filter(Boolean)
    .join('');
}

/** As DDL, which models have read far more of than any shorter form. */
function tableText(table: Briefing['tables'][number], { joins }: Briefing, reader: Reader): string {
  const notes = reader.model.tables.find(({ name }) => name === table.name);
  const names = (columns: readonly string[]): string =>
    columns.map((column) => writeName(column, reader.dialect)).join(', ');
  const own = joins.filter(({ from }) => from === table.name);
  const columnText = (column: Column): string => {
    const note = notes?.columns.find((each) => each.name === column.name);
    const isKey = [table.primaryKey, ...own.map(({ columns }) => columns)].flat().includes(column.name);
    const about = isKey ? [note?.description] : [...(note?.names ?? []), note?.description ?? usefulComment(column)];
    const dates = notes?.time?.table === table.name && notes.time.column === column.name;
    const storage = dates && notes.time?.storage;
    const remark = [column.masked && 'masked', dates && 'dates its rows', storage && storageWords[storage], ...about]
      .filter(Boolean)
      .join('; ');
    const type = column.nativeType
      .replace(/\(.*\)| without time zone| unsigned/g, '')
      .replace('character varying', 'text');
    const key = table.primaryKey.join() === column.name && 'PRIMARY KEY';
    return [names([column.name]), type, key, remark && `/* ${withoutCommentMarks(remark)} */`]
      .filter(Boolean)
      .join(' ');
  };
  const parts = [
    ...table.columns.map(columnText),
    ...(table.omittedColumns ? [`… ${table.omittedColumns} more`] : []),
    ...(table.primaryKey.length > 1 ? [`PRIMARY KEY (${names(table.primaryKey)})`] : []),
    ...own.map(
      ({ columns, to, references }) =>
        `FOREIGN KEY (${names(columns)}) REFERENCES ${writeTable(tableNamed(reader.schema, to), reader)}(${names(references)})`,
    ),
  ];
  const about = notes?.description ?? usefulComment(table);
  return `CREATE TABLE ${writeTable(table, reader)} (${parts.join(', ')});${about ? ` -- ${about}` : ''}`;
}

function withoutCommentMarks(text: string): string {
  return text.replace(/\*(?=\/)|\/(?=\*)/g, '$& ');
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
