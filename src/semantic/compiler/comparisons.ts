import { throwProblem } from '../../base/problem.js';
import {
  comparePeriods,
  findOtherPeriod,
  type PeriodShift,
  periodContaining,
  shiftBack,
  truncateToCompleteDays,
  unitsToShift,
} from '../../text/periods/arithmetic.js';
import { addDays, daysBetween, monthsBetween } from '../../text/periods/days.js';
import { allTime, type Calendar, type Grain, type Period, type PeriodBaseline } from '../../text/periods/period.js';

/** The days of both sides of one comparison. */
export interface ComparedDays {
  readonly current: Period;
  readonly previous: Period;
  /** How far `previous` lies before `current`. With a grain, it moves each bucket onto its match. */
  readonly shift: PeriodShift;
  /** All of the other period, if it is not simply the current one moved back. */
  readonly other?: Period;
  /** 29 February has no match a year on, and must not be added to the 28th. */
  readonly skipsLeapDay?: boolean;
  /** The other period is the shorter, so the buckets from this day on have no match. */
  readonly unmatchedFrom?: string;
  /** The two periods share no day and each is counted in full, so their totals can be compared. */
  readonly isApart?: boolean;
}

/** Compares two totals. A level, such as a balance, is read where the other period ends, however long the two are. */
export function compareTotals(
  period: Period | null,
  against: PeriodBaseline,
  isLevel: boolean,
  calendar: Calendar,
): ComparedDays {
  if (isLevel && (against === 'year_start' || typeof against === 'object')) {
    const current = truncateToCompleteDays(period ?? allTime, calendar);
    const lastDay = current.end ? addDays(current.end, -1) : calendar.today;
    const other =
      against === 'year_start' ? { start: null, end: periodContaining(lastDay, 'year', calendar).start } : against;
    return { current, previous: truncateToCompleteDays(other, calendar), other, shift: unitsToShift('day', 0) };
  }
  if (!period?.start) throwProblem('comparison_needs_period');
  return { ...comparePeriods(period, against, calendar), other: findOtherPeriod(period, against, calendar) };
}

/** Compares each bucket: with the one before it, with the same one a year earlier, or with its match in another period. */
export function compareBuckets(
  period: Period | null,
  against: PeriodBaseline,
  { grain, firstMonth }: { readonly grain: Grain; readonly firstMonth: number },
  calendar: Calendar,
): ComparedDays {
  if (against === 'year_start') throwProblem('year_start_has_grain');
  const current = truncateToCompleteDays(period ?? allTime, calendar);
  const other = against === 'previous' ? undefined : findOtherPeriod(period ?? allTime, against, calendar);
  if (!other) {
    // A year is not a whole number of weeks, and 52 of them keep the weekdays in line.
    const year = grain === 'week' ? unitsToShift('week', 52) : unitsToShift('year', 1);
    const shift = against === 'previous' ? unitsToShift(grain, 1) : year;
    const previous = shiftBack(current, shift);
    const skipsLeapDay = grain === 'day' && against === 'last_year' && containsLeapDay(previous);
    const isApart = !skipsLeapDay && !overlaps(current, previous);
    return { current, previous, shift, skipsLeapDay, isApart };
  }

  const whole = period?.start && other.start ? comparePeriods(period, against, calendar).previous : allTime;
  if (!current.start || !current.end || !whole.start || !whole.end) throwProblem('comparison_needs_period');
  const bucketOf = (day: string): { start: string; end: string } => periodContaining(day, grain, calendar, firstMonth);
  const [from, to] = [bucketOf(whole.start).start, bucketOf(current.start).start];
  const shift = unitsToShift(grain, 1).months
    ? unitsToShift('month', monthsBetween(from, to))
    : unitsToShift('day', daysBetween(from, to));
  const moveBack = (day: string, by: PeriodShift): string => shiftBack({ start: day, end: null }, by).start ?? day;
  // Buckets of the other period that have no match would be shown as days that the current period does not have.
  const matchedEnd = moveBack(bucketOf(addDays(current.end, -1)).end, shift);
  const previous = matchedEnd < whole.end ? { ...whole, end: matchedEnd } : whole;
  const reach = moveBack(bucketOf(addDays(whole.end, -1)).end, { months: -shift.months, days: -shift.days });
  return {
    current,
    previous,
    shift,
    other,
    unmatchedFrom: reach < current.end ? reach : undefined,
    isApart: previous === whole && !overlaps(current, previous),
  };
}

function overlaps(one: Period, other: Period): boolean {
  return (one.start ?? '') < (other.end ?? '9') && (other.start ?? '') < (one.end ?? '9');
}

function containsLeapDay({ start, end }: Period): boolean {
  if (!start || !end) return true;
  const leapDay = `${Math.ceil(Number.parseInt(start, 10) / 4) * 4}-02-29`;
  return start <= leapDay ? leapDay < end : `${Number.parseInt(leapDay, 10) + 4}-02-29` < end;
}
