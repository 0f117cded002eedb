import { createSeededRandom, pickRandom } from '../../../examples/shop/random.js';
import type { WarehouseTable } from '../warehouse.js';

export type Row = WarehouseTable['rows'][number];

/** `columns` is "name type comment", separated by "|". A leading "*" marks the primary key. */
export function table(comment: string, columns: string, rows: readonly Row[], indexed: string[] = []): WarehouseTable {
  const parts = columns.split('|').map((column) => column.trim().split(' '));
  const key = parts.filter(([name]) => name.startsWith('*')).map(([name]) => name.slice(1));
  const entries = parts.map(([name, type, ...about]) => [name.replace('*', ''), [type, about.join(' ') || undefined]]);
  const indexes = indexed.map((column) => [column]);
  return { comment, columns: Object.fromEntries(entries), key: key.length ? key : undefined, indexes, rows };
}

export const round = (value: number) => Math.round(value * 100) / 100;

export function createDice(seed: number) {
  const random = createSeededRandom(seed);
  const between = (low: number, high: number) => low + random() * (high - low);
  return {
    between,
    whole: (low: number, high: number) => Math.floor(between(low, high + 1)),
    chance: (probability: number) => random() < probability,
    pick: <Item>(items: readonly Item[]) => pickRandom(items, random),
    /** An index below `count`, the low ones more often. */
    skewed: (count: number, power: number) => Math.floor(random() ** power * count),
    /** A whole number near `mean`. */
    around: (mean: number) => Math.floor(mean * between(0.92, 1.08) + random()),
  };
}
