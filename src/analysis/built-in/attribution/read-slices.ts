import { evaluateAmount, type RatioAmount } from '../../../semantic/decompose-metric.js';
import type { MetricQuery } from '../../../semantic/metric-query.js';
import type { Cell, Result } from '../../../sql/result.js';
import { type AnalysisSource, fetchAllRows } from '../analysis-source.js';
import { type AttributionPlan, bucketQueries, type SidePair, totalQueries } from './attribution-plan.js';

/** The totals of one member, or of all rows, on each side of the comparison. */
export interface MemberSlice {
  readonly value: Cell;
  readonly amounts: SidePair<RatioAmount>;
  /** The values of the measure's parts. */
  readonly cells: SidePair<readonly Cell[]>;
  /** Whether each part adds up over members. */
  readonly additive: readonly boolean[];
}

/** Each member's amounts by bucket. A bucket's key is its side and its first day, so keys sort by side, then by time. */
export type BucketsByMember = ReadonlyMap<Cell, ReadonlyMap<string, RatioAmount>>;

/** With no dimension there is one slice, whose value is null. */
export async function readSlices(
  plan: AttributionPlan,
  source: AnalysisSource,
  dimension?: string,
): Promise<MemberSlice[]> {
  const results = await fetchAll(totalQueries(plan, dimension), source);
  const found = new Map<Cell, [Cell[], Cell[]]>(dimension ? [] : [[null, [[], []]]]);
  for (const side of [0, 1] as const) {
    const result = (results[side] ?? results[0]) as Result;
    const columns = measureColumnIndexes(result, results.length === 1 && side === 0 ? 'previous' : undefined);
    for (const row of result.rows) {
      const value = dimension ? (row[0] ?? null) : null;
      const cells = found.get(value) ?? [[], []];
      cells[side] = columns.map((index) => row[index] ?? null);
      found.set(value, cells);
    }
  }
  const [first] = results as [Result];
  const additive = measureColumnIndexes(first, undefined).map((index) => first.columns[index]?.additive === true);
  return [...found].map(([value, cells]) => ({
    value,
    cells,
    additive,
    amounts: [evaluateAmount(plan.measure, cells[0]), evaluateAmount(plan.measure, cells[1])],
  }));
}

export async function readBuckets(
  plan: AttributionPlan,
  source: AnalysisSource,
  dimension?: string,
): Promise<BucketsByMember> {
  const found = new Map<Cell, Map<string, RatioAmount>>();
  for (const [side, result] of (await fetchAll(bucketQueries(plan, dimension), source)).entries()) {
    const columns = measureColumnIndexes(result, undefined);
    for (const row of result.rows) {
      const value = dimension ? (row[1] ?? null) : null;
      const cells = columns.map((index) => row[index] ?? null);
      found.set(value, (found.get(value) ?? new Map()).set(`${side}${row[0]}`, evaluateAmount(plan.measure, cells)));
    }
  }
  return found;
}

function fetchAll(queries: readonly MetricQuery[], source: AnalysisSource): Promise<Result[]> {
  return Promise.all(queries.map((query) => fetchAllRows(query, source)));
}

function measureColumnIndexes({ columns }: Result, kind: 'previous' | undefined): number[] {
  return columns.flatMap(({ role, derived }, index) => (role === 'measure' && derived?.kind === kind ? [index] : []));
}
