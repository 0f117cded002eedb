import { Temporal } from 'temporal-polyfill';
import type { Calendar } from './period.js';

export function calendarAt(nowMs: number, settings: Omit<Calendar, 'today'>): Calendar {
  const { timezone, weekStart, fiscalYearStart } = settings;
  const now = Temporal.Instant.fromEpochMilliseconds(Math.floor(nowMs)).toZonedDateTimeISO(timezone);
  return { today: now.toPlainDate().toString(), timezone, weekStart, fiscalYearStart };
}
