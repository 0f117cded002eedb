import { z } from 'zod';
import { recurrenceSchema } from './recurrence.js';

const alertThresholdSchema = z.object({
  side: z.enum(['below', 'above']),
  /** Whether a value equal to the threshold triggers the alert. */
  inclusive: z.boolean(),
  value: z.number(),
});

/**
 * What someone asked to have repeated. With a threshold it is an alert, which sends a message only when the threshold
 * is crossed.
 */
export const scheduleRequestSchema = z.object({
  recurrence: recurrenceSchema,
  threshold: alertThresholdSchema.optional(),
  /** An alert with no threshold: it sends a message when a day is unusual. */
  watch: z.literal(true).optional(),
});

export type AlertThreshold = Readonly<z.infer<typeof alertThresholdSchema>>;
export type ScheduleRequest = Readonly<z.infer<typeof scheduleRequestSchema>>;

export function isAlert({ threshold, watch }: Pick<ScheduleRequest, 'threshold' | 'watch'>): boolean {
  return Boolean(threshold ?? watch);
}
