import { Cron } from 'croner';
import { z } from 'zod';

/** The hour and the minute. */
const timeOfDaySchema = z.tuple([z.int(), z.int()]).readonly();

/** When something recurs, on the configured zone's clock. */
export const recurrenceSchema = z.discriminatedUnion('every', [
  z.object({ every: z.literal('hour') }),
  z.object({ every: z.enum(['day', 'weekday']), at: timeOfDaySchema }),
  /** 1 is Monday. */
  z.object({ every: z.literal('week'), days: z.array(z.int()).readonly(), at: timeOfDaySchema }),
  z.object({ every: z.literal('month'), day: z.union([z.int(), z.literal('last')]), at: timeOfDaySchema }),
]);

export type TimeOfDay = z.infer<typeof timeOfDaySchema>;
export type Recurrence = Readonly<z.infer<typeof recurrenceSchema>>;

export const defaultRunTime: TimeOfDay = [9, 0];

export function nextRunTime(recurrence: Recurrence, afterMs: number, timezone: string): number {
  return (new Cron(toCronExpression(recurrence), { timezone }).nextRun(new Date(afterMs)) as Date).getTime();
}

function toCronExpression(recurrence: Recurrence): string {
  if (recurrence.every === 'hour') return '0 * * * *';
  const [hour, minute] = recurrence.at;
  const monthDay = recurrence.every === 'month' ? String(recurrence.day).replace('last', 'L') : '*';
  const weekDay = recurrence.every === 'week' ? recurrence.days.join() : recurrence.every === 'weekday' ? '1-5' : '*';
  return `${minute} ${hour} ${monthDay} * ${weekDay}`;
}
