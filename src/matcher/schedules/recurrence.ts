import { Cron } from 'croner';
import { z } from 'zod';

/** The hour and the minute. */
const timeOfDaySchema = z.tuple([z.int(), z.int()]).readonly();

const runRuleSchema = z.discriminatedUnion('every', [
  z.object({ every: z.literal('hour') }),
  z.object({ every: z.enum(['day', 'weekday']), at: timeOfDaySchema }),
  /** 1 is Monday. */
  z.object({ every: z.literal('week'), days: z.array(z.int()).readonly(), at: timeOfDaySchema }),
  z.object({ every: z.literal('month'), day: z.union([z.int(), z.literal('last')]), at: timeOfDaySchema }),
]);

/** When something recurs. With no zone of its own, it follows the configured zone's clock. */
export const recurrenceSchema = z
  .union([runRuleSchema, z.object({ every: z.literal('several'), rules: z.array(runRuleSchema).readonly() })])
  .and(z.object({ timezone: z.string().optional() }));

export type RunRule = Readonly<z.infer<typeof runRuleSchema>>;
export type TimeOfDay = z.infer<typeof timeOfDaySchema>;
export type Recurrence = Readonly<z.infer<typeof recurrenceSchema>>;

export const defaultRunTime: TimeOfDay = [9, 0];

export function nextRunTime(recurrence: Recurrence, afterMs: number, configuredZone: string): number {
  const timezone = recurrence.timezone ?? configuredZone;
  const next = (rule: RunRule): Date =>
    new Cron(toCronExpression(rule), { timezone }).nextRun(new Date(afterMs)) as Date;
  return Math.min(...rulesOf(recurrence).map((rule) => next(rule).getTime()));
}

export function rulesOf(recurrence: Recurrence): readonly RunRule[] {
  return recurrence.every === 'several' ? recurrence.rules : [recurrence];
}

export interface UpcomingRuns {
  readonly timezone: string;
  readonly times: readonly number[];
}

/** Three runs are enough for a person to see whether the recurrence is the one that they meant. */
export function upcomingRuns(recurrence: Recurrence, afterMs: number, configuredZone: string): UpcomingRuns {
  const times: number[] = [];
  while (times.length < 3) times.push(nextRunTime(recurrence, times.at(-1) ?? afterMs, configuredZone));
  return { timezone: recurrence.timezone ?? configuredZone, times };
}

function toCronExpression(recurrence: RunRule): string {
  if (recurrence.every === 'hour') return '0 * * * *';
  const [hour, minute] = recurrence.at;
  const monthDay = recurrence.every === 'month' ? String(recurrence.day).replace('last', 'L') : '*';
  const weekDay = recurrence.every === 'week' ? recurrence.days.join() : recurrence.every === 'weekday' ? '1-5' : '*';
  return `${minute} ${hour} ${monthDay} * ${weekDay}`;
}
