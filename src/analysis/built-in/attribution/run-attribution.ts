import { Problem } from '../../../base/problem.js';
import { type BuiltInRequestOf, describeRequestNames } from '../../../semantic/queries/built-in-request.js';
import { describeQuery } from '../../../semantic/queries/describe-query.js';
import type { MetricFilter } from '../../../semantic/queries/metric-query.js';
import { ExactDecimal, sumDecimals } from '../../../text/exact-decimal.js';
import { addDays } from '../../../text/periods/days.js';
import type { AnalysisSource } from '../analysis-source.js';
import type { Attribution, DimensionMember, InsightCaveat } from '../insight.js';
import { measureColumn } from '../measure-column.js';
import { attributionFacts } from './attribution-facts.js';
import { type AttributionPlan, periodLengthInDays, planAttribution } from './attribution-plan.js';
import { buildAttributionTable } from './attribution-table.js';
import {
  type AttributionBaseline,
  buildWaterfallSteps,
  computeBeforeAfter,
  computeContributions,
  computeTotalChange,
  describeCauses,
} from './contributions.js';
import { minNoiseBuckets } from './noise.js';
import { type MemberSlice, readBuckets, readSlices } from './read-slices.js';
import type { BucketedSlice, DimensionScan } from './scan-dimensions.js';
import { searchCauses } from './search-causes.js';

/** Why a metric differs between two periods, or between two groups. */
export async function runAttribution(
  request: BuiltInRequestOf<'why' | 'compare'>,
  source: AnalysisSource,
): Promise<Attribution> {
  const plan = planAttribution(request, source);
  const pending = readOverallSlice(plan, source);
  const [whole, { below, opposed, suspected, ...scan }] = await Promise.all([
    pending,
    searchCauses(plan, pending, source),
  ]);
  const [split] = scan.splits;

  const baseline: AttributionBaseline = { measure: plan.measure, whole: whole.slice.amounts };
  const change = computeTotalChange(baseline);
  const breakdown = split && computeContributions(split, baseline);
  const rate = breakdown && sumDecimals(breakdown.entries.map((entry) => entry.rate ?? null));
  const steps = split && breakdown ? buildWaterfallSteps(split, breakdown, below, baseline) : [];
  const { before, after } = computeBeforeAfter(baseline.whole, baseline);
  const members = steps.flatMap(({ path }) => path);
  const found = {
    kind: 'attribution' as const,
    request,
    names: collectDisplayNames(plan, members, source),
    measure: measureColumn(plan.measure.metric),
    period: plan.sides[1].period ?? null,
    ...(request.kind === 'why' && { previous: plan.sides[0].period }),
    before: before ?? '0',
    after: after ?? '0',
    change: change.toFixed(),
    perDay: computePerDayAverages(plan, whole),
    parts: computeFormulaParts(plan, whole.slice),
    examined: scan.splits.map(({ dimension }) => dimension),
    causes: split ? describeCauses(split, baseline.whole, baseline) : [],
    ...(opposed && { opposed: describeCauses(opposed, baseline.whole, baseline)[0] }),
    ...(suspected && { suspected: describeCauses(suspected, baseline.whole, baseline)[0] }),
    drilled: below && split?.causes[0] && describeCauses(below, split.causes[0].slice.amounts, baseline)[0],
    steps,
    effects: rate ? { mix: change.minus(breakdown.overlap).minus(rate).toFixed(), rate: rate.toFixed() } : undefined,
    caveats: collectCaveats(plan, whole, scan, breakdown?.overlap.isZero() === false),
  };
  const result = buildAttributionTable(found, breakdown, baseline);
  return { ...found, result, facts: attributionFacts({ ...found, result }) };
}

async function readOverallSlice(plan: AttributionPlan, source: AnalysisSource): Promise<BucketedSlice> {
  const [[slice], buckets] = await Promise.all([readSlices(plan, source), readBuckets(plan, source)]);
  const empty = (slice as MemberSlice).amounts.map(({ numerator, denominator }) =>
    (plan.measure.denominator ? denominator : numerator).isZero(),
  );
  const hasNone = (side: number): boolean => !slice?.cells[side]?.some(Number);
  // A metric can really fall to zero in a period, but a group with no data is more likely misspelled.
  const lacking = plan.request.kind === 'why' ? hasNone(0) && hasNone(1) : hasNone(0) || hasNone(1);
  if (plan.measure.denominator ? empty.includes(true) : lacking) {
    const { request, measure } = plan;
    const metric = measure.metric.name;
    throw request.kind === 'why'
      ? new Problem(empty[1] ? 'no_data_for_period' : 'no_data_for_previous_period', { metric })
      : new Problem('no_data_for_group', { metric, position: empty[1] ? 'first' : 'second' });
  }
  return { slice: slice as MemberSlice, buckets: buckets.get(null) ?? new Map() };
}

function computePerDayAverages(
  { sides, measure, grain }: AttributionPlan,
  { slice, buckets }: BucketedSlice,
): Attribution['perDay'] {
  const [before, after] = sides.map(({ period }) => periodLengthInDays(period));
  if (!before || !after || before === after || measure.denominator || !grain) return undefined;
  // Neither a distinct count nor an amount that is booked once a month grows with the days.
  const later = [...buckets].filter(([key]) => key.startsWith('1')).map(([, { numerator }]) => numerator);
  const { numerator } = slice.amounts[1];
  if (later.length < minNoiseBuckets || !sumDecimals(later)?.minus(numerator).abs().lte(numerator.abs().times(1e-4)))
    return undefined;
  const daily = (side: 0 | 1, days: number): string => slice.amounts[side].numerator.div(days).toDP(6).toFixed();
  return { days: [before, after], before: daily(0, before), after: daily(1, after) };
}

function computeFormulaParts({ measure }: AttributionPlan, { cells }: MemberSlice): Attribution['parts'] {
  if (measure.parts.length < 2 || measure.averaged) return [];
  return measure.parts.map((metric, index) => {
    const [before, after] = [cells[0][index] ?? '0', cells[1][index] ?? '0'];
    const contribution = new ExactDecimal(after).minus(before).times(measure.numerator.get(metric) ?? 0);
    return { metric, before, after, ...(!measure.denominator && { contribution: contribution.toFixed() }) };
  });
}

function collectCaveats(
  plan: AttributionPlan,
  whole: BucketedSlice,
  { skipped }: DimensionScan,
  overlaps: boolean,
): InsightCaveat[] {
  const { request, sides, untried } = plan;
  const end = sides[1].period?.end;
  const isCut = end && end < (request.period?.end ?? '9');
  const left = [...skipped, ...untried.map((dimension) => ({ dimension, why: 'too_many_dimensions' as const }))];
  return [
    ...(isCut ? [{ kind: 'data_ends', lastDay: addDays(end, -1) } as const] : []),
    ...(overlaps ? [{ kind: 'overlap' } as const] : []),
    ...(whole.buckets.size < minNoiseBuckets ? [{ kind: 'noise_unknown' } as const] : []),
    ...[...new Set(left.map(({ why }) => why))].map((why) => ({
      kind: 'skipped' as const,
      why,
      dimensions: left.filter((each) => each.why === why).map(({ dimension }) => dimension),
    })),
  ];
}

function collectDisplayNames(
  plan: AttributionPlan,
  members: readonly DimensionMember[],
  { model }: AnalysisSource,
): Attribution['names'] {
  const { request, measure, sides, dimensions, untried } = plan;
  const filters = members.map(
    ({ dimension, value }): MetricFilter => ({ field: dimension, op: 'in', values: [value ?? ''] }),
  );
  const query = {
    metrics: [...measure.parts],
    by: [...dimensions, ...untried],
    filters: [...plan.filters, ...sides.flatMap((side) => side.filters), ...filters],
  };
  return { ...describeRequestNames(request, model), ...describeQuery(query, model) };
}
