import { memoize } from '../../base/memoize.js';
import type { SemanticModel } from '../../semantic/model.js';
import { findTable } from '../../sql/names.js';
import type { Schema, Table } from '../../sql/schema.js';

/** Rows of `child` point at rows of `parent`. */
export interface TableLink {
  readonly child: Table;
  readonly columns: readonly string[];
  readonly parent: Table;
  readonly references: readonly string[];
}

export interface TableLinks {
  toParents(table: Table): readonly TableLink[];
  /** These tables and all that point at them, at any depth. */
  withChildren(tables: Iterable<Table>): Set<Table>;
  withParents(tables: Iterable<Table>): Set<Table>;
}

/** Combines foreign keys and declared joins. Self-references restrict no rows, so they are skipped. */
export const getTableLinks = memoize((schema: Schema) =>
  memoize((model: SemanticModel): TableLinks => {
    const keys = schema.tables.flatMap(({ name, foreignKeys }) =>
      foreignKeys.map(({ columns, table, references }) => ({ from: name, columns, to: table, references })),
    );
    const joins = new Map(
      [...keys, ...model.joins].map((join) => [
        JSON.stringify([join.from, join.columns, join.to, join.references]),
        join,
      ]),
    );
    const up = new Map<Table, TableLink[]>(schema.tables.map((table) => [table, []]));
    const childTables = new Map<Table, Table[]>(schema.tables.map((table) => [table, []]));
    for (const { from, columns, to, references } of joins.values()) {
      const [child, parent] = [findTable(schema, from), findTable(schema, to)];
      if (!child || !parent || child === parent) continue;
      up.get(child)?.push({ child, columns, parent, references });
      childTables.get(parent)?.push(child);
    }
    return {
      toParents: (table) => up.get(table) ?? [],
      withChildren: (tables) => reachableTables(tables, (table) => childTables.get(table)),
      withParents: (tables) => reachableTables(tables, (table) => up.get(table)?.map((link) => link.parent)),
    };
  }),
);

function reachableTables(start: Iterable<Table>, next: (table: Table) => readonly Table[] | undefined): Set<Table> {
  const reached = new Set(start);
  for (const table of reached) for (const other of next(table) ?? []) reached.add(other);
  return reached;
}
