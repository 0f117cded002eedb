import { Problem, throwProblem } from '../../base/problem.js';
import { addDays, addMonths, daysBetween, isoWeekday, monthsBetween, parseIsoDay, toIsoDay } from './days.js';
import { findOccurrenceBefore, findOccurrenceYearsBefore, isNamedPeriod } from './named-periods.js';
import type { Calendar, Period, PeriodBaseline } from './period.js';

export type CalendarUnit = NonNullable<Period['unit']>;

/** A period with both ends. */
export interface BoundedPeriod extends Period {
  readonly start: string;
  readonly end: string;
}

/** How far the earlier period lies before the current one. Exactly one of the two is not zero. */
export interface PeriodShift {
  readonly months: number;
  readonly days: number;
}

interface PeriodComparison {
  /** Ends with the last complete day when the period asked for reaches beyond it. */
  readonly current: Period;
  readonly previous: Period;
  readonly shift: PeriodShift;
}

const unitLengths: Readonly<Record<CalendarUnit, PeriodShift>> = {
  day: { months: 0, days: 1 },
  week: { months: 0, days: 7 },
  month: { months: 1, days: 0 },
  quarter: { months: 3, days: 0 },
  half: { months: 6, days: 0 },
  year: { months: 12, days: 0 },
};

/** Like for like: with data through 15 March, this month against the previous one is 1–15 March against 1–15 February. */
export function comparePeriods(period: Period, against: PeriodBaseline, calendar: Calendar): PeriodComparison {
  const current = truncateToCompleteDays(period, calendar);
  const other = findOtherPeriod(period, against, calendar);
  if (!other) {
    const shift =
      against === 'last_year' ? unitLengths.year : periodLength({ ...period, end: period.end ?? current.end });
    return { current, previous: shiftBack(current, shift), shift };
  }
  const whole = truncateToCompleteDays(other, calendar);
  if (!period.start || !other.start) return { current, previous: whole, shift: { months: 0, days: 0 } };
  const inMonths = !period.name && period.start.endsWith('-01') && other.start.endsWith('-01');
  const shift = inMonths
    ? unitsToShift('month', monthsBetween(other.start, period.start))
    : unitsToShift('day', daysBetween(other.start, period.start));
  // A period in progress is set against as much of a period of its own kind, and against all of any other.
  const isPartial = current.end !== period.end || isPeriodUnfinished(period, calendar);
  const isCut = isPartial && (typeof against === 'string' || isSameKind(period, other));
  const { end } = shiftBack(current, shift);
  return { current, previous: isCut && end && end < (whole.end ?? '9') ? { ...whole, end } : whole, shift };
}

/** The period to compare with, unless it is simply this one moved back by a year or by its length. */
export function findOtherPeriod(period: Period, against: PeriodBaseline, calendar: Calendar): Period | undefined {
  if (typeof against === 'object') return against;
  if (against === 'previous') return findOccurrenceBefore(period, calendar);
  if (against === 'last_year')
    return isNamedPeriod(period, calendar)
      ? (findOccurrenceYearsBefore(period, 1, calendar) ??
          throwProblem('period_has_no_last_year', { name: period.name ?? '' }))
      : undefined;
  const { start } = periodContaining(period.start ?? calendar.today, 'year', calendar);
  const other = period.start && period.end && { start, end: addShift(start, periodLength(period)), unit: period.unit };
  return other && other.end <= (period.start ?? '') ? other : throwProblem('period_holds_year_start');
}

function isSameKind(one: Period, other: Period): boolean {
  if (one.name || other.name) return one.name === other.name;
  const [a, b] = [one, other].map((each) => each.start && each.end && periodLength(each));
  return Boolean(a && b && a.months === b.months && a.days === b.days);
}

export function addShift(day: string, { months, days }: PeriodShift): string {
  return addDays(addMonths(day, months), days);
}

export function isSameDays(one: PeriodBaseline | undefined, other: PeriodBaseline | undefined): boolean {
  return typeof one === 'object' && typeof other === 'object' && one.start === other.start && one.end === other.end;
}

/** Whether rows may still be added: the period includes today or a later day. */
export function isPeriodUnfinished(period: Period, calendar: Calendar): boolean {
  return period.end === null || period.end > calendar.today;
}

/** The last day inside the period, which is the end that people expect to read. */
export function lastDayOfPeriod(period: BoundedPeriod): string;
export function lastDayOfPeriod(period: Period): string | null;
export function lastDayOfPeriod(period: Period): string | null {
  return period.end === null ? null : addDays(period.end, -1);
}

/** A period in progress, cut off after today. Any other is left as it is. */
export function truncateToToday(period: Period, calendar: Calendar): Period {
  const begun = period.start === null || period.start <= calendar.today;
  return begun && isPeriodUnfinished(period, calendar) ? { ...period, end: addDays(calendar.today, 1) } : period;
}

/** The part of a period whose data is complete. Throws a `Problem` if there is none. */
export function truncateToCompleteDays(period: Period, calendar: Calendar): Period {
  const { completeUntil } = calendar;
  if (!completeUntil) return truncateToToday(period, calendar);
  if (period.start !== null && period.start >= completeUntil)
    throw new Problem('period_has_no_complete_day', { through: addDays(completeUntil, -1) });
  return period.end !== null && period.end <= completeUntil ? period : { ...period, end: completeUntil };
}

/** The result has no `name`, since the company's period need not fall on those dates. */
export function shiftBack({ name: _name, ...period }: Period, { months, days }: PeriodShift): Period {
  const move = (day: string): string => addShift(day, { months: -months, days: -days });
  // Whole months stay whole. Otherwise the last day is shifted, so that 1–30 March maps to all of February.
  const isWhole = (period.start?.endsWith('-01') ?? true) && period.end?.endsWith('-01');
  const moveEnd = (end: string): string => (isWhole ? move(end) : addDays(move(addDays(end, -1)), 1));
  return { ...period, start: period.start && move(period.start), end: period.end && moveEnd(period.end) };
}

export function unitsToShift(unit: CalendarUnit, count: number): PeriodShift {
  return { months: unitLengths[unit].months * count, days: unitLengths[unit].days * count };
}

export function addUnits(day: string, unit: CalendarUnit, count: number): string {
  const { months, days } = unitsToShift(unit, count);
  return months === 0 ? addDays(day, days) : addMonths(day, months);
}

/** The day, week, month, quarter, half or year that holds `day`. Years are counted from `firstMonth`. */
export function periodContaining(
  day: string,
  unit: CalendarUnit,
  calendar: Pick<Calendar, 'weekStart'>,
  firstMonth: number = 1,
): BoundedPeriod {
  const { year, month } = parseIsoDay(day);
  const { months, days } = unitLengths[unit];
  const start =
    months === 0
      ? addDays(day, -((isoWeekday(day) - calendar.weekStart + 7) % days))
      : toIsoDay(year, month - ((month - firstMonth + 12) % months), 1);
  return { start, end: addUnits(start, unit, 1), unit };
}

/** The distance to the previous period: the period's own length, in whole units if it has a unit. */
function periodLength({ start, end, unit }: Period): PeriodShift {
  if (start === null || end === null) {
    throw new Problem('period_has_no_previous');
  }
  const by = unit ?? (start.endsWith('-01') && end.endsWith('-01') ? 'month' : 'day');
  const { months, days } = unitLengths[by];
  if (months === 0) return unitsToShift(by, Math.max(1, Math.ceil(daysBetween(start, end) / days)));
  const whole = monthsBetween(start, end);
  const reached = addMonths(start, whole) >= end || addMonths(end, -whole) === start;
  return unitsToShift(by, Math.max(1, Math.ceil((reached ? whole : whole + 1) / months)));
}
