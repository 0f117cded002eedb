import { z } from 'zod';
import { grains } from '../../text/periods/period.js';
import { metricQuerySchema } from '../queries/metric-query.js';

const { by, grain, period, filters, limit } = metricQuerySchema.shape;

/** The period is that of the first step. A group or a filter applies at the first step that has it. `order` and `limit` rank groups by the rate. */
const scope = { by, grain, period, filters, order: z.enum(['asc', 'desc']).optional(), limit };

export const funnelQuerySchema = z.strictObject({
  funnel: z.string(),
  /** The first and the last step to show. Those at `from` have still passed the steps before it. */
  from: z.string().optional(),
  to: z.string().optional(),
  /** Shows the conversion between those two steps, and not each step. */
  rate: z.boolean().optional(),
  ...scope,
});

/** `first`: only a person's first start ever counts. `active`: they count in each bucket in which they start. */
const cohortRules = ['first', 'active'] as const;

export const retentionQuerySchema = z.strictObject({
  retention: z.string(),
  unit: z.enum(grains),
  /** How many units after the start. Left out, the result is a cohort table. */
  after: z.array(z.int().min(1).max(366)).min(1).max(12).optional(),
  /** In place of the definition's own rule. */
  cohort: z.enum(cohortRules).optional(),
  ...scope,
});

/** Those who started on `from` or later: the newest of a funnel may still convert, and of a cohort are left out. */
export const sequenceNoteSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('funnel_open'), from: z.string() }),
  z.object({
    kind: z.literal('known_from_step'),
    names: z.array(z.string()).readonly(),
    step: z.array(z.string()).readonly(),
    isFilter: z.boolean(),
  }),
  z.object({ kind: z.literal('cohorts_too_new'), from: z.string().optional() }),
]);

export type FunnelQuery = z.infer<typeof funnelQuerySchema>;
export type RetentionQuery = z.infer<typeof retentionQuerySchema>;
export type SequenceScope = Pick<FunnelQuery, keyof typeof scope>;
export type SequenceNote = z.infer<typeof sequenceNoteSchema>;
