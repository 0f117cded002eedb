import {
  addUnits,
  type BoundedPeriod,
  type CalendarUnit,
  periodContaining,
  shiftBack,
  truncateToToday,
} from '../arithmetic.js';
import { addDays, daysBetween, isoWeekday, monthsBetween, parseIsoDay, toIsoDay } from '../days.js';
import type { Calendar } from '../period.js';

/** One component of a period's name. "5 March last year" has three, and each is resolved inside the next larger one. */
export interface PeriodPart {
  /** Orders the parts of a phrase, which languages write in different orders. */
  readonly size: number;
  /** What it means when no larger part is named. */
  readonly alone?: BoundedPeriod;
  readonly within?: (outer: BoundedPeriod) => BoundedPeriod | undefined;
  /** The current period of the unit in which this part repeats: for March, this year. */
  readonly cycle?: BoundedPeriod;
  /** The same kind of part with another number. */
  readonly like?: (value: number) => PeriodPart;
  /** A window that is counted in days from today, and not in the calendar's units. */
  readonly rolling?: boolean;
  readonly role?: 'date' | 'weekday' | 'start' | 'end';
}

export const unitRanks: Readonly<Record<CalendarUnit, number>> = {
  day: 1,
  week: 2,
  month: 3,
  quarter: 4,
  half: 5,
  year: 6,
};

/** The unit `offset` away from the current one: -1 is last month. */
export function relativePart(
  unit: CalendarUnit,
  offset: number,
  calendar: Calendar,
  fiscal: boolean = false,
): PeriodPart {
  return {
    size: unitRanks[unit],
    alone: periodStartingAt(addUnits(currentPeriod(unit, calendar, fiscal).start, unit, offset), unit),
  };
}

/** A fiscal year is named after the year in which it ends. */
export function yearPart(value: number, calendar: Calendar, fiscal: boolean = false): PeriodPart {
  const full = value < 100 ? expandTwoDigitYear(value, calendar) : value;
  const first = fiscal ? calendar.fiscalYearStart : 1;
  const known = full >= 1000 && full < 3000;
  // Beside a year in full, two digits are a year only as in 2023-25.
  const isYear = (other: number): boolean =>
    other > 1900 || (value < 100 ? other < 100 : other > full % 100 && other <= (full % 100) + 5);
  return {
    size: unitRanks.year,
    alone: known ? periodStartingAt(toIsoDay(first === 1 ? full : full - 1, first, 1), 'year') : undefined,
    like: (other) => (isYear(other) ? yearPart(other, calendar, fiscal) : { size: unitRanks.year }),
  };
}

export function monthPart(value: number, calendar: Calendar): PeriodPart {
  return {
    size: unitRanks.month,
    cycle: currentPeriod('year', calendar),
    like: (other) => monthPart(other, calendar),
    within: (outer) => {
      if (!(value >= 1 && value <= 12)) return undefined;
      const ahead = (value - parseIsoDay(outer.start).month + 12) % 12;
      return ifContained(outer, periodStartingAt(addUnits(outer.start, 'month', ahead), 'month'));
    },
  };
}

export function dayOfMonthPart(value: number, calendar: Calendar): PeriodPart {
  return {
    ...ordinalPart('day', value, calendar, ['month']),
    role: 'date',
    like: (other) => dayOfMonthPart(other, calendar),
  };
}

/** `count` thirds of a month, from the one at `index`. The first two have ten days, and the last has the rest. */
export function tenDaysPart(index: number, count: number, calendar: Calendar): PeriodPart {
  const within = ({ start, end, unit }: BoundedPeriod): BoundedPeriod | undefined => {
    const edge = (third: number): string => (third < 3 ? addDays(start, third * 10) : end);
    const isMonth = unit === 'month' && end === addUnits(start, unit, 1) && start.endsWith('-01');
    return isMonth ? { start: edge(index), end: edge(index + count) } : undefined;
  };
  return { size: unitRanks.week, cycle: currentPeriod('month', calendar), within };
}

export function weekdayPart(value: number, calendar: Calendar): PeriodPart {
  const within = (outer: BoundedPeriod): BoundedPeriod | undefined =>
    outer.unit === 'week'
      ? periodStartingAt(addDays(outer.start, (value - isoWeekday(outer.start) + 7) % 7), 'day')
      : undefined;
  return { size: unitRanks.day, cycle: currentPeriod('week', calendar), within, role: 'weekday' };
}

/** Its unit is the week, so the one before it is the weekend before. */
export function weekendPart(calendar: Calendar): PeriodPart {
  const saturday = weekdayPart(6, calendar);
  const within = (outer: BoundedPeriod): BoundedPeriod | undefined => {
    const day = saturday.within?.(outer);
    return day && { start: day.start, end: addDays(day.start, 2), unit: 'week' };
  };
  return { size: unitRanks.day, cycle: saturday.cycle, within };
}

/** The third quarter, week 12. It may be inside any unit of `outers`. If the text names none, the first is used. */
export function ordinalPart(
  unit: CalendarUnit,
  value: number,
  calendar: Calendar,
  outers: readonly CalendarUnit[],
  fiscal: boolean = false,
): PeriodPart {
  const [usual] = outers;
  return {
    size: unitRanks[unit],
    cycle: usual && currentPeriod(usual, calendar, fiscal),
    like: (other) => ordinalPart(unit, other, calendar, outers, fiscal),
    within: (outer) => {
      if (!(value >= 1) || (usual !== undefined && !outers.some((allowed) => allowed === outer.unit))) return undefined;
      if (fiscal && (parseIsoDay(outer.start).month - calendar.fiscalYearStart) % 12 !== 0) return undefined;
      const whole = alignToWeeks(outer, unit, calendar);
      return ifContained(whole, periodStartingAt(addUnits(whole.start, unit, value - 1), unit));
    },
  };
}

/** The first `count` units of something larger, or with a negative count the last. */
export function firstOrLastPart(unit: CalendarUnit, count: number, calendar: Calendar): PeriodPart {
  const within = (outer: BoundedPeriod): BoundedPeriod | undefined => {
    if (!count) return undefined;
    const whole = alignToWeeks(outer, unit, calendar);
    return ifContained(
      whole,
      periodStartingAt(count > 0 ? whole.start : addUnits(whole.end, unit, count), unit, Math.abs(count)),
    );
  };
  return { size: unitRanks[unit], within };
}

/** `count` units from tomorrow, or with a negative count up to yesterday. `whole` keeps to the calendar's units. */
export function rollingPart(
  unit: CalendarUnit,
  count: number,
  calendar: Calendar,
  whole: boolean,
  fiscal: boolean = false,
): PeriodPart {
  const size = unitRanks[unit];
  if (!count || Math.abs(count) > (unit === 'day' ? 9999 : 999)) return { size };
  const step = whole || fiscal || unit === 'quarter' ? unit : 'day';
  const { start, end } = currentPeriod(step, calendar, fiscal);
  const alone =
    count > 0 ? periodStartingAt(end, unit, count) : { start: addUnits(start, unit, count), end: start, unit };
  return { size, alone, rolling: step === 'day', like: () => ({ size }) };
}

/** Inside an earlier year, year to date stops on the same date. */
export function toDatePart(unit: CalendarUnit, calendar: Calendar, fiscal: boolean = false): PeriodPart {
  const within = (outer: BoundedPeriod): BoundedPeriod | undefined => {
    if (outer.unit !== unit) return undefined;
    const now = periodContaining(calendar.today, unit, calendar, parseIsoDay(outer.start).month);
    const shift =
      unit === 'week'
        ? { months: 0, days: daysBetween(outer.start, now.start) }
        : { months: monthsBetween(outer.start, now.start), days: 0 };
    return { ...outer, end: shiftBack(truncateToToday(now, calendar), shift).end ?? outer.end };
  };
  return { size: unitRanks[unit] - 0.5, alone: within(currentPeriod(unit, calendar, fiscal)), within };
}

export function edgePart(role: 'start' | 'end'): PeriodPart {
  return { size: 0, role, within: (outer) => outer };
}

export function periodStartingAt(start: string, unit: CalendarUnit, count: number = 1): BoundedPeriod {
  return { start, end: addUnits(start, unit, count), unit };
}

export function currentPeriod(unit: CalendarUnit, calendar: Calendar, fiscal: boolean = false): BoundedPeriod {
  return periodContaining(calendar.today, unit, calendar, fiscal ? calendar.fiscalYearStart : 1);
}

/** A week belongs to the month or year that holds most of its days, as in ISO 8601. */
function alignToWeeks(outer: BoundedPeriod, unit: CalendarUnit, calendar: Calendar): BoundedPeriod {
  if (unit !== 'week') return outer;
  const nearestWeek = (day: string): string => periodContaining(addDays(day, 3), 'week', calendar).start;
  return { start: nearestWeek(outer.start), end: nearestWeek(outer.end) };
}

function ifContained(outer: BoundedPeriod, inner: BoundedPeriod): BoundedPeriod | undefined {
  return inner.start >= outer.start && inner.end <= outer.end && inner.start < inner.end ? inner : undefined;
}

/** Two digits name a year of the past ninety or the coming ten. */
function expandTwoDigitYear(digits: number, calendar: Calendar): number {
  const latest = parseIsoDay(calendar.today).year + 10;
  return latest - ((latest - digits) % 100);
}
