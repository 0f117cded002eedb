import { throwProblem } from '../../../base/problem.js';
import type { BuiltInRequestOf } from '../../../semantic/queries/built-in-request.js';
import { grainForRows } from '../../../semantic/row-spans.js';
import { addUnits, type BoundedPeriod, lastDayOfPeriod, periodContaining } from '../../../text/periods/arithmetic.js';
import { daysBetween } from '../../../text/periods/days.js';
import type { Calendar, Grain, Period } from '../../../text/periods/period.js';
import { type AnalysisContext, resolveRequestMetric } from '../analysis-source.js';
import type { SeriesWindow } from './read-series.js';

/** Older buckets say little about the next ones, and each one adds rows to scan. */
const historyBucketCount: Readonly<Record<Grain, number>> = { day: 364, week: 209, month: 60, quarter: 24, year: 15 };
const defaultHorizon: Readonly<Record<Grain, number>> = { day: 14, week: 8, month: 3, quarter: 2, year: 1 };

/** The whole buckets to forecast, and the history to learn from. */
export function planForecast(
  request: BuiltInRequestOf<'forecast'>,
  { model, calendar }: AnalysisContext,
): { target: BoundedPeriod; window: SeriesWindow } {
  const metric = resolveRequestMetric(request, model);
  const { period, filters } = request;
  if (period && !period.end) throwProblem('forecast_needs_end');
  if (period?.end && period.end <= calendar.today) throwProblem('forecast_period_over');
  const isAdditive = metric.addsOverTime;
  const asked = period?.end ? { ...period, start: period.start ?? calendar.today, end: period.end } : undefined;
  const grain =
    request.grain ?? grainForRows(metric, asked ? chooseForecastGrain(asked, isAdditive, calendar) : 'month');
  const firstMonth = yearStartMonthForPeriod(period, grain, calendar);
  const bucket = (day: string): BoundedPeriod => periodContaining(day, grain, calendar, firstMonth);
  const current = bucket(calendar.today);
  const target = asked
    ? { start: bucket(asked.start).start, end: bucket(lastDayOfPeriod(asked)).end }
    : { start: current.end, end: addUnits(current.end, grain, request.horizon ?? defaultHorizon[grain]) };
  const end = bucket(calendar.completeUntil ?? calendar.today).start;
  const start = addUnits(current.start, grain, -historyBucketCount[grain]);
  if (end <= start) throwProblem('no_data_for_period', { metric: metric.name });
  if (target.start < start) throwProblem('forecast_period_too_old');
  return { target, window: { metric, grain, span: { start, end }, filters } };
}

/** A period that starts a fiscal quarter or year is split into those. */
export function yearStartMonthForPeriod(period: Period | undefined, grain: Grain, calendar: Calendar): number {
  const { start } = period ?? {};
  const fiscal = start && periodContaining(start, grain, calendar, calendar.fiscalYearStart).start === start;
  return fiscal ? calendar.fiscalYearStart : 1;
}

/**
 * An additive metric is forecast in finer buckets and summed. This gives more points to learn from, and includes the
 * actual values so far.
 */
function chooseForecastGrain(period: BoundedPeriod, isAdditive: boolean, calendar: Calendar): Grain {
  const fits = (grain: Grain): boolean =>
    [period.start, period.end].every(
      (day) => periodContaining(day, grain, calendar, yearStartMonthForPeriod(period, grain, calendar)).start === day,
    );
  const days = daysBetween(period.start, period.end);
  if (isAdditive && days <= 31 && period.start <= calendar.today) return 'day';
  const candidates: Grain[] = isAdditive ? ['month'] : ['year', 'quarter', 'month', 'week'];
  return candidates.find(fits) ?? (days <= 100 ? 'day' : fits('week') ? 'week' : 'month');
}
