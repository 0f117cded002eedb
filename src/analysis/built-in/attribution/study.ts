import { decline } from '../../../semantic/lookup.js';
import type { MetricFilter, MetricQuery } from '../../../semantic/metric-query.js';
import type { Dimension } from '../../../semantic/model.js';
import { planOf } from '../../../semantic/plan.js';
import { canGroupBy, hasTime } from '../../../semantic/reach.js';
import { isSnapshot } from '../../../semantic/sql/measure.js';
import { comparePeriods, elapsed } from '../../../time/arithmetic.js';
import { addDays, daysBetween } from '../../../time/days.js';
import type { Grain, Period } from '../../../time/period.js';
import type { BuiltInOf } from '../request.js';
import { metricIn, type Setting } from '../source.js';
import { type Measure, measureOf } from './measure.js';

export type Pair<T> = readonly [before: T, after: T];

/** Two sets of rows to tell apart: two periods, or two groups. */
export interface Study {
  readonly request: BuiltInOf<'why' | 'compare'>;
  readonly measure: Measure;
  readonly sides: Pair<Side>;
  /** The buckets in which noise is measured. A balance, or a metric with no time, has none. */
  readonly grain?: Grain;
  readonly dimensions: readonly string[];
  /** Those past the limit. */
  readonly untried: readonly string[];
  /** Those that both sides have. */
  readonly filters: readonly MetricFilter[];
}

interface Side {
  readonly period?: Period;
  readonly filters: readonly MetricFilter[];
}

/** Each costs a few queries at each level. */
const maxDimensions = 16;
/** A shorter period borrows the days before it to measure noise. */
const leastNoiseDays = 28;

export function studyOf(request: BuiltInOf<'why' | 'compare'>, setting: Setting): Study {
  const { model } = setting;
  const metric = metricIn(request, model);
  const measure =
    measureOf(metric, model) ??
    decline(`${metric.name} is not a sum, a count or a ratio of such metrics, so it has no contributions to split.`);
  const sides = sidesOf(request, setting);
  const filters = request.filters ?? [];
  const plan = planOf({ metrics: [metric.name], by: request.by, filters: [...filters, ...sides[0].filters] }, model);
  if (plan.valueFilters.length > 0) decline('Groups are values of a dimension, not of a metric.');
  const fixed = plan.rowFilters.filter(({ filter }) => filter.op === 'in' && filter.values.length === 1);
  const asked = plan.groups.filter((group): group is Dimension => typeof group !== 'string');
  const usable = asked.length > 0 ? asked : model.dimensions.filter((each) => canGroupBy(model, metric, each));
  const names = usable.filter((each) => !fixed.some(({ on }) => on === each)).map(({ name }) => name);
  const days = daysIn(sides[1].period) ?? Number.POSITIVE_INFINITY;
  const grain = days <= 100 ? 'day' : days <= 750 ? 'week' : 'month';
  return {
    request,
    measure,
    sides,
    ...(hasTime(model, metric) && !isSnapshot(metric, model) && { grain }),
    dimensions: names.slice(0, maxDimensions),
    untried: names.slice(maxDimensions),
    filters,
  };
}

export function openingQueries(study: Study): MetricQuery[] {
  return [
    ...totalQueries(study),
    ...study.dimensions.flatMap((dimension) => totalQueries(study, dimension)),
    ...bucketQueries(study),
  ];
}

/** One query that compares the periods, or one for each group. */
export function totalQueries(study: Study, dimension?: string): MetricQuery[] {
  const { request, sides } = study;
  if (request.kind === 'compare') return sides.map((side) => queryOf(study, side, dimension));
  const query = queryOf(study, { period: request.period, filters: [] }, dimension);
  return [{ ...query, compare: request.against ?? 'previous' }];
}

/** One query for each side. */
export function bucketQueries(study: Study, dimension?: string): MetricQuery[] {
  const { grain, sides, request } = study;
  if (!grain) return [];
  return sides.map(({ period, filters }, index) => {
    const borrows = (index === 0 || request.kind === 'compare') && (daysIn(period) ?? leastNoiseDays) < leastNoiseDays;
    const days = borrows && period?.end ? { start: addDays(period.end, -leastNoiseDays), end: period.end } : period;
    return { ...queryOf(study, { period: days, filters }, dimension), grain };
  });
}

export function narrowed(study: Study, filter: MetricFilter): Study {
  return { ...study, filters: [...study.filters, filter] };
}

export function daysIn(period: Period | undefined): number | undefined {
  return period?.start && period.end ? daysBetween(period.start, period.end) : undefined;
}

function queryOf(study: Study, side: Side, dimension: string | undefined): MetricQuery {
  const filters = [...study.filters, ...side.filters];
  return {
    metrics: [...study.measure.parts],
    ...(dimension && { by: [dimension] }),
    ...(side.period && { period: side.period }),
    ...(filters.length > 0 && { filters }),
  };
}

function sidesOf(request: BuiltInOf<'why' | 'compare'>, { calendar }: Setting): Pair<Side> {
  if (request.kind === 'why') {
    if (!request.period.start) decline('A change needs a period with a start.');
    if (request.period.start > calendar.today) decline('That period has not begun.');
    const { current, previous } = comparePeriods(request.period, request.against ?? 'previous', calendar);
    return [
      { period: previous, filters: [] },
      { period: current, filters: [] },
    ];
  }
  const [first, second] = request.groups;
  if (String(first) === String(second)) decline('A comparison needs two different groups.');
  const side = (value: typeof first): Side => ({
    period: request.period && elapsed(request.period, calendar),
    filters: [{ field: request.dimension, op: 'in', values: [value] }],
  });
  return [side(second), side(first)];
}
