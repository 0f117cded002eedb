import { distinctBy } from '../../base/distinct-by.js';
import { throwProblem } from '../../base/problem.js';
import { type PeriodShift, periodContaining, shiftBack } from '../../text/periods/arithmetic.js';
import { addDays } from '../../text/periods/days.js';
import type { Calendar, Grain, Period } from '../../text/periods/period.js';
import type { Dimension, MetricPart, TimeColumn } from '../model.js';
import { comparisonsOf, type MetricComparison } from '../queries/metric-query.js';
import { endsWithinRow, rowContaining, rowSpanOf } from '../row-spans.js';
import { type ComparedDays, compareBuckets, compareTotals } from './comparisons.js';
import type { MetricQueryPlan, ResolvedFilter } from './plan.js';

/** A set of rows that the metrics are computed over. */
export interface MetricRowSet extends Pick<ComparedDays, 'skipsLeapDay' | 'unmatchedFrom' | 'isApart'> {
  /** Undefined for the current rows, which the question asks about. */
  readonly name?: string;
  /** The comparison that it is the other side of. */
  readonly against?: MetricComparison;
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
  /** It is not split into buckets, and its values go in the columns of this series. */
  readonly wholeOf?: MetricRowSet;
}

export interface MetricRowSets {
  readonly current: MetricRowSet;
  /** One for each comparison. */
  readonly compared: readonly MetricRowSet[];
  /** The denominator of a share, when the query has no groups to sum. */
  readonly whole?: MetricRowSet;
  /** See `planWholePeriod`. */
  readonly wholePeriod?: readonly MetricRowSet[];
}

/** `metrics` are the table metrics that the plan is computed from. */
export function planRowSets(
  { query, groups, rowFilters }: MetricQueryPlan,
  metrics: readonly MetricPart[],
  calendar: Calendar,
): MetricRowSets {
  const { compare, grain } = query;
  const period = normalizePeriod(query.period);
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
  const ends = hasDailyRows || !compare ? calendar : calendarForRows(period, spanned, calendar);
  const isLevel = metrics.every((metric) => metric.isLevel);
  const baselines = distinctBy(comparisonsOf(query), (each) => JSON.stringify(each));
  const comparisons = baselines.map((against) => {
    const baseline =
      typeof against === 'string' ? against : (normalizePeriod(against) ?? throwProblem('comparison_needs_period'));
    const days = grain
      ? compareBuckets(period, baseline, { grain, firstMonth: requested.firstMonth }, ends)
      : compareTotals(period, baseline, isLevel, ends);
    return { ...days, against };
  });
  const counted = comparisons[0] ? { ...requested, period: comparisons[0].current } : requested;
  const uncut = compare && hasDailyRows ? uncutPeriod(counted, period?.end, grain, spanned, calendar) : undefined;
  const rowSets = {
    current: uncut ? { ...counted, uncut } : counted,
    compared: comparisons.map(
      ({ current: _current, previous, shift, other, ...notes }, index): MetricRowSet => ({
        ...requested,
        ...notes,
        name: numberedName('previous', index),
        period: previous,
        uncut: uncut && (other ?? shiftBack(uncut, shift)),
        ...(grain && { shift, mayExceedData: !period?.end }),
      }),
    ),
  };
  const ofWhole = rowFilters.filter(({ filter }) => !filter.ofWhich);
  const isPartMarked = ofWhole.length < rowFilters.length;
  if (query.share && isPartMarked && groups.length > 0) throwProblem('share_of_each_group');
  if (!query.share || groups.length > 0) return rowSets;
  if (!isPartMarked && new Set(rowFilters.map(({ on }) => on.name)).size !== 1) throwProblem('share_needs_grouping');
  return { ...rowSets, whole: { ...rowSets.current, name: 'whole', filters: isPartMarked ? ofWhole : [] } };
}

/** Tells apart the columns of several comparisons: `change`, `change_2`. */
export function numberedName(name: string, index: number): string {
  return index === 0 ? name : `${name}_${index + 1}`;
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
function uncutPeriod(
  { period, firstMonth }: MetricRowSet,
  askedEnd: string | null | undefined,
  grain: Grain | undefined,
  times: readonly TimeColumn[],
  calendar: Calendar,
): Period | undefined {
  if (times.length === 0) return undefined;
  const bucket =
    grain && period?.end ? periodContaining(addDays(period.end, -1), grain, calendar, firstMonth) : undefined;
  const [end] = [askedEnd, bucket?.end, (askedEnd || bucket) && calendar.rowsUntil].flatMap((day) => day ?? []).sort();
  return !period || !end || times.some((time) => endsWithinRow(end, time, calendar)) ? undefined : { ...period, end };
}

/** 0001-01-01 and 9999-12-31 are ways of saying "no bound", and leave no room for arithmetic. */
export function normalizePeriod(period: Period | undefined): Period | null {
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
