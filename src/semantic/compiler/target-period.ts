import { throwProblem } from '../../base/problem.js';
import { periodContaining } from '../../text/periods/arithmetic.js';
import { addDays, daysBetween } from '../../text/periods/days.js';
import { allTime, type Calendar, type Period } from '../../text/periods/period.js';
import type { Metric, TimeColumn } from '../model.js';
import type { MetricFilter } from '../queries/metric-query.js';
import { asksForPace } from '../queries/target-query.js';
import { endsWithinRow, rowContaining, rowSpanOf } from '../row-spans.js';
import type { MetricQueryPlan, ResolvedFilter } from './plan.js';
import type { MetricRowSets } from './row-sets.js';
import type { PlannedTarget } from './target-measures.js';

/** The week, month, quarter or year whose target `day` counts toward. Targets for single days are taken by the month. */
export function targetPeriodContaining(day: string, goal: Metric, calendar: Calendar): Period {
  const time = spannedTime(goal);
  return time ? rowContaining(day, time, calendar) : periodContaining(day, 'month', calendar);
}

/** Settles what depends on the date in a query against a target: its period, the days gone and who is behind. */
export function withTargetPeriod(plan: MetricQueryPlan, calendar: Calendar): MetricQueryPlan {
  const [first] = plan.targets;
  if (!first) return plan;
  const period = chooseTargetPeriod(plan, first.goal, calendar);
  const targetDays = plan.query.grain ? undefined : countDays(period, calendar);
  const { only, focus } = plan.query.target ?? {};
  // "Nobody missed" would be true, and would mislead.
  if (only && period?.start && calendar.rowsUntil && calendar.rowsUntil <= period.start)
    throwProblem('target_not_set', { metric: first.actual.name });
  const kept = only && plan.groups.length > 0 ? [statusFilter(first, only, targetDays)] : [];
  const worstFirst = only === 'missed' || only === 'behind' || focus === 'gap';
  const direction = worstFirst === (first.actual.better === 'lower') ? 'desc' : 'asc';
  const byGap = { by: first.gap, direction: direction === 'asc' ? 'desc' : 'asc' } as const;
  const keepsOrder = plan.order || plan.query.grain || (plan.query.limit && !only);
  return {
    ...plan,
    query: { ...plan.query, period },
    valueFilters: [...plan.valueFilters, ...kept],
    order: keepsOrder ? plan.order : focus === 'gap' ? byGap : { by: first.attainment, direction },
    targetDays,
  };
}

/** Against the share of the time gone, a part of today would make every group look ahead. The target stays whole. */
export function withCompleteActuals(
  rowSets: MetricRowSets,
  { query, targets, targetDays }: MetricQueryPlan,
): MetricRowSets {
  const { period } = rowSets.current;
  const canCut = targets.every(
    ({ actual, goal }) => !spannedTime(actual) && goal.parts.every(({ time }) => rowSpanOf(time)),
  );
  if (!asksForPace(query.target) || query.compare || !targetDays?.gone || !period?.start || !canCut) return rowSets;
  const complete = { ...period, end: addDays(period.start, targetDays.gone) };
  return { ...rowSets, current: { ...rowSets.current, period: complete, uncut: period } };
}

function chooseTargetPeriod({ query }: MetricQueryPlan, goal: Metric, calendar: Calendar): Period | undefined {
  if (goal.parts.some(({ time }) => !time)) return query.period;
  const { today, completeUntil = today, rowsUntil } = calendar;
  const current = targetPeriodContaining(today, goal, calendar);
  const asked = query.period ?? (query.grain ? allTime : current);
  const isToDate = asked.unit === current.unit && asked.start === current.start && asked.end === addDays(today, 1);
  const period = isToDate ? current : { ...asked, end: asked.end ?? current.end };
  const time = spannedTime(goal);
  const ends = [
    // A share of a target is set only against days that are complete.
    time && endsWithinRow(period.end, time, calendar) && completeUntil,
    // Days after the last target would raise the attainment.
    rowsUntil && rowsUntil <= today && rowsUntil,
    // A month that is not over has not missed its target.
    query.grain && query.target?.only && periodContaining(completeUntil, query.grain, calendar).start,
  ];
  const [end] = ends.filter((day) => day && day > (period.start ?? '') && day < (period.end ?? '9')).sort();
  return end ? { ...period, end } : period;
}

/** Undefined for a period that is over. Days that have no target yet are not counted. */
function countDays(period: Period | undefined, calendar: Calendar): MetricQueryPlan['targetDays'] {
  if (!period?.start || !period.end) return undefined;
  const { today, completeUntil = today, rowsUntil } = calendar;
  const end = rowsUntil && rowsUntil > period.start && rowsUntil < period.end ? rowsUntil : period.end;
  if (end <= today) return undefined;
  return { gone: Math.max(0, daysBetween(period.start, completeUntil)), total: daysBetween(period.start, end) };
}

function statusFilter(
  { actual, attainment, gap }: PlannedTarget,
  only: 'missed' | 'met' | 'behind' | 'on_track',
  days: MetricQueryPlan['targetDays'],
): ResolvedFilter<Metric> {
  const wantsGood = only === 'met' || only === 'on_track';
  const lower = actual.better === 'lower';
  const test = (on: Metric, op: MetricFilter['op'], value: number): ResolvedFilter<Metric> => ({
    on,
    filter: { field: on.name, op, values: [value] },
  });
  if (days && actual.addsOverTime && (only === 'behind' || only === 'on_track'))
    return test(attainment, lower ? (wantsGood ? '<=' : '>') : wantsGood ? '>=' : '<', days.gone / days.total);
  // The gap has the right sign for a target below zero too, such as a planned loss.
  return test(gap, lower ? (wantsGood ? '>=' : '<') : wantsGood ? '<=' : '>', 0);
}

function spannedTime({ parts }: Metric): TimeColumn | undefined {
  return parts.find(({ time }) => rowSpanOf(time))?.time;
}
