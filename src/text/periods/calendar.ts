import { Temporal } from 'temporal-polyfill';
import type { CalendarConfig } from './calendar-config.js';
import type { Calendar } from './period.js';

export function calendarAt(nowMs: number, settings: CalendarConfig): Calendar {
  const { timezone, weekStart, fiscalYearStart } = settings;
  const now = Temporal.Instant.fromEpochMilliseconds(Math.floor(nowMs)).toZonedDateTimeISO(timezone);
  return { today: now.toPlainDate().toString(), timezone, weekStart, fiscalYearStart };
}

/** When a day begins in that zone, which is not always at midnight where clocks change. */
export function dayStartMs(day: string, timezone: string): number {
  return Temporal.PlainDate.from(day).toZonedDateTime(timezone).epochMilliseconds;
}
