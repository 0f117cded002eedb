import { z } from 'zod';
import type { Result } from '../../sql/result.js';

/** What a column's values showed. Figures are rounded, so that a profile stays the same while a table grows. */
export const columnProfileSchema = z.object({
  name: z.string(),
  /** Its different values, the commonest first. Empty for free text, personal data, and numbers that are no codes. */
  values: z.array(z.string()).readonly(),
  /** `values` are those of every row. */
  complete: z.boolean(),
  hasNulls: z.boolean(),
  /** It is NULL in every row that was read. */
  isEmpty: z.boolean(),
  /** Stored values that stand for "none", such as `N/A` or `9999-12-31`. */
  nullMarkers: z.array(z.string()).readonly(),
  /** No value repeats in the rows that were read. */
  unique: z.boolean(),
  /** Set where text or a number holds something else. A storage is as in the semantic model. */
  holds: z.enum(['time', 'yyyymmdd', 'yyyymm', 'month', 'epoch', 'epoch_ms', 'number']).optional(),
  /** For text that follows a few patterns, such as dates or amounts with a unit: an example of each. */
  spellings: z.array(z.string()).readonly(),
  /** The lowest and highest number, or the first and last month. Set only if every row was read. */
  range: z.tuple([z.string(), z.string()]).readonly().optional(),
});

export const columnsProfileSchema = z.object({
  /** At least this many, unless `allRows`. */
  rows: z.int(),
  allRows: z.boolean(),
  columns: z.array(columnProfileSchema).readonly(),
});

/** What a sample of the rows of a join's first table showed. */
export const joinProfileSchema = z.object({
  /** How many of them have a key, and how many of those find a row. */
  rows: z.int(),
  matched: z.int(),
  /** Several of them have the same key. */
  isManyToOne: z.boolean(),
  /** Some of them find several rows. */
  fansOut: z.boolean(),
});

export type ColumnProfile = Readonly<z.infer<typeof columnProfileSchema>>;
export type ColumnsProfile = Readonly<z.infer<typeof columnsProfileSchema>>;
export type JoinProfile = Readonly<z.infer<typeof joinProfileSchema>>;

/** A table as one reader's rows show it. It has no sensitive or masked column. */
export interface TableProfile extends ColumnsProfile {
  readonly table: string;
}

/** A statement with row and time limits, and what is kept of its result. */
export interface ProfileProbe<Facts> {
  readonly sql: string;
  readonly maxRows: number;
  /** The latest partitions of a partitioned table are enough. Without this, a statement on one is refused. */
  readonly sample?: boolean;
  /** Its facts hold no stored value, so they are kept as long for a person with row rules as for anyone. */
  readonly onlyCounts?: boolean;
  readonly schema: z.ZodType<Facts>;
  extract(result: Result): Facts;
}

/** The facts are undefined if the statement failed, was refused, or has not run yet. */
export type ProbeRunner = <Facts>(probe: ProfileProbe<Facts>) => Promise<Facts | undefined>;

/** The most that profiling a table reads. */
export const profileLimits = {
  columns: 100,
  firstRows: 1000,
  /** Counts, ranges and value lists stop after this many rows. */
  rows: 100_000,
  /** Statements that list values. */
  listings: 4,
  joinRows: 10_000,
  statementMs: 3000,
} as const;
