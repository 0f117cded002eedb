import { z } from 'zod';
import { grains } from '../text/periods/period.js';
import { targetRequestSchema } from './target-query.js';

const scalar = z.union([z.string(), z.number(), z.boolean()]);
const day = z.iso.date().nullable().default(null);

const filter = z.strictObject({
  /** A dimension, or a metric to keep only the groups whose value passes. */
  field: z.string(),
  op: z.enum(['in', 'not_in', '>', '>=', '<', '<=', 'between']),
  values: z.array(scalar).min(1).max(200),
});

/** A question in the semantic model's own words. Both the direct matcher and the model produce these. */
export const metricQuerySchema = z.strictObject({
  metrics: z.array(z.string()).min(1).max(12),
  /** Dimensions to group by. */
  by: z.array(z.string()).max(6).optional(),
  grain: z.enum(grains).optional(),
  /** Where the time column stands among the groupings; left out, it comes first. */
  grainAt: z.int().min(0).optional(),
  period: z.strictObject({ start: day, end: day, unit: z.enum([...grains, 'half']).optional() }).optional(),
  filters: z.array(filter).max(20).optional(),
  /** `by` is a metric, a dimension or `time`. */
  order: z.strictObject({ by: z.string(), direction: z.enum(['asc', 'desc']) }).optional(),
  limit: z.int().positive().optional(),
  /** Dimensions (or `time`) within each of which `limit` applies. */
  limitPer: z.array(z.string()).optional(),
  /** Sets the metrics against their targets. See `targetRequestSchema` for filters and orders on the attainment. */
  target: targetRequestSchema.optional(),
  share: z.boolean().optional(),
  running: z.boolean().optional(),
  compare: z.enum(['previous', 'last_year']).optional(),
});

export type MetricQuery = z.infer<typeof metricQuerySchema>;
export type MetricFilter = z.infer<typeof filter>;
