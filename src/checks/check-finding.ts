import type { Period } from '../text/periods/period.js';

/** What a check found, as plain data. Columns are written `table.column`; a `field` is a column or a dimension. */
type CheckFindingDetail =
  | {
      readonly kind: 'inflated';
      /** As written: `sum(o.amount)`. */
      readonly aggregate: string;
      /** The table whose rows are repeated, and the one that repeats them. */
      readonly table: string;
      readonly by: string;
    }
  | { readonly kind: 'unknown_value'; readonly field: string; readonly value: string; readonly near?: string }
  | { readonly kind: 'period_missing'; readonly period: Period }
  | { readonly kind: 'period_differs'; readonly period: Period; readonly applied: Period }
  | { readonly kind: 'last_day_lost'; readonly column: string; readonly day: string }
  | { readonly kind: 'period_added'; readonly column: string }
  | { readonly kind: 'integer_division'; readonly expression: string }
  /** `lastDay` is the last day that has data. */
  | { readonly kind: 'data_ends'; readonly lastDay: string }
  /** `filter` is the condition in SQL, or for a metric query its dimension or metric. */
  | { readonly kind: 'emptied_by_filter'; readonly filter: string; readonly names?: readonly string[] }
  | { readonly kind: 'emptied_by_period' };

export type CheckFinding = CheckFindingDetail & {
  /** False if it is only a suspicion: the SQL may be exactly what was asked for. */
  readonly certain: boolean;
  /** What a model should change, in English. It may quote a stored value. */
  readonly repair: string;
};
