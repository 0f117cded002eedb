import { addsUp } from '../../../semantic/direct/metric-traits.js';
import { decline } from '../../../semantic/lookup.js';
import { isSnapshot } from '../../../semantic/sql/measure.js';
import { addUnits, bucketOf, lastDay, type Span } from '../../../time/arithmetic.js';
import { daysBetween } from '../../../time/days.js';
import type { Calendar, Grain, Period } from '../../../time/period.js';
import type { BuiltInOf } from '../request.js';
import { metricIn, type Setting } from '../source.js';
import type { Window } from './series.js';

/** Older buckets say little about the next ones, and every one of them is rows to scan. */
const history: Readonly<Record<Grain, number>> = { day: 364, week: 209, month: 60, quarter: 24, year: 15 };
const usualHorizon: Readonly<Record<Grain, number>> = { day: 14, week: 8, month: 3, quarter: 2, year: 1 };

/** The whole buckets to forecast, and the history to learn from. */
export function targetOf(
  request: BuiltInOf<'forecast'>,
  { model, calendar }: Setting,
): { target: Span; window: Window } {
  const metric = metricIn(request, model);
  const { period, filters } = request;
  if (period && !period.end) decline('A forecast needs a period with an end.');
  if (period?.end && period.end <= calendar.today) decline('That period is over, so there is nothing to forecast.');
  const sums = addsUp(metric, model) && !isSnapshot(metric, model);
  const asked = period?.end ? { ...period, start: period.start ?? calendar.today, end: period.end } : undefined;
  const grain = request.grain ?? (asked ? grainFor(asked, sums, calendar) : 'month');
  const firstMonth = firstMonthOf(period, grain, calendar);
  const bucket = (day: string): Span => bucketOf(day, grain, calendar, firstMonth);
  const current = bucket(calendar.today);
  const target = asked
    ? { start: bucket(asked.start).start, end: bucket(lastDay(asked)).end }
    : { start: current.end, end: addUnits(current.end, grain, request.horizon ?? usualHorizon[grain]) };
  const start = addUnits(current.start, grain, -history[grain]);
  if (target.start < start) decline('That period began too long ago to be forecast at this grain.');
  return { target, window: { metric, grain, span: { start, end: current.start }, filters } };
}

/** A period that starts a fiscal quarter or year is split into those. */
export function firstMonthOf(period: Period | undefined, grain: Grain, calendar: Calendar): number {
  const { start } = period ?? {};
  const fiscal = start && bucketOf(start, grain, calendar, calendar.fiscalYearStart).start === start;
  return fiscal ? calendar.fiscalYearStart : 1;
}

/** A sum is forecast in finer buckets and added up, which learns from more points and counts what has happened. */
function grainFor(period: Span, sums: boolean, calendar: Calendar): Grain {
  const fits = (grain: Grain): boolean =>
    [period.start, period.end].every(
      (day) => bucketOf(day, grain, calendar, firstMonthOf(period, grain, calendar)).start === day,
    );
  const days = daysBetween(period.start, period.end);
  if (sums && days <= 31 && period.start <= calendar.today) return 'day';
  const candidates: Grain[] = sums ? ['month'] : ['year', 'quarter', 'month', 'week'];
  return candidates.find(fits) ?? (days <= 100 ? 'day' : fits('week') ? 'week' : 'month');
}
