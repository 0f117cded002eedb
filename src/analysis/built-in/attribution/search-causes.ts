import type { MetricFilter } from '../../../semantic/metric-query.js';
import type { AnalysisSource } from '../analysis-source.js';
import { type AttributionPlan, withPlanFilter } from './attribution-plan.js';
import { type BucketedSlice, type DimensionBreakdown, type DimensionScan, scanDimensions } from './scan-dimensions.js';

/**
 * The probability that noise alone is reported as a cause: among all members, within a cause, and within each near
 * miss.
 */
const falsePositiveRate = { top: 0.03, cause: 0.02, lead: 0.015 };
const maxNearMisses = 2;
/** The most values that a metric filter accepts. */
const maxFilterValues = 200;

/**
 * Scans all dimensions, then drills down one level. `below` is the breakdown of the first cause in the first dimension.
 */
export async function searchCauses(
  plan: AttributionPlan,
  whole: Promise<BucketedSlice>,
  source: AnalysisSource,
): Promise<DimensionScan & { below?: DimensionBreakdown }> {
  const { splits, skipped } = await scanDimensions(plan, { whole, chance: falsePositiveRate.top }, source);
  const [first] = splits;
  if (first?.causes[0])
    return { splits, skipped, below: await drillDown(plan, first, falsePositiveRate.cause, source) };

  // A problem in one channel of one region looks weak in both dimensions, so near misses are drilled into too. A near
  // miss counts only if the drill-down finds a cause.
  const nearMisses = splits
    .flatMap((split) => (split.nearMiss ? [{ ...split, causes: [split.nearMiss], t: Math.abs(split.nearMiss.t) }] : []))
    .sort((a, b) => b.t - a.t)
    .slice(0, maxNearMisses);
  const drilled = await Promise.all(
    nearMisses.map((nearMiss) => drillDown(plan, nearMiss, falsePositiveRate.lead, source)),
  );
  const nearMiss = nearMisses[drilled.findIndex(Boolean)];
  if (!nearMiss) return { splits, skipped };
  const others = splits.filter(({ dimension }) => dimension !== nearMiss.dimension);
  return { splits: [nearMiss, ...others], skipped, below: drilled.find(Boolean) };
}

async function drillDown(
  plan: AttributionPlan,
  { dimension, causes, slices }: DimensionBreakdown,
  chance: number,
  source: AnalysisSource,
): Promise<DimensionBreakdown | undefined> {
  const [above] = causes;
  if (!above) return undefined;
  const { value } = above.slice;
  const values = value === null ? slices.flatMap((slice) => slice.value ?? []) : [value];
  if (values.length > maxFilterValues) return undefined;
  const filter: MetricFilter = { field: dimension, op: value === null ? 'not_in' : 'in', values };
  const inner = { ...withPlanFilter(plan, filter), dimensions: plan.dimensions.filter((other) => other !== dimension) };
  const [best] = (await scanDimensions(inner, { whole: Promise.resolve(above), chance, above }, source)).splits;
  return best?.causes[0] && { ...best, causes: [best.causes[0]] };
}
