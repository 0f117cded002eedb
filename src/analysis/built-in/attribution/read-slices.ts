import { evaluateAmount, type RatioAmount } from '../../../semantic/metrics/decompose-metric.js';
import type { MetricQuery } from '../../../semantic/queries/metric-query.js';
import type { Cell, Result } from '../../../sql/result.js';
import { ExactDecimal } from '../../../text/exact-decimal.js';
import { type AnalysisSource, fetchAllRows } from '../analysis-source.js';
import { type AttributionPlan, bucketQueries, queriedParts, type SidePair, totalQueries } from './attribution-plan.js';

/** The totals of one member, or of all rows, on each side of the comparison. */
export interface MemberSlice {
  readonly value: Cell;
  readonly amounts: SidePair<RatioAmount>;
  /** The values of the measure's parts. */
  readonly cells: SidePair<readonly Cell[]>;
  /** Whether each part adds up over members. */
  readonly additive: readonly boolean[];
  /** The denominator in `amounts` is that of all members, because only the numerator has the dimension. */
  readonly sharesDenominator?: boolean;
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
    const columns = partColumns(plan, dimension, result, results.length === 1 && side === 0 ? 'previous' : undefined);
    for (const row of result.rows) {
      const value = dimension ? (row[0] ?? null) : null;
      const cells = found.get(value) ?? [[], []];
      cells[side] = columns.map((index) => row[index] ?? null);
      found.set(value, cells);
    }
  }
  const [first] = results as [Result];
  const additive = partColumns(plan, dimension, first).map((index) => first.columns[index]?.additive === true);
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
    const columns = partColumns(plan, dimension, result);
    for (const row of result.rows) {
      const value = dimension ? (row[1] ?? null) : null;
      const cells = columns.map((index) => row[index] ?? null);
      found.set(value, (found.get(value) ?? new Map()).set(`${side}${row[0]}`, evaluateAmount(plan.measure, cells)));
    }
  }
  return found;
}

export function withSharedDenominator(slice: MemberSlice, whole: MemberSlice): MemberSlice {
  const side = (index: 0 | 1): RatioAmount => ({ ...whole.amounts[index], numerator: slice.amounts[index].numerator });
  return { ...slice, amounts: [side(0), side(1)], sharesDenominator: true };
}

/** What the member adds to the totals. */
export function ownAmounts({ amounts, sharesDenominator }: MemberSlice): SidePair<RatioAmount> {
  const side = (index: 0 | 1): RatioAmount => ({ ...amounts[index], denominator: new ExactDecimal(0) });
  return sharesDenominator ? [side(0), side(1)] : amounts;
}

/** How large a member is: its denominator, if it has one. */
export function amountSize({ numerator, denominator }: RatioAmount): number {
  return Math.abs((denominator.isZero() ? numerator : denominator).toNumber());
}

function fetchAll(queries: readonly MetricQuery[], source: AnalysisSource): Promise<Result[]> {
  return Promise.all(queries.map((query) => fetchAllRows(query, source)));
}

/** The column of each part of the measure, or -1 for a part that was not queried. */
function partColumns(
  plan: AttributionPlan,
  dimension: string | undefined,
  { columns }: Result,
  kind?: 'previous',
): number[] {
  const found = columns.flatMap(({ role, derived }, index) =>
    role === 'measure' && derived?.kind === kind ? [index] : [],
  );
  const queried = queriedParts(plan, dimension);
  return plan.measure.parts.map((part) => found[queried.indexOf(part)] ?? -1);
}
