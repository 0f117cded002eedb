// A day is `YYYY-MM-DD`. It has no zone, so arithmetic on it is done in UTC, where every day has 24 hours.

const dayMs = 86_400_000;

/** Out-of-range months and dates roll over, as with `Date.UTC`. */
export function dayOf(year: number, month: number, date: number): string {
  return new Date(new Date(0).setUTCFullYear(year, month - 1, date)).toISOString().slice(0, -14);
}

export function fieldsOf(day: string): { year: number; month: number; date: number } {
  return { year: Number(day.slice(0, -6)), month: Number(day.slice(-5, -3)), date: Number(day.slice(-2)) };
}

export function addDays(day: string, count: number): string {
  const { year, month, date } = fieldsOf(day);
  return dayOf(year, month, date + count);
}

/** A date that the other month lacks becomes its last: 31 March less a month is 28 February. */
export function addMonths(day: string, count: number): string {
  const { year, month, date } = fieldsOf(day);
  const same = dayOf(year, month + count, date);
  return fieldsOf(same).date === date ? same : dayOf(year, month + count + 1, 0);
}

export function daysBetween(from: string, to: string): number {
  return (Date.parse(to) - Date.parse(from)) / dayMs;
}

/** From the month of `from` to the month of `to`, whatever their dates. */
export function monthsBetween(from: string, to: string): number {
  const [a, b] = [fieldsOf(from), fieldsOf(to)];
  return (b.year - a.year) * 12 + b.month - a.month;
}

/** 1 is Monday and 7 is Sunday. */
export function weekdayOf(day: string): number {
  return new Date(day).getUTCDay() || 7;
}

export const monthNames = 'January February March April May June July August September October November December'.split(
  ' ',
);
