import { bucketOf, comparePeriods, elapsed, type Shift, shiftBack, shiftOf } from '../time/arithmetic.js';
import type { Calendar, Grain, Period } from '../time/period.js';
import { decline } from './lookup.js';
import type { MetricQuery } from './metric-query.js';
import type { Dimension } from './model.js';
import type { Filter, Plan } from './plan.js';

/** A set of rows that the metrics are computed over. */
export interface Side {
  /** Left out for the rows that were asked about. */
  readonly name?: 'previous' | 'whole';
  readonly period: Period | null;
  readonly filters: readonly Filter<Dimension>[];
  /** The month that quarters and years are counted from. */
  readonly firstMonth: number;
  /** Moves its buckets forward, onto those that they are compared with. */
  readonly shift?: Shift;
  /** No end was asked for, so its moved buckets may lie past the end of the data. */
  readonly overshoots?: boolean;
  /** 29 February has no match a year on, and must not be added to the 28th. */
  readonly skipsLeapDay?: boolean;
}

export interface Sides {
  readonly current: Side;
  readonly previous?: Side;
  /** What a share is taken of, when the query has no groups to add up. */
  readonly whole?: Side;
}

export function sidesOf({ query, groups, rowFilters }: Plan, calendar: Calendar): Sides {
  const period = periodOf(query);
  const asked: Side = { period, filters: rowFilters, firstMonth: firstMonthOf(period, query.grain, calendar) };
  const sides = query.compare ? compared(asked, query.compare, query.grain, calendar) : { current: asked };
  if (!query.share || groups.length > 0) return sides;
  if (new Set(rowFilters.map(({ on }) => on)).size !== 1)
    decline('A share needs a grouping, or a filter on just one dimension to be the part of the whole.');
  return { ...sides, whole: { ...sides.current, name: 'whole', filters: [] } };
}

function compared(asked: Side, against: 'previous' | 'last_year', grain: Grain | undefined, calendar: Calendar): Sides {
  if (!grain) {
    if (!asked.period?.start) decline('A comparison needs a period with a start, or a grain such as month.');
    const { current, previous } = comparePeriods(asked.period, against, calendar);
    return { current: { ...asked, period: current }, previous: { ...asked, name: 'previous', period: previous } };
  }
  const current = elapsed(asked.period ?? { start: null, end: null }, calendar);
  // A year is not a whole number of weeks, and 52 of them keep the weekdays in line.
  const year = grain === 'week' ? shiftOf('week', 52) : shiftOf('year', 1);
  const shift = against === 'previous' ? shiftOf(grain, 1) : year;
  const period = shiftBack(current, shift);
  const skipsLeapDay = grain === 'day' && against === 'last_year' && holdsLeapDay(period);
  return {
    current: { ...asked, period: current },
    previous: { ...asked, name: 'previous', period, shift, skipsLeapDay, overshoots: !asked.period?.end },
  };
}

/** 0001-01-01 and 9999-12-31 are ways of saying "no bound", and leave no room for arithmetic. */
function periodOf({ period }: MetricQuery): Period | null {
  const start = period?.start && period.start >= '1000' ? period.start : null;
  const end = period?.end && period.end < '9999' ? period.end : null;
  if (end && end <= (start ?? '1000'))
    decline('The period must end after it starts; its end is the day after its last.');
  return start || end ? { ...period, start, end } : null;
}

/** A fiscal period is split into fiscal quarters and years. */
function firstMonthOf(period: Period | null, grain: Grain | undefined, calendar: Calendar): number {
  if (!period?.start || (grain !== 'quarter' && grain !== 'year')) return 1;
  if (period.unit !== 'year' && period.unit !== grain) return 1;
  const startsAt = (month: number): boolean =>
    bucketOf(period.start ?? '', grain, calendar, month).start === period.start;
  return !startsAt(1) && startsAt(calendar.fiscalYearStart) ? calendar.fiscalYearStart : 1;
}

function holdsLeapDay({ start, end }: Period): boolean {
  if (!start || !end) return true;
  const leapDay = `${Math.ceil(Number.parseInt(start, 10) / 4) * 4}-02-29`;
  return start <= leapDay ? leapDay < end : `${Number.parseInt(leapDay, 10) + 4}-02-29` < end;
}
