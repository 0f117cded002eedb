import { z } from 'zod';
import { grains } from '../../text/periods/period.js';
import { targetRequestSchema } from './target-query.js';

const scalar = z.union([z.string(), z.number(), z.boolean()]);
const day = z.iso.date().nullable().default(null);

const period = z.strictObject({
  start: day,
  end: day,
  unit: z.enum([...grains, 'half']).optional(),
  /** Set by the period grammar on one of the company's own periods, such as 双11. */
  name: z.string().optional(),
});

/**
 * Fields that every metric with a time column has, in `by`, `filters` and `order`, unless the model uses the name.
 * `hour` is 0 to 23, `weekday` is 1 for Monday to 7 for Sunday, and `weekend` is 1 on Saturday and Sunday or else 0.
 * All are read in the agent's time zone.
 */
export const timeParts = ['hour', 'weekday', 'weekend'] as const;
export type TimePart = (typeof timeParts)[number];

const filter = z.strictObject({
  /**
   * A dimension, a time part, a column (`orders.amount`, with values as shown), or a metric to keep
   * only the groups whose value passes.
   */
  field: z.string(),
  /**
   * `between` includes both ends. `contains` passes text that holds any of the values, in any case. `empty` passes NULL
   * and blank text, and takes no values. `me` passes the rows of whoever runs the query, on a dimension that has
   * `person`, and takes no values.
   */
  op: z.enum(['in', 'not_in', '>', '>=', '<', '<=', 'between', 'contains', 'not_contains', 'empty', 'not_empty', 'me']),
  values: z.array(scalar).max(200).default([]),
  /** With `share` and no groups: only this filter makes the part, and the others apply to the whole too. */
  ofWhich: z.boolean().optional(),
});

/** With neither `edges` nor `step`, the edges are 0, 1, 2, 5, 10, 20, 50 and so on. A band includes its lower edge. */
const bands = z.strictObject({
  /** One of `by`: a dimension that is a number, or such a column under a table's `columns` (`orders.amount`). */
  field: z.string(),
  /** `[100, 500]` gives "< 100", "100–500" and "≥ 500". */
  edges: z.array(z.number()).min(1).max(30).optional(),
  /** Bands of equal width, counted from 0. */
  step: z.number().positive().optional(),
});

/**
 * `year_start` is "since the start of the year" (较年初): a balance as last year closed, and any other metric over as
 * long a period at the year's start. A period is any other one, as in "Q3 vs Q1"; it need not be earlier or as long.
 */
export const comparisonSchema = z.union([z.enum(['previous', 'last_year', 'year_start']), period]);

/** A question in the semantic model's own words. Both the direct matcher and the model produce these. */
export const metricQuerySchema = z.strictObject({
  /** Names, or metrics that are written out: `revenue per store`, `refunds / revenue`, `max(orders.amount)`. */
  metrics: z.array(z.string()).min(1).max(12),
  /** Dimensions, time parts, and number columns that have `bands`, to group by. */
  by: z.array(z.string()).max(6).optional(),
  bands: bands.optional(),
  grain: z.enum(grains).optional(),
  /** Where the time column stands among the groupings; left out, it comes first. */
  grainAt: z.int().min(0).optional(),
  period: period.optional(),
  /** Another date column to count by, in place of the metrics' own: `orders.shipped_at`. */
  timeColumn: z.string().optional(),
  filters: z.array(filter).max(20).optional(),
  /** `by` is a metric, a dimension or `time`. */
  order: z.strictObject({ by: z.string(), direction: z.enum(['asc', 'desc']) }).optional(),
  limit: z.int().positive().optional(),
  /** Dimensions (or `time`) within each of which `limit` applies. */
  limitPer: z.array(z.string()).optional(),
  /** Sets the metrics against their targets. See `targetRequestSchema` for filters and orders on the attainment. */
  target: targetRequestSchema.optional(),
  /** Shows each metric as its average for a day (日均). A rate beside them stays as it is. */
  perDay: z.boolean().optional(),
  /**
   * Metrics on another table. Only rows that have none of their rows count: `customers` without `orders` is those who
   * did not order. `period` then applies to these metrics, and not to the customers' own date.
   */
  without: z.array(z.string()).min(1).max(4).optional(),
  /** Like `without`, but at any time, and `period` keeps its usual meaning: those who joined in May and never ordered. */
  never: z.array(z.string()).min(1).max(4).optional(),
  share: z.boolean().optional(),
  running: z.boolean().optional(),
  /** What `period` is compared with. 同比环比 is `['last_year', 'previous']`. Read it with `comparisonsOf`. */
  compare: z.union([comparisonSchema, z.array(comparisonSchema).min(1).max(4)]).optional(),
});

export type MetricQuery = z.infer<typeof metricQuerySchema>;
export type MetricFilter = z.infer<typeof filter>;
export type MetricBands = z.infer<typeof bands>;
export type MetricComparison = z.infer<typeof comparisonSchema>;

export function comparisonsOf({ compare }: Pick<MetricQuery, 'compare'>): MetricComparison[] {
  return [compare ?? []].flat();
}

/** The operators that keep what another leaves out. Across a to-many join, they keep a row if no related row passes that one. */
export const negatedOperators: Readonly<Partial<Record<MetricFilter['op'], MetricFilter['op']>>> = {
  not_in: 'in',
  not_contains: 'contains',
  empty: 'not_empty',
};

/** Whether it compares with a bound, and does not list or search for values. */
export function isRangeOperator(op: MetricFilter['op']): boolean {
  return /^[<>]|between/.test(op);
}

/** Whether a filter tests a day. Unlike a period, that day cannot move. */
export function filtersByDay({ filters = [] }: Pick<MetricQuery, 'filters'>): boolean {
  return filters.some(({ values }) => values.some((value) => /^\d{4}-\d\d-\d\d/.test(String(value))));
}

/** Whether its metrics mean something other than their definitions do. The built-in analyses take a metric as defined. */
export function changesMetrics({ perDay, without, never }: MetricQuery): boolean {
  return Boolean(perDay || without || never);
}
