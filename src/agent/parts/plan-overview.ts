import { groupBy } from '../../base/group-by.js';
import { ignoreProblem, Problem, throwProblem } from '../../base/problem.js';
import { targetPeriodContaining } from '../../semantic/compiler/target-period.js';
import type { Metric } from '../../semantic/model.js';
import { findGoal } from '../../semantic/model-lookup.js';
import type { MetricQuery } from '../../semantic/queries/metric-query.js';
import { findOverview, type OverviewQuery } from '../../semantic/queries/overview-query.js';
import { findByName } from '../../semantic/queries/query-fields.js';
import { addUnits, periodContaining } from '../../text/periods/arithmetic.js';
import { addDays, daysBetween } from '../../text/periods/days.js';
import type { Calendar, Period } from '../../text/periods/period.js';
import type { CardPartRole } from '../outcome.js';
import { prepareQuery } from '../query/prepare-query.js';
import { calendarForEnds, queryEnds } from '../query/query-ends.js';
import type { StepContext } from '../step-context.js';

export interface OverviewPlan {
  readonly names: readonly string[];
  readonly metrics: readonly Metric[];
  readonly by: readonly string[];
  readonly queries: readonly { readonly role: CardPartRole; readonly query: MetricQuery }[];
  /** Metrics that cannot be given for this period or these filters. */
  readonly leftOut: readonly { readonly metric: Metric; readonly problem: Problem }[];
}

const minTrendDays = 14;
const maxTrendDays = 62;

export function overviewMetrics(request: OverviewQuery, { reader }: Pick<StepContext, 'reader'>): Metric[] {
  const overview = findOverview(request, reader.model) ?? throwProblem('overview_missing');
  const find = (name: string): Metric =>
    findByName(name, reader.model.metrics) ?? throwProblem('metric_unknown', { name });
  return [...new Set(overview.metrics.map(find))];
}

/** The queries of an overview. Metrics whose data ends on the same day share theirs, so a late table delays no other. */
export function planOverview(request: OverviewQuery, context: StepContext): OverviewPlan {
  const { model } = context.reader;
  const all = overviewMetrics(request, context);
  const { names = [], by = [] } = findOverview(request, model) ?? {};
  const calendarOf = ({ name }: Metric): Calendar =>
    calendarForEnds(queryEnds({ kind: 'metric', query: { metrics: [name] } }, context), context.calendar);
  const completeUntil = (metric: Metric): string => calendarOf(metric).completeUntil ?? context.calendar.today;
  const period =
    request.period ?? periodContaining(addDays(completeUntil(all[0] as Metric), -1), 'month', context.calendar);
  // A day that is not over cannot be set against a whole one.
  const compare = (period.start ?? '') < context.calendar.today ? (request.compare ?? 'previous') : undefined;
  const queryOf = (metrics: readonly Metric[], more: Partial<MetricQuery>): MetricQuery => ({
    metrics: metrics.map(({ name }) => name),
    ...(request.filters?.length && { filters: request.filters }),
    ...more,
  });
  const prepare = (query: MetricQuery): unknown => prepareQuery({ query: { kind: 'metric', query } }, context);
  const isValid = (query: MetricQuery): boolean => ignoreProblem(() => prepare(query)) !== undefined;

  const leftOut = all.flatMap((metric) => {
    try {
      prepare(queryOf([metric], { period, compare }));
      return [];
    } catch (problem) {
      if (problem instanceof Problem) return [{ metric, problem }];
      throw problem;
    }
  });
  const metrics = all.filter((metric) => !leftOut.some((each) => each.metric === metric));
  const [lead] = metrics;
  if (!lead) throw leftOut[0]?.problem;

  const groups = [...groupBy(metrics, (metric) => `${completeUntil(metric)} ${calendarOf(metric).rowsUntil}`).values()];
  const trends = groups.flatMap((group) => {
    const trend = chooseTrend(period, completeUntil(group[0] as Metric), context.calendar);
    const split = group.filter((metric) => isValid(queryOf([metric], trend)));
    return split.length > 0 ? [queryOf(split, trend)] : [];
  });
  const targets = metrics.flatMap((metric) => {
    const goal = findGoal(metric, model);
    return goal
      ? [queryOf([metric], { period: chooseTargetPeriod(period, goal, calendarOf(metric)), target: { focus: 'pace' } })]
      : [];
  });
  const splits = by
    .filter((name) => !request.filters?.some(({ field, op, values }) => field === name && op === 'in' && !values[1]))
    .map((name) => queryOf([lead], { period, compare, by: [name] }));
  const inRole = (role: CardPartRole, queries: readonly MetricQuery[]): OverviewPlan['queries'] =>
    queries.map((query) => ({ role, query }));
  const queries = [
    ...inRole(
      'summary',
      groups.map((group) => queryOf(group, { period, compare })),
    ),
    ...inRole('trend', trends),
    ...inRole('target', targets.filter(isValid)),
    ...inRole('split', splits.filter(isValid)),
  ];
  return { names, metrics, by, queries, leftOut };
}

/** Only whole buckets, since a part of one would look like a fall. */
function chooseTrend(period: Period, completeUntil: string, calendar: Calendar): Pick<MetricQuery, 'grain' | 'period'> {
  const until = period.end && period.end < completeUntil ? period.end : completeUntil;
  const days = daysBetween(period.start ?? until, until);
  if (days <= maxTrendDays)
    return { grain: 'day', period: { start: addDays(until, -Math.max(days, minTrendDays)), end: until } };
  const grain = days <= 183 ? 'week' : 'month';
  const [first, end] = [period.start ?? until, until].map((day) => periodContaining(day, grain, calendar).start);
  return {
    grain,
    period: { start: first === period.start ? first : addUnits(first as string, grain, 1), end: end ?? null },
  };
}

/** A day or a week is shown with the target of its month, and a quarter with those of its months. */
function chooseTargetPeriod(period: Period, goal: Metric, calendar: Calendar): Period {
  const { today, completeUntil = today } = calendar;
  const until = period.end && period.end < completeUntil ? period.end : completeUntil;
  const lastDay = period.start && period.start >= until ? period.start : addDays(until, -1);
  const own = targetPeriodContaining(lastDay, goal, calendar);
  const startsWithTarget = period.start && targetPeriodContaining(period.start, goal, calendar).start === period.start;
  const end = period.end ?? own.end;
  const endsWithTarget = end && targetPeriodContaining(end, goal, calendar).start === end;
  return startsWithTarget && endsWithTarget ? period : own;
}
