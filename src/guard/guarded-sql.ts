import type { ColumnRef } from '../sql/schema.js';

declare const madeByGuard: unique symbol;

/** A statement validated and rewritten for one person. Only the guard creates one, and drivers accept nothing else. */
export interface GuardedSql {
  readonly [madeByGuard]: true;
  /** What the engine runs. Equal text means equal rows, so it keys caches and compares what two people would get. */
  readonly text: string;
  /** The statement as it was written, which is what a card shows. */
  readonly source: string;
  readonly tables: readonly string[];
  /** Tables in which the person's grants leave rows out. */
  readonly limitedTables: readonly string[];
  /** The visible columns that it might read. In doubt, this has too many rather than too few. */
  readonly columns: readonly ColumnRef[];
  /** Columns it reads that reach the person masked. */
  readonly masked: readonly ColumnRef[];
  /** Sensitive columns it reads unmasked. */
  readonly revealed: readonly ColumnRef[];
  /** Set when groups of fewer rows than this are left out of the result. */
  readonly minGroupSize?: number;
  /**
   * Set when the statement leaves this partition column unbounded. `text` then reads only the latest partitions, and a
   * driver runs it only as a sample.
   */
  readonly unbounded?: ColumnRef;
}

/**
 * Where a statement comes from: `defined` for metrics, examples and sampling, `free` for SQL that a model or a person
 * wrote. Grants with `modelSql: false` apply only to `defined` statements.
 */
export const sqlOrigins = ['defined', 'free'] as const;
export type SqlOrigin = (typeof sqlOrigins)[number];
