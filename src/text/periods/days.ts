import { dayMs } from './wall-clock-time.js';

// A day is `YYYY-MM-DD`. It has no zone, so arithmetic on it is done in UTC, where every day has 24 hours.

/** Out-of-range months and dates roll over, as with `Date.UTC`. */
export function toIsoDay(year: number, month: number, date: number): string {
  return new Date(new Date(0).setUTCFullYear(year, month - 1, date)).toISOString().slice(0, -14);
}

export function parseIsoDay(day: string): { year: number; month: number; date: number } {
  return { year: Number(day.slice(0, -6)), month: Number(day.slice(-5, -3)), date: Number(day.slice(-2)) };
}

export function addDays(day: string, count: number): string {
  const { year, month, date } = parseIsoDay(day);
  return toIsoDay(year, month, date + count);
}

/** Uses the month's last day if the date does not exist: 31 March minus one month is 28 February. */
export function addMonths(day: string, count: number): string {
  const { year, month, date } = parseIsoDay(day);
  const same = toIsoDay(year, month + count, date);
  return parseIsoDay(same).date === date ? same : toIsoDay(year, month + count + 1, 0);
}

export function daysBetween(from: string, to: string): number {
  return (Date.parse(to) - Date.parse(from)) / dayMs;
}

/** From the month of `from` to the month of `to`, whatever their dates. */
export function monthsBetween(from: string, to: string): number {
  const [a, b] = [parseIsoDay(from), parseIsoDay(to)];
  return (b.year - a.year) * 12 + b.month - a.month;
}

/** 1 is Monday and 7 is Sunday. */
export function isoWeekday(day: string): number {
  return new Date(day).getUTCDay() || 7;
}

export const monthNames = 'January February March April May June July August September October November December'.split(
  ' ',
);
