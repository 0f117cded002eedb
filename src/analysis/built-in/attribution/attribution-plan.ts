import { throwProblem } from '../../../base/problem.js';
import { compareTotals } from '../../../semantic/compiler/comparisons.js';
import { planMetricQuery } from '../../../semantic/compiler/plan.js';
import { toOneSteps } from '../../../semantic/join-path.js';
import { type DecomposedMetric, decomposeMetric } from '../../../semantic/metrics/decompose-metric.js';
import {
  canGroupBy,
  findPathToDimension,
  hasTimeColumn,
  isCountedByRow,
} from '../../../semantic/metrics/metric-capabilities.js';
import type { Dimension, Metric, SemanticModel } from '../../../semantic/model.js';
import { type BuiltInRequestOf, requestTimeColumn } from '../../../semantic/queries/built-in-request.js';
import type { MetricFilter, MetricQuery } from '../../../semantic/queries/metric-query.js';
import { canSplitBy } from '../../../semantic/row-spans.js';
import { truncateToCompleteDays } from '../../../text/periods/arithmetic.js';
import { addDays, daysBetween } from '../../../text/periods/days.js';
import type { Grain, Period } from '../../../text/periods/period.js';
import { type AnalysisContext, resolveRequestMetric } from '../analysis-source.js';

export type SidePair<T> = readonly [before: T, after: T];

/** The two sets of rows to compare (two periods, or two groups), and the dimensions to try. */
export interface AttributionPlan {
  readonly request: BuiltInRequestOf<'why' | 'compare'>;
  readonly measure: DecomposedMetric;
  readonly sides: SidePair<AttributionSide>;
  /** The buckets in which noise is measured. A balance, or a metric with no time, has none. */
  readonly grain?: Grain;
  readonly dimensions: readonly string[];
  /** Those that only a ratio's numerator has, such as the reason for a refund. Their members share the denominator. */
  readonly numeratorOnly: readonly string[];
  /** The dimensions skipped because of `maxDimensions`. */
  readonly untried: readonly string[];
  /** The filters that apply to both sides. */
  readonly filters: readonly MetricFilter[];
}

interface AttributionSide {
  readonly period?: Period;
  readonly filters: readonly MetricFilter[];
}

/** Each dimension costs a few queries at each level. */
const maxDimensions = 16;
/** For a shorter period, the days before it are also used to measure noise. */
const minNoiseDays = 28;

export function planAttribution(
  request: BuiltInRequestOf<'why' | 'compare'>,
  context: AnalysisContext,
): AttributionPlan {
  const { model } = context;
  const metric = resolveRequestMetric(request, model);
  const measure = decomposeMetric(metric, model) ?? throwProblem('metric_not_decomposable', { metric: metric.name });
  const sides = resolveSides(request, metric, context);
  const filters = request.filters ?? [];
  const plan = planMetricQuery(
    { metrics: [metric.name], by: request.by, filters: [...filters, ...sides[0].filters] },
    model,
  );
  if (plan.valueFilters.length > 0) throwProblem('group_is_metric');
  const fixed = plan.rowFilters.filter(({ filter }) => filter.op === 'in' && filter.values.length === 1);
  const asked = plan.groups.filter((group): group is Dimension => typeof group !== 'string');
  const shared = model.dimensions.filter((each) => canGroupBy(model, metric, each));
  const numerator = measure.denominator ? model.metrics.filter(({ name }) => measure.numerator.has(name)) : [metric];
  const numeratorOnly = model.dimensions.filter(
    (each) => !shared.includes(each) && numerator.every((part) => canGroupBy(model, part, each)),
  );
  // A relative dimension's members are not the same rows from day to day.
  const all = [...shared, ...numeratorOnly].filter(({ relative }) => !relative);
  const named = all.filter(({ name }) => metric.explainBy?.includes(name));
  const usable = [asked, named].find(({ length }) => length > 0) ?? all;
  const open = usable.filter((each) => !fixed.some(({ on }) => on === each));
  // If there are too many, those nearest to the metric's own rows are kept.
  const untried = open
    .toSorted((a, b) => countJoins(model, metric, a) - countJoins(model, metric, b))
    .slice(maxDimensions);
  const days = periodLengthInDays(sides[1].period) ?? Number.POSITIVE_INFINITY;
  const grain = days <= 100 ? 'day' : days <= 750 ? 'week' : 'month';
  return {
    request,
    measure,
    sides,
    ...(hasTimeColumn(metric) && isCountedByRow(metric) && canSplitBy(metric, grain) && { grain }),
    dimensions: open.filter((each) => !untried.includes(each)).map(({ name }) => name),
    numeratorOnly: numeratorOnly.map(({ name }) => name),
    untried: untried.map(({ name }) => name),
    filters,
  };
}

export function initialAttributionQueries(plan: AttributionPlan): MetricQuery[] {
  return [
    ...totalQueries(plan),
    ...plan.dimensions.flatMap((dimension) => totalQueries(plan, dimension)),
    ...bucketQueries(plan),
  ];
}

/** One query that compares the periods, or one for each group. */
export function totalQueries(plan: AttributionPlan, dimension?: string): MetricQuery[] {
  const { request, sides } = plan;
  if (request.kind === 'compare') return sides.map((side) => buildSideQuery(plan, side, dimension));
  const query = buildSideQuery(plan, { period: request.period, filters: [] }, dimension);
  return [{ ...query, compare: request.against ?? 'previous' }];
}

/** One query for each side. */
export function bucketQueries(plan: AttributionPlan, dimension?: string): MetricQuery[] {
  const { grain, sides, request } = plan;
  if (!grain) return [];
  return sides.map(({ period, filters }, index) => {
    const needsEarlierDays =
      (index === 0 || request.kind === 'compare') && (periodLengthInDays(period) ?? minNoiseDays) < minNoiseDays;
    const days =
      needsEarlierDays && period?.end ? { start: addDays(period.end, -minNoiseDays), end: period.end } : period;
    return { ...buildSideQuery(plan, { period: days, filters }, dimension), grain };
  });
}

/** The parts of the measure that can be grouped by the dimension. */
export function queriedParts({ measure, numeratorOnly }: AttributionPlan, dimension?: string): string[] {
  const isNumeratorOnly = dimension !== undefined && numeratorOnly.includes(dimension);
  return measure.parts.filter((part) => !isNumeratorOnly || measure.numerator.has(part));
}

export function withPlanFilter(plan: AttributionPlan, filter: MetricFilter): AttributionPlan {
  return { ...plan, filters: [...plan.filters, filter] };
}

export function periodLengthInDays(period: Period | undefined): number | undefined {
  return period?.start && period.end ? daysBetween(period.start, period.end) : undefined;
}

function countJoins(model: SemanticModel, metric: Metric, dimension: Dimension): number {
  const paths = metric.parts.map((part) => findPathToDimension(model, part, dimension));
  return Math.min(...paths.map((path) => toOneSteps(path)?.length ?? Number.MAX_SAFE_INTEGER));
}

function buildSideQuery(plan: AttributionPlan, side: AttributionSide, dimension: string | undefined): MetricQuery {
  const filters = [...plan.filters, ...side.filters];
  const timeColumn = requestTimeColumn(plan.request);
  return {
    metrics: queriedParts(plan, dimension),
    ...(dimension && { by: [dimension] }),
    ...(timeColumn && { timeColumn }),
    ...(side.period && { period: side.period }),
    ...(filters.length > 0 && { filters }),
  };
}

function resolveSides(
  request: BuiltInRequestOf<'why' | 'compare'>,
  { isLevel }: Metric,
  { calendar }: AnalysisContext,
): SidePair<AttributionSide> {
  if (request.kind === 'why') {
    if (!request.period.start) throwProblem('change_needs_start');
    if (request.period.start > calendar.today) throwProblem('period_not_begun');
    const { current, previous } = compareTotals(request.period, request.against ?? 'previous', isLevel, calendar);
    return [
      { period: previous, filters: [] },
      { period: current, filters: [] },
    ];
  }
  const [first, second] = request.groups;
  if (String(first) === String(second)) throwProblem('groups_identical');
  const side = (value: typeof first): AttributionSide => ({
    period: request.period && truncateToCompleteDays(request.period, calendar),
    filters: [{ field: request.dimension, op: 'in', values: [value] }],
  });
  return [side(second), side(first)];
}
