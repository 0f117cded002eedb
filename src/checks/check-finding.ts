import { z } from 'zod';
import { grains, periodSchema } from '../text/periods/period.js';

/** What a check found, as plain data. Columns are written `table.column`; a `field` is a column or a dimension. */
const findingDetailSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('inflated'),
    /** As written: `sum(o.amount)`. */
    aggregate: z.string(),
    /** The table whose rows are repeated, and the one that repeats them. */
    table: z.string(),
    by: z.string(),
  }),
  z.object({ kind: z.literal('unknown_value'), field: z.string(), value: z.string(), near: z.string().optional() }),
  z.object({ kind: z.literal('period_missing'), period: periodSchema }),
  z.object({ kind: z.literal('period_differs'), period: periodSchema, applied: periodSchema }),
  z.object({ kind: z.literal('last_day_lost'), column: z.string(), day: z.string() }),
  z.object({ kind: z.literal('rows_cut'), table: z.string(), span: z.enum(grains) }),
  /** `column` is the result's. */
  z.object({ kind: z.literal('time_all_null'), column: z.string() }),
  /** Only stored answers hold it. */
  z.object({ kind: z.literal('period_added'), column: z.string() }),
  z.object({ kind: z.literal('integer_division'), expression: z.string() }),
  /** Only stored answers hold it. `lastDay` is the last day that has data. */
  z.object({ kind: z.literal('data_ends'), lastDay: z.string() }),
  /** `filter` is the condition in SQL, or for a metric query its dimension or metric. */
  z.object({
    kind: z.literal('emptied_by_filter'),
    filter: z.string(),
    names: z.array(z.string()).readonly().optional(),
  }),
  z.object({ kind: z.literal('emptied_by_period') }),
]);

export const checkFindingSchema = findingDetailSchema.and(
  z.object({
    /** False if it is only a suspicion: the SQL may be exactly what was asked for. */
    certain: z.boolean(),
    /** What a model should change, in English. It may quote a stored value. */
    repair: z.string(),
  }),
);

export type CheckFinding = Readonly<z.infer<typeof checkFindingSchema>>;
