import { Temporal } from 'temporal-polyfill';
import type { CalendarConfig } from './calendar-config.js';
import type { Calendar } from './period.js';

export function calendarAt(nowMs: number, settings: CalendarConfig): Calendar {
  const { timezone, weekStart, fiscalYearStart } = settings;
  return { today: toZonedDateTime(nowMs, timezone).toPlainDate().toString(), timezone, weekStart, fiscalYearStart };
}

/** When the current day began in that zone, which is not always at midnight where clocks change. */
export function dayStartMs(nowMs: number, timezone: string): number {
  return toZonedDateTime(nowMs, timezone).startOfDay().epochMilliseconds;
}

function toZonedDateTime(nowMs: number, timezone: string): Temporal.ZonedDateTime {
  return Temporal.Instant.fromEpochMilliseconds(Math.floor(nowMs)).toZonedDateTimeISO(timezone);
}
