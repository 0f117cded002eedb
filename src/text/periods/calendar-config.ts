import { z } from 'zod';
import { schemaMessage } from '../../base/config-file/schema-issue.js';
import type { Calendar } from './period.js';

const weekdays = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];

export const timezoneSchema = z.string().refine(isTimezone, schemaMessage('timezone_invalid'));

export const weekStartSchema = z
  .preprocess(
    (day) => (typeof day === 'string' ? weekdays.indexOf(day.toLowerCase()) + 1 : day),
    z.int().min(1, schemaMessage('weekday_invalid')).max(7),
  )
  .default(1);

export const fiscalYearStartSchema = z
  .int({ error: schemaMessage('month_invalid') })
  .min(1)
  .max(12)
  .default(1);

export type CalendarConfig = Omit<Calendar, 'today'>;

function isTimezone(timeZone: string): boolean {
  try {
    return Boolean(Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}
