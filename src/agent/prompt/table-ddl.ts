import type { Access } from '../../access/access.js';
import { timeStorageDescriptions } from '../../base/problems/guard.js';
import type { DataBriefing, RecalledTable } from '../../catalog/recall/recall-result.js';
import { findDeclaredTimeColumn } from '../../checks/time/time-predicates.js';
import { findColumnMeaning } from '../../semantic/column-meaning.js';
import { writeIdentifier, writeTableName } from '../../semantic/compiler/sql/syntax/identifiers.js';
import type { TableModel } from '../../semantic/model.js';
import { findTableModel } from '../../semantic/model-lookup.js';
import { rowSpanOf } from '../../semantic/row-spans.js';
import { requireTable } from '../../semantic/schema-lookup.js';
import type { Column, Table } from '../../sql/schema.js';
import { describeColumnFacts, describeJoinFacts, describeRowCount } from './column-facts.js';

type Remarks = readonly (string | false | undefined)[];

/** Uses DDL because models have seen much more of it than of any shorter format. */
export function formatTableDdl(table: RecalledTable, briefing: DataBriefing, reader: Access): string {
  const notes = findTableModel(reader.model, table.name);
  const profile = briefing.profiles.find((each) => each.table === table.name);
  const names = (columns: readonly string[]): string =>
    columns.map((column) => writeIdentifier(column, reader.dialect)).join(', ');
  const foreignKeys = briefing.joins.filter(({ from }) => from === table.name);
  const declaredKey = notes?.key.every((name) => hasColumn(table, name)) ? notes.key : [];
  const primaryKey = table.primaryKey.length > 0 ? table.primaryKey : declaredKey;

  function formatColumn(column: Column): string {
    const note = notes?.columns.find((each) => each.name === column.name);
    const facts = profile?.columns.find((each) => each.name === column.name);
    const isPrimary = primaryKey.join() === column.name;
    const isKey = isPrimary || foreignKeys.some(({ columns }) => columns.includes(column.name));
    const time = findDeclaredTimeColumn(table, column, reader.model);
    const [span, storage] = [rowSpanOf(time), time && timeStorageDescriptions[time.storage]];
    // A text value may belong to rows that are hidden from the reader.
    const labels = Object.entries(note?.values ?? {}).filter(
      ([value]) => column.type !== 'text' || facts?.values.includes(value),
    );
    // Filters on the column take numbers in this unit, even where only a metric over it gives the scale.
    const { scale, unit } = { ...note, ...findColumnMeaning(reader.model, table, column.name) };
    const remarks = [
      column.masked && 'masked',
      notes?.time?.table === table.name && notes.time.column === column.name && 'dates its rows',
      table.partitioning?.column === column.name &&
        `partition column, like ${table.partitioning.recentFrom}; every query must bound it`,
      notes?.title === column.name && 'names its rows',
      storage,
      span && `each row stands for its whole ${span}`,
      ...(note?.names ?? []),
      note?.description ?? usefulComment(column),
      scale && scale !== 1 ? `times ${scale} is ${unit ?? 'the value shown'}` : note?.unit,
      note?.format === 'percent' && 'a rate',
      ...labels.map(([value, words]) => `${value} = ${words.join('/')}`),
      ...(facts && profile ? describeColumnFacts(column, facts, profile, { isKey, isPrimary, storage }) : []),
    ];
    const type = column.nativeType
      .replace(/\(.*\)| without time zone| unsigned/g, '')
      .replace('character varying', 'text');
    return withComment([names([column.name]), type, isPrimary && 'PRIMARY KEY'].filter(Boolean).join(' '), remarks);
  }

  const parts = [
    ...table.columns.map(formatColumn),
    ...(table.omittedColumns ? [`… ${table.omittedColumns} more`] : []),
    ...(primaryKey.length > 1 ? [`PRIMARY KEY (${names(primaryKey)})`] : []),
    ...foreignKeys.map((join) => {
      const target = writeTableName(requireTable(reader.schema, join.to), reader);
      const key = `FOREIGN KEY (${names(join.columns)}) REFERENCES ${target}(${names(join.references)})`;
      return withComment(key, describeJoinFacts(join));
    }),
  ];
  const about = joinRemarks([
    ...(notes?.names ?? []),
    notes?.description ?? usefulComment(table),
    ...(notes ? describeTableRules(table, notes, briefing) : []),
    table.kind === 'view' && 'a view',
    profile && describeRowCount(profile),
  ]);
  return `CREATE TABLE ${writeTableName(table, reader)} (${parts.join(', ')});${about ? ` -- ${about}` : ''}`;
}

/** Names only columns that the briefing has, since its audience may not see the others. */
function describeTableRules(
  table: Table,
  { time, filter, filterReads }: TableModel,
  { tables, joins }: DataBriefing,
): Remarks {
  const datedBy = time && time.table !== table.name && tables.find(({ name }) => name === time.table);
  const reach = joins.some(({ to, found }) => found && to === table.name) ? ' by a key that is not inferred' : '';
  const mayQuote = filterReads?.every((name) => hasColumn(table, name)) && !/\bselect\b/i.test(filter ?? '');
  return [
    time && datedBy && hasColumn(datedBy, time.column) && `dated by ${time.table}.${time.column}`,
    filter && `filter applied already, also to the rows that point here${reach}${mayQuote ? `: ${filter}` : ''}`,
  ];
}

function hasColumn({ columns }: Table, name: string): boolean {
  return columns.some((column) => column.name === name);
}

function joinRemarks(remarks: Remarks): string {
  return remarks.filter(Boolean).join('; ');
}

function withComment(sql: string, remarks: Remarks): string {
  // The escape keeps a listed value the same JSON string.
  const comment = joinRemarks(remarks).replace(/(?<=\*)\/|\/(?=\*)/g, '\\u002f');
  return comment ? `${sql} /* ${comment} */` : sql;
}

/** The database comment, unless it only repeats the name. */
function usefulComment({ name, comment }: Column | Table): string | undefined {
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  return comment && letters(comment) !== letters(name) ? comment.slice(0, 200) : undefined;
}
