import type { Dimension, GlossaryTerm, Metric, ModelExample } from '../../semantic/model.js';
import type { Table } from '../../sql/schema.js';
import type { ProfiledJoin } from '../profile/profiler.js';
import type { TableProfile } from '../profile/table-profile.js';

/** A table as the reader sees it, without the columns that did not fit in the prompt. */
export interface RecalledTable extends Table {
  readonly omittedColumns?: number;
}

/** What a model can be told about the data. All of it is within one reader's view. */
export interface DataBriefing {
  readonly tables: readonly RecalledTable[];
  readonly joins: readonly ProfiledJoin[];
  readonly profiles: readonly TableProfile[];
  readonly metrics: readonly Metric[];
  readonly dimensions: readonly Dimension[];
  readonly terms: readonly GlossaryTerm[];
  readonly examples: readonly ModelExample[];
}

/** A value, as it is stored, that the question seems to name. It has a column, a dimension or both. */
export interface MentionedValue {
  readonly value: string;
  readonly table: string;
  readonly column?: string;
  readonly dimension?: string;
}

/**
 * The top-level lists hold everything that was recalled, best tables first. `stable` and `varying` split the same items
 * into two parts.
 */
export interface RecallResult extends DataBriefing {
  /** Whether it has every table, column, metric and dimension that the reader has. */
  readonly whole: boolean;
  readonly mentioned: readonly MentionedValue[];
  /** Identical for every question of this reader, so it can go in the cached prompt prefix. */
  readonly stable: DataBriefing;
  /** The items that depend on the question. */
  readonly varying: DataBriefing;
}

export interface RecallOptions {
  /** Tables to show whatever they score, such as those of the last query or one that the model asked for. */
  readonly keepTables?: readonly string[];
  /** The most tables to recall from a schema too large to show whole. The default is 15. */
  readonly limit?: number;
  /** Values that a search has found for the question's words. */
  readonly named?: readonly MentionedValue[];
  /** The length of the model's context, which the prompt's budget follows. */
  readonly contextTokens?: number;
  /** False keeps every stored value out of the result. */
  readonly values?: boolean;
}
