import { Cron } from 'croner';

/** When something recurs, on the configured zone's clock. */
export type Recurrence =
  | { readonly every: 'hour' }
  | { readonly every: 'day' | 'weekday'; readonly at: Clock }
  /** 1 is Monday. */
  | { readonly every: 'week'; readonly days: readonly number[]; readonly at: Clock }
  | { readonly every: 'month'; readonly day: number | 'last'; readonly at: Clock };

export type Clock = readonly [hour: number, minute: number];

export const morning: Clock = [9, 0];

export function nextRun(recurrence: Recurrence, afterMs: number, timezone: string): number {
  return (new Cron(cronOf(recurrence), { timezone }).nextRun(new Date(afterMs)) as Date).getTime();
}

function cronOf(recurrence: Recurrence): string {
  if (recurrence.every === 'hour') return '0 * * * *';
  const [hour, minute] = recurrence.at;
  const monthDay = recurrence.every === 'month' ? String(recurrence.day).replace('last', 'L') : '*';
  const weekDay = recurrence.every === 'week' ? recurrence.days.join() : recurrence.every === 'weekday' ? '1-5' : '*';
  return `${minute} ${hour} ${monthDay} * ${weekDay}`;
}
