import type { Grain } from '../text/periods/period.js';

export type ValueType = 'text' | 'number' | 'date' | 'datetime' | 'boolean';

/**
 * An exact value: digits as the engine holds them, `2026-03-01`, `2026-03-01 08:00:00`, `true` or `false`.
 * Only SQL NULL is null.
 */
export type Cell = string | null;

export interface ResultColumn {
  /** Not unique: a query may return two columns of one name. */
  readonly name: string;
  readonly type: ValueType;
  /** This and the following fields are known for a metric query. Otherwise they are inferred from names and values. */
  readonly names?: readonly string[];
  /** For a dimension: the semantic model's labels for stored values. Cards show them; rows and exports do not. */
  readonly values?: Readonly<Record<string, readonly string[]>>;
  readonly role?: 'time' | 'dimension' | 'measure';
  /** For a time column, whose cells are each bucket's first day. */
  readonly grain?: Grain;
  /** A percent is stored as a fraction: 0.124 reads as 12.4%. */
  readonly format?: 'number' | 'currency' | 'percent';
  readonly unit?: string;
  /** Whether rows add up to a meaningful total: true of sums, false of ratios and distinct counts. */
  readonly additive?: boolean;
  /** Set when the column is computed from the measure named `of`. */
  readonly derived?: {
    readonly kind: 'previous' | 'change' | 'change_rate' | 'share' | 'running';
    readonly of: string;
    /** The earlier buckets of a series lie wholly before its period, so the two totals can be compared. */
    readonly apart?: true;
  };
}

export interface Result {
  readonly columns: readonly ResultColumn[];
  readonly rows: readonly (readonly Cell[])[];
  /** More rows existed than the cap allowed. */
  readonly truncated: boolean;
  /** Some very long cells were cut short. */
  readonly cellsCut?: boolean;
  /** A row excluded by a top N has the same value as the last row included. */
  readonly tied?: boolean;
  /** These are the smallest of the groups that have rows; a group with none would be smaller. */
  readonly skipsEmpty?: boolean;
}
