import type { Grain } from './period.js';

/** A date and time with no time zone. `ms` treats it as UTC, so the process's time zone has no effect. */
export interface WallClockTime {
  readonly ms: number;
  /** The precision of the text: `2026-03` is a month. */
  readonly written: Grain | 'clock';
}

export const dayMs = 86_400_000;
export const monthsPerGrain = { month: 1, quarter: 3, year: 12 } as const;

const separatedDatePattern =
  /^(\d{4})[-/年](\d\d?)月?(?:[-/]?(?<!\d)(\d\d?)日?(?:[ T](\d\d)(?::(\d\d)(?::(\d\d(?:\.\d+)?))?)?(?:Z|[+-][\d:]{2,5})?)?)?$/;
const compactDatePattern = /^(\d{4})年?(?:(\d\d)(\d\d)?)?$/;
const quarterPattern = /^(\d{4})[-年 ]?Q([1-4])$/i;

export function parseWallClockTime(cell: string | null | undefined): WallClockTime | undefined {
  if (!cell) return undefined;
  const quarter = quarterPattern.exec(cell);
  if (quarter)
    return { ms: monthIndexToMs(Number(quarter[1]) * 12 + (Number(quarter[2]) - 1) * 3), written: 'quarter' };

  const [, year, month, day, hour, minute, second] =
    separatedDatePattern.exec(cell) ?? compactDatePattern.exec(cell) ?? [];
  if (!year) return undefined;
  const midnight = monthIndexToMs(Number(year) * 12 + Number(month ?? 1) - 1) + (Number(day ?? 1) - 1) * dayMs;
  if (new Date(midnight).getUTCMonth() + 1 !== Number(month ?? 1)) return undefined;
  const clock = Math.round(((Number(hour ?? 0) * 60 + Number(minute ?? 0)) * 60 + Number(second ?? 0)) * 1000);
  return { ms: midnight + clock, written: clock ? 'clock' : day ? 'day' : month ? 'month' : 'year' };
}

/** Months since January of the year 0. */
export function toMonthIndex(ms: number): number {
  const date = new Date(ms);
  return date.getUTCFullYear() * 12 + date.getUTCMonth();
}

export function monthIndexToMs(number: number): number {
  // Date.UTC would read the years 0 to 99 as 1900 to 1999.
  return new Date(0).setUTCFullYear(0, number, 1);
}

/** How many buckets lie between two bucket starts. */
export function bucketsBetween(from: number, to: number, grain: Grain): number {
  if (grain === 'day' || grain === 'week') return (to - from) / dayMs / (grain === 'week' ? 7 : 1);
  return (toMonthIndex(to) - toMonthIndex(from)) / monthsPerGrain[grain];
}
