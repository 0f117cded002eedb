import type { Table } from '../datasources/schema.js';
import type { Join } from '../semantic/model.js';
import { splitName } from './entries.js';
import { append } from './term-index.js';

/** Which tables are likely to be used together. */
export interface Graph {
  readonly neighbours: readonly (readonly number[])[];
  readonly familyOf: Int32Array;
  readonly familySizes: readonly number[];
}

/** Layers and kinds that warehouses put before a table's name. */
const layer = /^(?:ods|dwd|dws|dim|ads|fact|fct|stg|tbl?|t)_/i;

/** Warehouses declare no foreign keys, so a column named after a table or after its key counts as a join too. */
export function graphOf(tables: readonly Table[], joins: readonly Join[], numbers: ReadonlyMap<string, number>): Graph {
  const neighbours = tables.map(() => new Set<number>());
  const link = (a: number | undefined, b: number | undefined): void => {
    if (a === undefined || b === undefined || a === b) return;
    neighbours[a]?.add(b);
    neighbours[b]?.add(a);
  };
  for (const { from, to } of joins) link(numbers.get(from), numbers.get(to));

  const families = new Map<string, number[]>();
  for (const [number, table] of tables.entries()) append(families, splitName(table).family).push(number);
  const familyOf = new Int32Array(tables.length);
  for (const [family, members] of [...families.values()].entries()) {
    const owners = new Map<string, number[]>();
    for (const number of members) {
      familyOf[number] = family;
      for (const key of keyNames(tables[number] as Table)) append(owners, key).push(number);
    }
    for (const number of members) {
      for (const { name } of tables[number]?.columns ?? []) {
        const owner = /(?:id|key|code|no|编号|编码)$/i.test(name) ? owners.get(plain(name)) : undefined;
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

/** The tables between `from` and the nearest of `targets`, when there is a way through at most `most` of them. */
export function bridge(
  { neighbours }: Graph,
  from: number,
  targets: ReadonlySet<number>,
  most: number,
  scores: Float32Array,
): number[] {
  const cameFrom = new Map([[from, from]]);
  let frontier = [from];
  for (let depth = 0; depth <= most; depth++) {
    const [reached] = frontier
      .filter((table) => neighbours[table]?.some((next) => targets.has(next)))
      .sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0));
    if (reached !== undefined) {
      const path: number[] = [];
      for (let at = reached; at !== from; at = cameFrom.get(at) ?? from) path.push(at);
      return path;
    }
    const further: number[] = [];
    for (const table of depth < most ? frontier : []) {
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

/** What a column that points at the table would be called. */
export function keyNames(table: Table): Set<string> {
  const own = splitName(table).own.replace(layer, '');
  const singular = own.replace(/ies$/i, 'y').replace(/(?<=ss|x|ch|sh)es$|(?<!s)s$|表$/i, '');
  const [key, second] = table.primaryKey;
  const ownKey = key !== undefined && second === undefined && !/^(?:id|key|code|no|编号|编码)$/i.test(key) ? [key] : [];
  return new Set([`${singular}id`, `${singular}key`, `${singular}编号`, ...ownKey].map(plain));
}

export function plain(name: string): string {
  return name.toLowerCase().replace(/[_ ]/g, '');
}
