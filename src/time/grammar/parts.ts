import { addUnits, bucketOf, elapsed, type Span, shiftBack, type Unit } from '../arithmetic.js';
import { addDays, dayOf, daysBetween, fieldsOf, monthsBetween, weekdayOf } from '../days.js';
import type { Calendar } from '../period.js';

/** One step in naming a period. "5 March last year" has three, each picked out inside the next larger one. */
export interface Part {
  /** Orders the parts of a phrase, which languages write in different orders. */
  readonly size: number;
  /** What it means when no larger part is named. */
  readonly alone?: Span;
  readonly within?: (outer: Span) => Span | undefined;
  /** The current one of the spans in which it comes round: for March, this year. */
  readonly cycle?: Span;
  /** The same kind of part with another number. */
  readonly like?: (value: number) => Part;
  readonly role?: 'date' | 'weekday' | 'start' | 'end';
}

export const sizes: Readonly<Record<Unit, number>> = { day: 1, week: 2, month: 3, quarter: 4, half: 5, year: 6 };

/** The unit `offset` away from the current one: -1 is last month. */
export function relative(unit: Unit, offset: number, calendar: Calendar, fiscal: boolean = false): Part {
  return { size: sizes[unit], alone: spanOf(addUnits(current(unit, calendar, fiscal).start, unit, offset), unit) };
}

/** A fiscal year is named after the year in which it ends. */
export function year(value: number, calendar: Calendar, fiscal: boolean = false): Part {
  const full = value < 100 ? nearestYear(value, calendar) : value;
  const first = fiscal ? calendar.fiscalYearStart : 1;
  const known = full >= 1000 && full < 3000;
  return {
    size: sizes.year,
    alone: known ? spanOf(dayOf(first === 1 ? full : full - 1, first, 1), 'year') : undefined,
    like: (other) => (other < 100 || other > 1900 ? year(other, calendar, fiscal) : { size: sizes.year }),
  };
}

export function month(value: number, calendar: Calendar): Part {
  return {
    size: sizes.month,
    cycle: current('year', calendar),
    like: (other) => month(other, calendar),
    within: (outer) => {
      if (!(value >= 1 && value <= 12)) return undefined;
      const ahead = (value - fieldsOf(outer.start).month + 12) % 12;
      return inside(outer, spanOf(addUnits(outer.start, 'month', ahead), 'month'));
    },
  };
}

export function date(value: number, calendar: Calendar): Part {
  return { ...nth('day', value, calendar, ['month']), role: 'date', like: (other) => date(other, calendar) };
}

export function weekday(value: number, calendar: Calendar): Part {
  const within = (outer: Span): Span | undefined =>
    outer.unit === 'week' ? spanOf(addDays(outer.start, (value - weekdayOf(outer.start) + 7) % 7), 'day') : undefined;
  return { size: sizes.day, cycle: current('week', calendar), within, role: 'weekday' };
}

/** Its unit is the week, so the one before it is the weekend before. */
export function weekend(calendar: Calendar): Part {
  const saturday = weekday(6, calendar);
  const within = (outer: Span): Span | undefined => {
    const day = saturday.within?.(outer);
    return day && { start: day.start, end: addDays(day.start, 2), unit: 'week' };
  };
  return { size: sizes.day, cycle: saturday.cycle, within };
}

/** The third quarter, week 12. It may lie in any of `outers`, and with none named comes round in the first. */
export function nth(
  unit: Unit,
  value: number,
  calendar: Calendar,
  outers: readonly Unit[],
  fiscal: boolean = false,
): Part {
  const [usual] = outers;
  return {
    size: sizes[unit],
    cycle: usual && current(usual, calendar, fiscal),
    like: (other) => nth(unit, other, calendar, outers, fiscal),
    within: (outer) => {
      if (!(value >= 1) || (usual !== undefined && !outers.some((allowed) => allowed === outer.unit))) return undefined;
      if (fiscal && (fieldsOf(outer.start).month - calendar.fiscalYearStart) % 12 !== 0) return undefined;
      const whole = wholeUnits(outer, unit, calendar);
      return inside(whole, spanOf(addUnits(whole.start, unit, value - 1), unit));
    },
  };
}

/** The first `count` units of something larger, or with a negative count the last. */
export function portion(unit: Unit, count: number, calendar: Calendar): Part {
  const within = (outer: Span): Span | undefined => {
    if (!count) return undefined;
    const whole = wholeUnits(outer, unit, calendar);
    return inside(whole, spanOf(count > 0 ? whole.start : addUnits(whole.end, unit, count), unit, Math.abs(count)));
  };
  return { size: sizes[unit], within };
}

/** `count` units from tomorrow, or with a negative count up to yesterday. `whole` keeps to the calendar's units. */
export function rolling(unit: Unit, count: number, calendar: Calendar, whole: boolean, fiscal: boolean = false): Part {
  const size = sizes[unit];
  if (!count || Math.abs(count) > (unit === 'day' ? 9999 : 999)) return { size };
  const { start, end } = current(whole || fiscal || unit === 'quarter' ? unit : 'day', calendar, fiscal);
  const alone = count > 0 ? spanOf(end, unit, count) : { start: addUnits(start, unit, count), end: start, unit };
  return { size, alone, like: () => ({ size }) };
}

/** Inside an earlier year, year to date stops on the same date. */
export function toDate(unit: Unit, calendar: Calendar, fiscal: boolean = false): Part {
  const within = (outer: Span): Span | undefined => {
    if (outer.unit !== unit) return undefined;
    const now = bucketOf(calendar.today, unit, calendar, fieldsOf(outer.start).month);
    const shift =
      unit === 'week'
        ? { months: 0, days: daysBetween(outer.start, now.start) }
        : { months: monthsBetween(outer.start, now.start), days: 0 };
    return { ...outer, end: shiftBack(elapsed(now, calendar), shift).end ?? outer.end };
  };
  return { size: sizes[unit] - 0.5, alone: within(current(unit, calendar, fiscal)), within };
}

export function edge(role: 'start' | 'end'): Part {
  return { size: 0, role, within: (outer) => outer };
}

export function spanOf(start: string, unit: Unit, count: number = 1): Span {
  return { start, end: addUnits(start, unit, count), unit };
}

export function current(unit: Unit, calendar: Calendar, fiscal: boolean = false): Span {
  return bucketOf(calendar.today, unit, calendar, fiscal ? calendar.fiscalYearStart : 1);
}

/** A week belongs to the month or year that holds most of its days, as in ISO 8601. */
function wholeUnits(outer: Span, unit: Unit, calendar: Calendar): Span {
  if (unit !== 'week') return outer;
  const nearestWeek = (day: string): string => bucketOf(addDays(day, 3), 'week', calendar).start;
  return { start: nearestWeek(outer.start), end: nearestWeek(outer.end) };
}

function inside(outer: Span, inner: Span): Span | undefined {
  return inner.start >= outer.start && inner.end <= outer.end && inner.start < inner.end ? inner : undefined;
}

/** Two digits name a year of the past ninety or the coming ten. */
function nearestYear(digits: number, calendar: Calendar): number {
  const latest = fieldsOf(calendar.today).year + 10;
  return latest - ((latest - digits) % 100);
}
