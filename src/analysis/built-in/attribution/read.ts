import type { Cell, Result } from '../../../results/result.js';
import type { MetricQuery } from '../../../semantic/metric-query.js';
import { fetchWhole, type Source } from '../source.js';
import { type Amount, amountOf } from './measure.js';
import { bucketQueries, type Pair, type Study, totalQueries } from './study.js';

/** A member's rows, or all the rows, on each side. */
export interface Slice {
  readonly value: Cell;
  readonly amounts: Pair<Amount>;
  /** The values of the measure's parts. */
  readonly cells: Pair<readonly Cell[]>;
  /** Whether each part adds up over members. */
  readonly additive: readonly boolean[];
}

/** Each member's amounts by bucket. A bucket's key is its side and its first day, so keys sort by side, then by time. */
export type Buckets = ReadonlyMap<Cell, ReadonlyMap<string, Amount>>;

/** With no dimension there is one slice, whose value is null. */
export async function readSlices(study: Study, source: Source, dimension?: string): Promise<Slice[]> {
  const results = await fetchAll(totalQueries(study, dimension), source);
  const found = new Map<Cell, [Cell[], Cell[]]>(dimension ? [] : [[null, [[], []]]]);
  for (const side of [0, 1] as const) {
    const result = (results[side] ?? results[0]) as Result;
    const columns = measuresIn(result, results.length === 1 && side === 0 ? 'previous' : undefined);
    for (const row of result.rows) {
      const value = dimension ? (row[0] ?? null) : null;
      const cells = found.get(value) ?? [[], []];
      cells[side] = columns.map((index) => row[index] ?? null);
      found.set(value, cells);
    }
  }
  const [first] = results as [Result];
  const additive = measuresIn(first, undefined).map((index) => first.columns[index]?.additive === true);
  return [...found].map(([value, cells]) => ({
    value,
    cells,
    additive,
    amounts: [amountOf(study.measure, cells[0]), amountOf(study.measure, cells[1])],
  }));
}

export async function readBuckets(study: Study, source: Source, dimension?: string): Promise<Buckets> {
  const found = new Map<Cell, Map<string, Amount>>();
  for (const [side, result] of (await fetchAll(bucketQueries(study, dimension), source)).entries()) {
    const columns = measuresIn(result, undefined);
    for (const row of result.rows) {
      const value = dimension ? (row[1] ?? null) : null;
      const cells = columns.map((index) => row[index] ?? null);
      found.set(value, (found.get(value) ?? new Map()).set(`${side}${row[0]}`, amountOf(study.measure, cells)));
    }
  }
  return found;
}

function fetchAll(queries: readonly MetricQuery[], source: Source): Promise<Result[]> {
  return Promise.all(queries.map((query) => fetchWhole(query, source)));
}

function measuresIn({ columns }: Result, kind: 'previous' | undefined): number[] {
  return columns.flatMap(({ role, derived }, index) => (role === 'measure' && derived?.kind === kind ? [index] : []));
}
