import { throwProblem } from '../../base/problem.js';
import {
  comparePeriods,
  type PeriodShift,
  periodContaining,
  shiftBack,
  truncateToCompleteDays,
  unitsToShift,
} from '../../text/periods/arithmetic.js';
import { addDays } from '../../text/periods/days.js';
import type { Calendar, Grain, Period } from '../../text/periods/period.js';
import type { MetricQuery } from '../metric-query.js';
import type { Dimension, MetricPart, TimeColumn } from '../model.js';
import { endsWithinRow, rowContaining, rowSpanOf } from '../row-spans.js';
import type { MetricQueryPlan, ResolvedFilter } from './plan.js';

/** A set of rows that the metrics are computed over. */
export interface MetricRowSet {
  /** Undefined for the current rows, which the question asks about. */
  readonly name?: 'previous' | 'whole';
  readonly period: Period | null;
  /** What rows that stand for a span are counted over, where `period` was cut to complete days or has no end. */
  readonly uncut?: Period;
  readonly filters: readonly ResolvedFilter<Dimension>[];
  /** The month that quarters and years are counted from. */
  readonly firstMonth: number;
  /** Moves its buckets forward, onto those that they are compared with. */
  readonly shift?: PeriodShift;
  /** The period has no end, so the shifted buckets may lie after the end of the data. */
  readonly mayExceedData?: boolean;
  /** 29 February has no match a year on, and must not be added to the 28th. */
  readonly skipsLeapDay?: boolean;
}

export interface MetricRowSets {
  readonly current: MetricRowSet;
  readonly previous?: MetricRowSet;
  /** The denominator of a share, when the query has no groups to sum. */
  readonly whole?: MetricRowSet;
}

interface ComparedRowSets {
  readonly current: MetricRowSet;
  readonly previous: MetricRowSet;
  readonly shift: PeriodShift;
}

/** `metrics` are the table metrics that the plan is computed from. */
export function planRowSets(
  { query, groups, rowFilters }: MetricQueryPlan,
  metrics: readonly MetricPart[],
  calendar: Calendar,
): MetricRowSets {
  const { compare, grain } = query;
  if (typeof compare === 'object' || compare === 'year_start') throwProblem('comparison_needs_period');
  const period = normalizePeriod(query);
  const spanned = metrics.flatMap(({ time }) => (time && rowSpanOf(time) ? [time] : []));
  const hasDailyRows = spanned.length < metrics.length;
  // Sales since March are not set against the targets of months that have not begun.
  const isOpen = hasDailyRows && !compare && period?.start && period.start <= calendar.today && !period.end;
  const requested: MetricRowSet = {
    ...(isOpen && { uncut: { ...period, end: currentRowEnd(spanned, calendar) ?? null } }),
    period,
    filters: rowFilters,
    firstMonth: firstMonthOfYear(period, grain, calendar),
  };
  const compared =
    compare &&
    withComparison(requested, compare, grain, hasDailyRows ? calendar : calendarForRows(period, spanned, calendar));
  const rowSets =
    compared && hasDailyRows && spanned.length > 0
      ? withUncutPeriods(compared, period?.end, grain, spanned, calendar)
      : { current: compared?.current ?? requested, previous: compared?.previous };
  if (!query.share || groups.length > 0) return rowSets;
  if (new Set(rowFilters.map(({ on }) => on)).size !== 1) throwProblem('share_needs_grouping');
  return { ...rowSets, whole: { ...rowSets.current, name: 'whole', filters: [] } };
}

function withComparison(
  requested: MetricRowSet,
  against: 'previous' | 'last_year',
  grain: Grain | undefined,
  calendar: Calendar,
): ComparedRowSets {
  if (!grain) {
    if (!requested.period?.start) throwProblem('comparison_needs_period');
    const { current, previous, shift } = comparePeriods(requested.period, against, calendar);
    return {
      current: { ...requested, period: current },
      previous: { ...requested, name: 'previous', period: previous },
      shift,
    };
  }
  const current = truncateToCompleteDays(requested.period ?? { start: null, end: null }, calendar);
  // A year is not a whole number of weeks, and 52 of them keep the weekdays in line.
  const year = grain === 'week' ? unitsToShift('week', 52) : unitsToShift('year', 1);
  const shift = against === 'previous' ? unitsToShift(grain, 1) : year;
  const period = shiftBack(current, shift);
  const skipsLeapDay = grain === 'day' && against === 'last_year' && containsLeapDay(period);
  return {
    current: { ...requested, period: current },
    previous: { ...requested, name: 'previous', period, shift, skipsLeapDay, mayExceedData: !requested.period?.end },
    shift,
  };
}

/** Rows that stand for a span are compared as far as they go, not as far as today. */
function calendarForRows(period: Period | null, times: readonly TimeColumn[], calendar: Calendar): Calendar {
  return { ...calendar, completeUntil: calendar.rowsUntil ?? period?.end ?? currentRowEnd(times, calendar) };
}

function currentRowEnd(times: readonly TimeColumn[], calendar: Calendar): string | undefined {
  return times.map((time) => rowContaining(calendar.today, time, calendar).end).sort()[0];
}

/**
 * Beside daily rows that stop with the last complete day, rows that stand for a span still count to the end of the
 * period or bucket: this month's sales so far are set against the whole month's target, and so are last month's.
 */
function withUncutPeriods(
  { current, previous, shift }: ComparedRowSets,
  askedEnd: string | null | undefined,
  grain: Grain | undefined,
  times: readonly TimeColumn[],
  calendar: Calendar,
): MetricRowSets {
  const { period, firstMonth } = current;
  const bucket =
    grain && period?.end ? periodContaining(addDays(period.end, -1), grain, calendar, firstMonth) : undefined;
  const [end] = [askedEnd, bucket?.end, (askedEnd || bucket) && calendar.rowsUntil].flatMap((day) => day ?? []).sort();
  if (!period || !end || times.some((time) => endsWithinRow(end, time, calendar))) return { current, previous };
  const uncut = { ...period, end };
  return { current: { ...current, uncut }, previous: { ...previous, uncut: shiftBack(uncut, shift) } };
}

/** 0001-01-01 and 9999-12-31 are ways of saying "no bound", and leave no room for arithmetic. */
function normalizePeriod({ period }: MetricQuery): Period | null {
  const start = period?.start && period.start >= '1000' ? period.start : null;
  const end = period?.end && period.end < '9999' ? period.end : null;
  if (end && end <= (start ?? '1000')) throwProblem('period_ends_before_start');
  return start || end ? { ...period, start, end } : null;
}

/** A fiscal period is split into fiscal quarters and years. */
function firstMonthOfYear(period: Period | null, grain: Grain | undefined, calendar: Calendar): number {
  if (!period?.start || (grain !== 'quarter' && grain !== 'year')) return 1;
  if (period.unit !== 'year' && period.unit !== grain) return 1;
  const startsAt = (month: number): boolean =>
    periodContaining(period.start ?? '', grain, calendar, month).start === period.start;
  return !startsAt(1) && startsAt(calendar.fiscalYearStart) ? calendar.fiscalYearStart : 1;
}

function containsLeapDay({ start, end }: Period): boolean {
  if (!start || !end) return true;
  const leapDay = `${Math.ceil(Number.parseInt(start, 10) / 4) * 4}-02-29`;
  return start <= leapDay ? leapDay < end : `${Number.parseInt(leapDay, 10) + 4}-02-29` < end;
}
