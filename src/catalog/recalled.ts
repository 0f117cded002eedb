import type { Table } from '../datasources/schema.js';
import type { Dimension, Example, Join, Metric, Term } from '../semantic/model.js';
import type { ColumnValues } from './sampler.js';

/** A table as the reader sees it, less any columns that there was no room for. */
export interface RecalledTable extends Table {
  readonly omittedColumns?: number;
}

/** What a model can be told about the data. All of it is within one reader's view. */
export interface Briefing {
  readonly tables: readonly RecalledTable[];
  readonly joins: readonly Join[];
  /** A few values of low-cardinality columns, the commonest first. `complete` when these are all of them. */
  readonly samples: readonly ColumnValues[];
  readonly metrics: readonly Metric[];
  readonly dimensions: readonly Dimension[];
  readonly terms: readonly Term[];
  readonly examples: readonly Example[];
}

/** A value, as it is stored, that the question seems to name. It has a column, a dimension or both. */
export interface MentionedValue {
  readonly value: string;
  readonly table: string;
  readonly column?: string;
  readonly dimension?: string;
}

/** Its own lists are everything that was recalled, tables best first. `stable` and `varying` share them out. */
export interface Recalled extends Briefing {
  /** Whether `tables` are all that the reader has, each with all its columns. */
  readonly whole: boolean;
  readonly mentioned: readonly MentionedValue[];
  /** The same, in the same order, for every question of this reader: fit for a prompt's prefix. */
  readonly stable: Briefing;
  /** The rest, which this question called up. */
  readonly varying: Briefing;
}

export interface RecallOptions {
  /** Tables to show whatever they score, such as those of the last query or one that the model asked for. */
  readonly keepTables?: readonly string[];
  /** The most tables to recall from a schema too large to show whole. The default is 15. */
  readonly limit?: number;
  /** False keeps every stored value out of the result. */
  readonly values?: boolean;
}
