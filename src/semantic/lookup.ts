import type { Column, ColumnRef, Schema, Table } from '../datasources/schema.js';
import { memoize } from '../memoize.js';
import { didYouMean } from '../nearest.js';
import { Problem } from '../problem.js';

/** Declines a metric query, or reports a mistake in the model file when that is being read. */
export function decline(reason: string): never {
  throw new Problem('metric_invalid', reason);
}

/** An exact spelling wins; otherwise case does not matter, and the default schema may be written or left out. */
export function tableNamed(schema: Schema, name: string): Table {
  const index = indexOf(schema);
  return (
    index.get(name) ??
    index.get(name.toLowerCase()) ??
    decline(`There is no table "${name}".${didYouMean(name, namesOf(schema.tables))}`)
  );
}

export function hasTable(schema: Schema, lowerCaseName: string): boolean {
  return indexOf(schema).has(lowerCaseName);
}

export function columnNamed(table: Table, name: string): Column {
  return (
    table.columns.find((column) => column.name === name) ??
    table.columns.find((column) => column.name.toLowerCase() === name.toLowerCase()) ??
    decline(`${table.name} has no column "${name}".${didYouMean(name, namesOf(table.columns))}`)
  );
}

/** `Column` belongs to `home`; `Table.Column` and `schema.Table.Column` say where they belong. */
export function refNamed(schema: Schema, home: Table, parts: readonly string[]): ColumnRef {
  const owner = parts.slice(0, -1).join('.');
  const isHome = owner === '' || owner.toLowerCase() === home.path[1].toLowerCase();
  const table = isHome ? home : tableNamed(schema, owner);
  return { table: table.name, column: columnNamed(table, parts.at(-1) ?? '').name };
}

export function columnAt(schema: Schema, { table, column }: ColumnRef): Column {
  return columnNamed(tableNamed(schema, table), column);
}

export function namesOf(things: readonly { readonly name: string }[]): string[] {
  return things.map(({ name }) => name);
}

const indexOf = memoize((schema: Schema): ReadonlyMap<string, Table> => {
  const index = new Map<string, Table>();
  for (const table of schema.tables) index.set(table.path.join('.').toLowerCase(), table);
  for (const table of schema.tables) index.set(table.name.toLowerCase(), table);
  for (const table of schema.tables) index.set(table.name, table);
  return index;
});
