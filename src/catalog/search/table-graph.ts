import { addToGroup, groupBy } from '../../base/group-by.js';
import type { Join, Table } from '../../sql/schema.js';
import { splitTableName } from './indexed-table.js';

/** Which tables are likely to be used together. */
export interface TableGraph {
  readonly neighbours: readonly (readonly number[])[];
  readonly familyOf: Int32Array;
  readonly familySizes: readonly number[];
}

/** Prefixes that data warehouses use for a table's layer or type. */
const layerPrefix = /^(?:ods|dwd|dws|dim|ads|fact|fct|stg|tbl?|t)_/i;

/** Warehouses declare no foreign keys, so a column named after a table or after its key counts as a join too. */
export function buildTableGraph(
  tables: readonly Table[],
  joins: readonly Join[],
  numbers: ReadonlyMap<string, number>,
): TableGraph {
  const neighbours = tables.map(() => new Set<number>());
  const link = (a: number | undefined, b: number | undefined): void => {
    if (a === undefined || b === undefined || a === b) return;
    neighbours[a]?.add(b);
    neighbours[b]?.add(a);
  };
  for (const { from, to } of joins) link(numbers.get(from), numbers.get(to));

  const families = groupBy(tables.keys(), (number) => splitTableName(tables[number] as Table).family);
  const familyOf = new Int32Array(tables.length);
  for (const [family, members] of [...families.values()].entries()) {
    const owners = new Map<string, number[]>();
    for (const number of members) {
      familyOf[number] = family;
      for (const key of likelyForeignKeyNames(tables[number] as Table)) addToGroup(owners, key, number);
    }
    for (const number of members) {
      for (const { name } of tables[number]?.columns ?? []) {
        const owner = /(?:id|key|code|no|编号|编码)$/i.test(name) ? owners.get(normalizeKeyName(name)) : undefined;
        if (owner && owner.length <= 3) for (const other of owner) link(number, other);
      }
    }
  }
  return {
    neighbours: neighbours.map((set) => [...set]),
    familyOf,
    familySizes: [...families.values()].map(({ length }) => length),
  };
}

/**
 * The tables on the join path from `from` to the nearest of `targets`. Empty if the path needs more than `maxTables`
 * tables.
 */
export function findConnectingTables(
  { neighbours }: TableGraph,
  from: number,
  targets: ReadonlySet<number>,
  maxTables: number,
  scores: Float32Array,
): number[] {
  const cameFrom = new Map([[from, from]]);
  let frontier = [from];
  for (let depth = 0; depth <= maxTables; depth++) {
    const [reached] = frontier
      .filter((table) => neighbours[table]?.some((next) => targets.has(next)))
      .sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0));
    if (reached !== undefined) {
      const path: number[] = [];
      for (let at = reached; at !== from; at = cameFrom.get(at) ?? from) path.push(at);
      return path;
    }
    const further: number[] = [];
    for (const table of depth < maxTables ? frontier : []) {
      for (const next of neighbours[table] ?? []) {
        if (cameFrom.has(next)) continue;
        cameFrom.set(next, table);
        further.push(next);
      }
    }
    frontier = further;
  }
  return [];
}

/** The likely names of a column that references this table. */
export function likelyForeignKeyNames(table: Table): Set<string> {
  const own = splitTableName(table).own.replace(layerPrefix, '');
  const singular = own.replace(/ies$/i, 'y').replace(/(?<=ss|x|ch|sh)es$|(?<!s)s$|表$/i, '');
  const [key, second] = table.primaryKey;
  const ownKey = key !== undefined && second === undefined && !/^(?:id|key|code|no|编号|编码)$/i.test(key) ? [key] : [];
  return new Set([`${singular}id`, `${singular}key`, `${singular}编号`, ...ownKey].map(normalizeKeyName));
}

export function normalizeKeyName(name: string): string {
  return name.toLowerCase().replace(/[_ ]/g, '');
}
