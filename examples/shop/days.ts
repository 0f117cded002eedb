const dayMs = 86_400_000;

/** Days are counted from 1970-01-01. */
export function dateToDayNumber(date: string): number {
  return Date.parse(date) / dayMs;
}

export function dayNumberToDate(day: number): string {
  return new Date(day * dayMs).toISOString().slice(0, 10);
}

/** The first day of the month that lies `months` after the month of `day`. */
export function monthStartDayNumber(day: number, months: number = 0): number {
  const date = new Date(day * dayMs);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + months) / dayMs;
}

export function formatTimeOfDay(second: number): string {
  const pad = (part: number): string => String(Math.floor(part)).padStart(2, '0');
  return `${pad(second / 3600)}:${pad((second / 60) % 60)}:${pad(second % 60)}`;
}
