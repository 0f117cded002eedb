import { findClosestMatch } from '../base/closest-match.js';
import { distinctBy } from '../base/distinct-by.js';
import { memoize } from '../base/memoize.js';
import { throwProblem } from '../base/problem.js';
import { findColumn } from '../sql/names.js';
import type { Column, ColumnRef, Schema, Table } from '../sql/schema.js';

/** An exact spelling wins; otherwise case does not matter, and the default schema may be written or left out. */
export function requireTable(schema: Schema, name: string): Table {
  const index = tableIndex(schema);
  return (
    index.get(name) ??
    index.get(name.toLowerCase()) ??
    throwProblem('model_table_unknown', { name, suggestion: findClosestMatch(name, pluckNames(schema.tables)) })
  );
}

export function hasTable(schema: Schema, lowerCaseName: string): boolean {
  return tableIndex(schema).has(lowerCaseName);
}

export function requireColumn(table: Table, name: string): Column {
  return (
    findColumn(table, name) ??
    throwProblem('model_column_unknown', {
      table: table.name,
      name,
      suggestion: findClosestMatch(name, pluckNames(table.columns)),
    })
  );
}

/** A bare `Column` belongs to `defaultTable`. `Table.Column` and `schema.Table.Column` name their own table. */
export function resolveColumnRef(schema: Schema, defaultTable: Table, parts: readonly string[]): ColumnRef {
  const owner = parts.slice(0, -1).join('.');
  const isDefaultTable = owner === '' || owner.toLowerCase() === defaultTable.path[1].toLowerCase();
  const table = isDefaultTable ? defaultTable : requireTable(schema, owner);
  return { table: table.name, column: requireColumn(table, parts.at(-1) ?? '').name };
}

export function columnByRef(schema: Schema, { table, column }: ColumnRef): Column {
  return requireColumn(requireTable(schema, table), column);
}

export function pluckNames(items: readonly { readonly name: string }[]): string[] {
  return items.map(({ name }) => name);
}

const tableIndex = memoize((schema: Schema): ReadonlyMap<string, Table> => {
  const index = new Map<string, Table>();
  for (const table of schema.tables) index.set(table.path.join('.').toLowerCase(), table);
  for (const table of schema.tables) index.set(table.name.toLowerCase(), table);
  for (const table of schema.tables) index.set(table.name, table);
  return index;
});

export function distinctColumns(refs: readonly ColumnRef[]): ColumnRef[] {
  return distinctBy(refs, ({ table, column }) => `${table}\0${column}`);
}
