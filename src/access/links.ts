import type { Schema, Table } from '../datasources/schema.js';
import { findTable } from '../guard/names.js';
import { memoize } from '../memoize.js';
import type { SemanticModel } from '../semantic/model.js';

/** Rows of `child` point at rows of `parent`. */
export interface Link {
  readonly child: Table;
  readonly columns: readonly string[];
  readonly parent: Table;
  readonly references: readonly string[];
}

export interface Links {
  up(table: Table): readonly Link[];
  /** These tables and all that point at them, at any depth. */
  withChildren(tables: Iterable<Table>): Set<Table>;
  withParents(tables: Iterable<Table>): Set<Table>;
}

/** Foreign keys and declared joins together. A table's links to itself limit nothing, and are left out. */
export const linksOf = memoize((schema: Schema) =>
  memoize((model: SemanticModel): Links => {
    const keys = schema.tables.flatMap(({ name, foreignKeys }) =>
      foreignKeys.map(({ columns, table, references }) => ({ from: name, columns, to: table, references })),
    );
    const joins = new Map(
      [...keys, ...model.joins].map((join) => [
        JSON.stringify([join.from, join.columns, join.to, join.references]),
        join,
      ]),
    );
    const up = new Map<Table, Link[]>(schema.tables.map((table) => [table, []]));
    const down = new Map<Table, Table[]>(schema.tables.map((table) => [table, []]));
    for (const { from, columns, to, references } of joins.values()) {
      const [child, parent] = [findTable(schema, from), findTable(schema, to)];
      if (!child || !parent || child === parent) continue;
      up.get(child)?.push({ child, columns, parent, references });
      down.get(parent)?.push(child);
    }
    return {
      up: (table) => up.get(table) ?? [],
      withChildren: (tables) => closure(tables, (table) => down.get(table)),
      withParents: (tables) => closure(tables, (table) => up.get(table)?.map((link) => link.parent)),
    };
  }),
);

function closure(start: Iterable<Table>, next: (table: Table) => readonly Table[] | undefined): Set<Table> {
  const reached = new Set(start);
  for (const table of reached) for (const other of next(table) ?? []) reached.add(other);
  return reached;
}
