import { z } from 'zod';
import { baselineSchema, grains, periodSchema } from '../text/periods/period.js';

/**
 * An exact value: digits as the engine holds them, `2026-03-01`, `2026-03-01 08:00:00`, `true` or `false`.
 * Only SQL NULL is null.
 */
export type Cell = string | null;

const resultColumnSchema = z.object({
  /** Not unique: a query may return two columns of one name. */
  name: z.string(),
  type: z.enum(['text', 'number', 'date', 'datetime', 'boolean']),
  /** This and the following fields are known for a metric query. Otherwise they are inferred from names and values. */
  names: z.array(z.string()).readonly().optional(),
  /** For a dimension: the semantic model's labels for stored values. Cards and exports show them; rows keep the values. */
  values: z.record(z.string(), z.array(z.string()).readonly()).optional(),
  role: z.enum(['time', 'dimension', 'measure']).optional(),
  /** For free SQL: what the column's source or the model says that it is. Its name and values settle the rest. */
  sourceRole: z.enum(['id', 'dimension', 'measure']).optional(),
  /** A list's rows were picked or sorted by it. */
  isReason: z.literal(true).optional(),
  /** What the engine's values were multiplied by to give these. */
  scale: z.number().optional(),
  /** For a dimension whose values have an order of their own, shown on a number line (hours) or by labels. */
  ordered: z.enum(['scale', 'labels']).optional(),
  /** For a time column, whose cells are each bucket's first day. */
  grain: z.enum(grains).optional(),
  /** A percent is stored as a fraction: 0.124 reads as 12.4%. */
  format: z.enum(['number', 'currency', 'percent']).optional(),
  unit: z.string().optional(),
  /** The direction that is good news, where the semantic model says. */
  better: z.enum(['higher', 'lower']).optional(),
  /** Whether rows add up to a meaningful total: true of sums, false of ratios and distinct counts. */
  additive: z.boolean().optional(),
  /** On a column of targets: what was asked of them, and how to judge a value by them. */
  goal: z
    .object({
      focus: z.enum(['attainment', 'gap', 'pace']).optional(),
      only: z.enum(['missed', 'met', 'behind', 'on_track']).optional(),
      lowerIsBetter: z.boolean(),
      /** Set while the period runs. Only complete days are gone. */
      days: z.object({ gone: z.int(), total: z.int() }).optional(),
      /** The measure adds up over those days, so it can be behind or ahead of them. */
      isPaced: z.boolean(),
    })
    .optional(),
  /** Set when the column is computed from the measure named `of`. */
  derived: z
    .object({
      kind: z.enum(['previous', 'change', 'change_rate', 'share', 'running', 'target', 'attainment', 'gap', 'pace']),
      of: z.string(),
      /** The earlier buckets of a series lie wholly before its period, so the two totals can be compared. */
      apart: z.literal(true).optional(),
      /** Which comparison it belongs to, and that one's days. Left out for a lone `previous` or `last_year`. */
      against: baselineSchema.optional(),
      period: periodSchema.optional(),
    })
    .optional(),
});

export type ResultColumn = Readonly<z.infer<typeof resultColumnSchema>>;
export type ValueType = ResultColumn['type'];

/** Checked in place, because `z.array` would copy every row. */
const rowsSchema = z.custom<readonly (readonly Cell[])[]>(
  (rows) =>
    Array.isArray(rows) &&
    rows.every((row) => Array.isArray(row) && row.every((cell) => cell === null || typeof cell === 'string')),
);

/** Columns in a fixed order, which get their own headline and chart. */
const resultLayoutSchema = z.discriminatedUnion('kind', [
  /** `funnel` has a row for each step. `funnels` has one for each group: its keys, its conversion, and each step's count. */
  z.object({ kind: z.enum(['funnel', 'funnels']) }),
  /** Any rates, then `counts` columns with the numbers behind them. */
  z.object({ kind: z.literal('rates'), counts: z.int() }),
  /** A cohort's keys, its size, and its rate after 1, 2, 3… units. `overall` has those rates for all rows together. */
  z.object({ kind: z.literal('cohorts'), unit: z.enum(grains), overall: z.array(z.string().nullable()).readonly() }),
]);

export type ResultLayout = z.infer<typeof resultLayoutSchema>;

export const resultSchema = z.object({
  columns: z.array(resultColumnSchema).readonly(),
  rows: rowsSchema,
  /** More rows existed than the cap allowed. */
  truncated: z.boolean(),
  /** Some very long cells were cut short. */
  cellsCut: z.boolean().optional(),
  /** A row excluded by a top N has the same value as the last row included. */
  tied: z.boolean().optional(),
  /** These are the smallest of the groups that have rows; a group with none would be smaller. */
  skipsEmpty: z.boolean().optional(),
  /**
   * `records` are rows of a table, which no figure sums up. `matches` are the groups that pass a condition on a figure.
   * `periods` are set against each other, so they have no total.
   */
  layout: z.enum(['records', 'matches', 'periods']).optional(),
  /** For a series with a comparison: the row of its whole period, where the other rows do not add up to that. */
  wholePeriod: z.array(z.string().nullable()).readonly().optional(),
  /** Set for funnels and retention. */
  sequence: resultLayoutSchema.optional(),
  /** For a list: how many rows pass its filters, whatever its limit. */
  totalRows: z.int().optional(),
});

export type Result = Readonly<z.infer<typeof resultSchema>>;
