import { z } from 'zod';
import { metricQuerySchema } from '../queries/metric-query.js';

const { period, timeColumn, filters, order, limit } = metricQuerySchema.shape;

/** Rows of one table. A field is one of its columns, a dimension, or `table.column` of a table that it points at. */
export const listQuerySchema = z.strictObject({
  table: z.string(),
  /** The fields to show. Left out, they are the table's `details`. */
  columns: z.array(z.string()).min(1).max(20).optional(),
  /** Keeps only the rows that this metric counts. */
  metric: z.string().optional(),
  period,
  timeColumn,
  filters,
  /** Left out, the newest rows come first. */
  order,
  limit,
  /** For a look-up by one name: adds the metrics that can be filtered by it. `period` then applies to these alone. */
  withMetrics: z.boolean().optional(),
});

export type ListQuery = z.infer<typeof listQuerySchema>;
