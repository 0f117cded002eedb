import type { DataReader } from '../../access/access.js';
import { timeStorageDescriptions } from '../../base/problems/guard.js';
import type { DataBriefing, RecallResult } from '../../catalog/recall/recall-result.js';
import { findDeclaredTimeColumn } from '../../checks/time/time-predicates.js';
import { writeIdentifier, writeTableName } from '../../semantic/compiler/sql/identifiers.js';
import { dimensionDefinitionText, partDefinitionText } from '../../semantic/metric-definition.js';
import { ownPart } from '../../semantic/metric-parts.js';
import type { Metric, NamedDefinition } from '../../semantic/model.js';
import { rowSpanOf } from '../../semantic/row-spans.js';
import { requireTable } from '../../semantic/schema-lookup.js';
import type { Column, Table } from '../../sql/schema.js';
import { languages, pickLabel } from '../../text/language.js';
import { escapeUnseen } from './odd-names.js';

const askerHint = '; for the asker\'s own ("my", 我), filter it with "op":"me"';

/**
 * Formats the retrieved schema compactly for the prompt. Line breaks are removed, so text from the database cannot
 * start a new line.
 */
export function formatSchemaPrompt(
  briefing: DataBriefing,
  reader: DataReader,
  mentioned: RecallResult['mentioned'] = [],
): string {
  const { tables, samples, metrics, dimensions, terms, examples } = briefing;
  const sections = {
    Tables: tables.map((table) => formatTableDdl(table, briefing, reader)),
    Metrics: metrics.map(
      (metric) =>
        `${formatNameWithLabels(metric)} = ${formatMetricDefinition(metric, reader)}${metric.better ? `; ${metric.better} is better` : ''}`,
    ),
    Dimensions: dimensions.map(
      (dimension) =>
        `${formatNameWithLabels(dimension)} = ${dimensionDefinitionText(dimension)} of ${dimension.table}${dimension.person ? askerHint : ''}`,
    ),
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
    .map(([title, lines]) => `${title}:\n${lines.map((line) => escapeUnseen(line)).join('\n')}`)
    .join('\n');
}

/** Everything that SQL must follow to give the same value as the metric. */
function formatMetricDefinition(metric: Metric, { model }: DataReader): string {
  const part = ownPart(metric);
  if (!part) return metric.formula ?? '';
  const { table, filter, time, timeRule } = part;
  const defaultTime = model.tables.find(({ name }) => name === table)?.time;
  return [
    `${partDefinitionText(part)} of ${table}`,
    filter && ` where ${filter}`,
    time && (time.table !== table || time.column !== defaultTime?.column) && `, dated by ${time.table}.${time.column}`,
    timeRule.kind === 'last' && ", on a period's last day with data",
    timeRule.kind === 'open' && ", on a period's last day",
  ]
    .filter(Boolean)
    .join('');
}

/** Uses DDL because models have seen much more of it than of any shorter format. */
function formatTableDdl(table: DataBriefing['tables'][number], { joins }: DataBriefing, reader: DataReader): string {
  const notes = reader.model.tables.find(({ name }) => name === table.name);
  const names = (columns: readonly string[]): string =>
    columns.map((column) => writeIdentifier(column, reader.dialect)).join(', ');
  const foreignKeys = joins.filter(({ from }) => from === table.name);
  const formatColumn = (column: Column): string => {
    const note = notes?.columns.find((each) => each.name === column.name);
    const isKey = [table.primaryKey, ...foreignKeys.map(({ columns }) => columns)].flat().includes(column.name);
    const about = isKey ? [note?.description] : [...(note?.names ?? []), note?.description ?? usefulComment(column)];
    const isTimeColumn = notes?.time?.table === table.name && notes.time.column === column.name;
    const time = findDeclaredTimeColumn(table, column, reader.model);
    const span = rowSpanOf(time);
    const remark = [
      column.masked && 'masked',
      isTimeColumn && 'dates its rows',
      table.partitioning?.column === column.name &&
        `partition column, like ${table.partitioning.recentFrom}; every query must bound it`,
      time && timeStorageDescriptions[time.storage],
      span && `each row stands for its whole ${span}`,
      note?.scale ? `times ${note.scale} is ${note.unit ?? 'the value shown'}` : note?.unit,
      ...Object.entries(note?.values ?? {}).map(([value, words]) => `${value} = ${words.join('/')}`),
      ...about,
    ]
      .filter(Boolean)
      .join('; ');
    const type = column.nativeType
      .replace(/\(.*\)| without time zone| unsigned/g, '')
      .replace('character varying', 'text');
    const key = table.primaryKey.join() === column.name && 'PRIMARY KEY';
    return [names([column.name]), type, key, remark && `/* ${escapeCommentMarks(remark)} */`].filter(Boolean).join(' ');
  };
  const parts = [
    ...table.columns.map(formatColumn),
    ...(table.omittedColumns ? [`… ${table.omittedColumns} more`] : []),
    ...(table.primaryKey.length > 1 ? [`PRIMARY KEY (${names(table.primaryKey)})`] : []),
    ...foreignKeys.map(
      ({ columns, to, references }) =>
        `FOREIGN KEY (${names(columns)}) REFERENCES ${writeTableName(requireTable(reader.schema, to), reader)}(${names(references)})`,
    ),
  ];
  const about = notes?.description ?? usefulComment(table);
  return `CREATE TABLE ${writeTableName(table, reader)} (${parts.join(', ')});${about ? ` -- ${about}` : ''}`;
}

function escapeCommentMarks(text: string): string {
  return text.replace(/\*(?=\/)|\/(?=\*)/g, '$& ');
}

/** The database comment, unless it only repeats the name. */
function usefulComment({ name, comment }: Column | Table): string | undefined {
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  return comment && letters(comment) !== letters(name) ? comment.slice(0, 200) : undefined;
}

function formatNameWithLabels({ name, names, description }: NamedDefinition): string {
  const labels = [...new Set(languages.map((language) => pickLabel(names, language)))].filter(
    (label) => label.replaceAll(' ', '_') !== name,
  );
  const about = [...labels, description].filter(Boolean).join('; ');
  return about ? `${name} (${about})` : name;
}

export function toPromptJson(value: unknown): string {
  return escapeUnseen(JSON.stringify(value));
}
