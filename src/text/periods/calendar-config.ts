import { z } from 'zod';
import type { Calendar } from './period.js';

const weekdays = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];

export const timezoneSchema = z.string().refine(isTimezone, 'Give an IANA time zone, such as Asia/Shanghai.');

export const weekStartSchema = z
  .preprocess(
    (day) => (typeof day === 'string' ? weekdays.indexOf(day.toLowerCase()) + 1 : day),
    z.int().min(1, 'Give a weekday, such as monday.').max(7),
  )
  .default(1);

export const fiscalYearStartSchema = z.int({ error: 'Give the number of a month, 1 to 12.' }).min(1).max(12).default(1);

export type CalendarConfig = Omit<Calendar, 'today'>;

function isTimezone(timeZone: string): boolean {
  try {
    return Boolean(Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}
