import { Cron } from 'croner';

/** When something recurs, on the configured zone's clock. */
export type Recurrence =
  | { readonly every: 'hour' }
  | { readonly every: 'day' | 'weekday'; readonly at: TimeOfDay }
  /** 1 is Monday. */
  | { readonly every: 'week'; readonly days: readonly number[]; readonly at: TimeOfDay }
  | { readonly every: 'month'; readonly day: number | 'last'; readonly at: TimeOfDay };

export type TimeOfDay = readonly [hour: number, minute: number];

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
