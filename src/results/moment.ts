import type { Grain } from '../time/period.js';
import type { Cell } from './result.js';

/** A wall-clock reading. `ms` counts it as if it were UTC, so the process's time zone never enters. */
export interface Moment {
  readonly ms: number;
  /** How finely it was written: `2026-03` is a month. */
  readonly written: Grain | 'clock';
}

export const dayMs = 86_400_000;
export const monthsIn = { month: 1, quarter: 3, year: 12 } as const;

const dated =
  /^(\d{4})[-/年](\d\d?)月?(?:[-/]?(?<!\d)(\d\d?)日?(?:[ T](\d\d)(?::(\d\d)(?::(\d\d(?:\.\d+)?))?)?(?:Z|[+-][\d:]{2,5})?)?)?$/;
const packed = /^(\d{4})年?(?:(\d\d)(\d\d)?)?$/;
const quartered = /^(\d{4})[-年 ]?Q([1-4])$/i;

export function momentOf(cell: Cell | undefined): Moment | undefined {
  if (!cell) return undefined;
  const quarter = quartered.exec(cell);
  if (quarter) return { ms: monthStart(Number(quarter[1]) * 12 + (Number(quarter[2]) - 1) * 3), written: 'quarter' };

  const [, year, month, day, hour, minute, second] = dated.exec(cell) ?? packed.exec(cell) ?? [];
  if (!year) return undefined;
  const midnight = monthStart(Number(year) * 12 + Number(month ?? 1) - 1) + (Number(day ?? 1) - 1) * dayMs;
  if (new Date(midnight).getUTCMonth() + 1 !== Number(month ?? 1)) return undefined;
  const clock = Math.round(((Number(hour ?? 0) * 60 + Number(minute ?? 0)) * 60 + Number(second ?? 0)) * 1000);
  return { ms: midnight + clock, written: clock ? 'clock' : day ? 'day' : month ? 'month' : 'year' };
}

/** Months since January of the year 0. */
export function monthNumber(ms: number): number {
  const date = new Date(ms);
  return date.getUTCFullYear() * 12 + date.getUTCMonth();
}

export function monthStart(number: number): number {
  // Date.UTC would read the years 0 to 99 as 1900 to 1999.
  return new Date(0).setUTCFullYear(0, number, 1);
}

/** How many buckets lie between two bucket starts. */
export function bucketsBetween(from: number, to: number, grain: Grain): number {
  if (grain === 'day' || grain === 'week') return (to - from) / dayMs / (grain === 'week' ? 7 : 1);
  return (monthNumber(to) - monthNumber(from)) / monthsIn[grain];
}
