import { digest } from '../../base/digest.js';
import { addToGroup } from '../../base/group-by.js';
import { memoize } from '../../base/memoize.js';
import type { SemanticModel } from '../../semantic/model.js';
import { findTable } from '../../sql/names.js';
import { joinsByIdentity, listForeignKeys, type Schema, type Table } from '../../sql/schema.js';

/** Rows of `child` point at rows of `parent`. */
export interface TableLink {
  readonly child: Table;
  readonly columns: readonly string[];
  readonly parent: Table;
  readonly references: readonly string[];
}

export interface TableLinks {
  /** Changes when a key appears or disappears. */
  readonly version: string;
  toParents(table: Table): readonly TableLink[];
  fromChildren(table: Table): readonly TableLink[];
  /** These tables and all that point at them, at any depth. */
  withChildren(tables: Iterable<Table>): Set<Table>;
  withParents(tables: Iterable<Table>): Set<Table>;
  /** The tables that pointed at these, at any depth, along a path with a key that is now lost. */
  belowLostKeys(tables: readonly Table[]): Set<Table>;
}

/** Combines foreign keys and declared joins. Self-references restrict no rows, so they are skipped. */
export const getTableLinks = memoize((schema: Schema) =>
  memoize((model: SemanticModel): TableLinks => {
    const joins = joinsByIdentity([...listForeignKeys(schema), ...model.joins]);
    const up = new Map<Table, TableLink[]>(schema.tables.map((table) => [table, []]));
    const down = new Map<Table, TableLink[]>(schema.tables.map((table) => [table, []]));
    for (const { from, columns, to, references } of joins.values()) {
      const [child, parent] = [findTable(schema, from), findTable(schema, to)];
      if (!child || !parent || child === parent) continue;
      const link = { child, columns, parent, references };
      up.get(child)?.push(link);
      down.get(parent)?.push(link);
    }
    return {
      version: digest([...joins.keys()]),
      toParents: (table) => up.get(table) ?? [],
      fromChildren: (table) => down.get(table) ?? [],
      withChildren: (tables) => reachableTables(tables, (table) => down.get(table)?.map((link) => link.child)),
      withParents: (tables) => reachableTables(tables, (table) => up.get(table)?.map((link) => link.parent)),
      belowLostKeys(tables) {
        const lost = (model.lostKeys ?? []).filter(({ from, to }) => from !== to);
        if (lost.length === 0) return new Set();
        // By name, since a table on the path may be gone too.
        const children = new Map<string, string[]>();
        for (const { from, to } of [...joins.values(), ...lost]) addToGroup(children, to, from);
        const below = (names: string[]): Set<string> => reachableTables(names, (name) => children.get(name));
        const reached = below(tables.map(({ name }) => name));
        const cutOff = below(lost.filter(({ to }) => reached.has(to)).map(({ from }) => from));
        return new Set(schema.tables.filter(({ name }) => cutOff.has(name)));
      },
    };
  }),
);

function reachableTables<T>(start: Iterable<T>, next: (table: T) => readonly T[] | undefined): Set<T> {
  const reached = new Set(start);
  for (const table of reached) for (const other of next(table) ?? []) reached.add(other);
  return reached;
}
