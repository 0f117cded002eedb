import { sum } from '../../../base/distribution.js';
import type { MetricFilter } from '../../../semantic/queries/metric-query.js';
import type { AnalysisSource } from '../analysis-source.js';
import { type AttributionPlan, bucketQueries, withPlanFilter } from './attribution-plan.js';
import { type AttributionBaseline, computeContribution, computeTotalChange } from './contributions.js';
import { amountSize, type MemberSlice, ownAmounts } from './read-slices.js';
import { type BucketedSlice, type DimensionBreakdown, type DimensionScan, scanDimensions } from './scan-dimensions.js';

/**
 * The probability that noise alone is reported as a cause: among all members, within a cause, and within each near
 * miss.
 */
const falsePositiveRate = { top: 0.03, cause: 0.02, lead: 0.015 };
const maxNearMisses = 2;
/** Up to this many rows, the buckets of a dimension cost less to read unneeded than another scan would. */
const maxRowsReadAhead = 20_000;
/** The most values that a metric filter accepts. */
const maxFilterValues = 200;

interface CauseSearch extends DimensionScan {
  /** The breakdown of the first cause in the first dimension. */
  readonly below?: DimensionBreakdown;
  /** With no cause: the breakdown whose one "cause" is the member that stands out most against the change. */
  readonly opposed?: DimensionBreakdown;
  /** With neither: the same for a member that may be the cause, but may be noise. */
  readonly suspected?: DimensionBreakdown;
}

/** Scans all dimensions, then drills down one level. The splits are ordered by how well they explain the change. */
export async function searchCauses(
  plan: AttributionPlan,
  whole: Promise<BucketedSlice>,
  source: AnalysisSource,
): Promise<CauseSearch> {
  const scan = await scanDimensions(plan, { whole, chance: falsePositiveRate.top }, source);
  const { skipped } = scan;
  const baseline = { measure: plan.measure, whole: (await whole).slice.amounts };
  const direction = computeTotalChange(baseline).comparedTo(0);
  const splits = rankSplits(scan.splits, direction, baseline);
  // What misleads in the whole misleads in a part, where there are fewer rows to show it.
  const misleading = skipped.filter(({ why }) => why === 'relabels' || why === 'defines_metric');
  const dimensions = plan.dimensions.filter((name) => !misleading.some(({ dimension }) => dimension === name));
  const maxMembers = maxRowsReadAhead / (await whole).buckets.size;
  const readAhead = scan.splits.flatMap(({ dimension, slices }) =>
    slices.length <= maxMembers && bucketQueries(plan, dimension).every(source.sharesScan) ? dimension : [],
  );
  const drill = async (split: DimensionBreakdown, chance: number): Promise<DimensionBreakdown | undefined> => {
    const within = await scanWithinCause({ ...plan, dimensions }, split, { chance, readAhead }, source);
    const [best] = rankSplits(within.map(withoutUsualBlank), direction, baseline);
    return best?.causes[0] && { ...best, causes: [best.causes[0]] };
  };
  const [first] = splits;
  if (first?.causes[0]) return { splits, skipped, below: await drill(first, falsePositiveRate.cause) };

  // A problem in one channel of one region looks weak in both dimensions, so near misses are drilled into too. A near
  // miss counts only if the drill-down finds a cause.
  const nearMisses = splits
    .flatMap((split) => (split.nearMiss ? [{ ...split, causes: [split.nearMiss], t: Math.abs(split.nearMiss.t) }] : []))
    .sort((a, b) => b.t - a.t)
    .slice(0, maxNearMisses);
  const drilled = await Promise.all(nearMisses.map((nearMiss) => drill(nearMiss, falsePositiveRate.lead)));
  const nearMiss = nearMisses[drilled.findIndex(Boolean)];
  const othersThan = ({ dimension }: DimensionBreakdown): DimensionBreakdown[] =>
    splits.filter((each) => each.dimension !== dimension);
  if (nearMiss) return { splits: [nearMiss, ...othersThan(nearMiss)], skipped, below: drilled.find(Boolean) };
  const [against] = rankSplits(scan.splits, -direction, baseline);
  if (against?.causes[0]) return { splits, skipped, opposed: { ...against, causes: [against.causes[0]] } };
  const suspected = nearMisses.find(({ isSuspected }) => isSuspected);
  return { splits: suspected ? [{ ...suspected, causes: [] }, ...othersThan(suspected)] : splits, skipped, suspected };
}

/**
 * Keeps the members that moved in `direction`, both in themselves and against the others. This comes after the search
 * for outliers, because one that rose must be taken out first, or all the others would seem to fall.
 */
function rankSplits(
  splits: readonly DimensionBreakdown[],
  direction: number,
  baseline: AttributionBaseline,
): DimensionBreakdown[] {
  const follows = ({ slice, excess }: DimensionBreakdown['causes'][number]): boolean =>
    direction === 0 ||
    (Math.sign(excess) === direction && computeContribution(slice, baseline).comparedTo(0) === direction);
  const strength = ({ causes }: DimensionBreakdown): number => causes[0]?.strength ?? 0;
  // When no member stands out, prefer a dimension that is small enough to show in full.
  const shown = ({ slices, largestExcess }: DimensionBreakdown): number => largestExcess / Math.max(8, slices.length);
  return splits
    .map(({ causes, nearMiss, ...split }) => ({
      ...split,
      causes: causes.filter(follows),
      ...(nearMiss && follows(nearMiss) && { nearMiss }),
    }))
    .sort((a, b) => strength(b) - strength(a) || shown(b) - shown(a));
}

/** Where most rows never had a value, "those with no value" does not narrow a cause down. */
function withoutUsualBlank(split: DimensionBreakdown): DimensionBreakdown {
  const size = (slice: MemberSlice): number => amountSize(ownAmounts(slice)[0]);
  const half = sum(split.slices.map(size)) / 2;
  return { ...split, causes: split.causes.filter(({ slice }) => slice.value || size(slice) <= half) };
}

async function scanWithinCause(
  plan: AttributionPlan,
  { dimension, causes, slices }: DimensionBreakdown,
  options: { readonly chance: number; readonly readAhead: readonly string[] },
  source: AnalysisSource,
): Promise<readonly DimensionBreakdown[]> {
  const [above] = causes;
  if (!above) return [];
  const { value, sharesDenominator } = above.slice;
  const values = value === null ? slices.flatMap((slice) => slice.value ?? []) : [value];
  if (values.length > maxFilterValues) return [];
  const filter: MetricFilter = { field: dimension, op: value === null ? 'not_in' : 'in', values };
  // A mix effect is in the denominator, which a dimension of the numerator cannot split.
  const dimensions = plan.dimensions.filter(
    (other) => other !== dimension && !(above.effect === 'mix' && plan.numeratorOnly.includes(other)),
  );
  const inner = {
    ...withPlanFilter(plan, filter),
    dimensions,
    ...(sharesDenominator && { numeratorOnly: dimensions }),
  };
  return (await scanDimensions(inner, { ...options, whole: Promise.resolve(above), above }, source)).splits;
}
