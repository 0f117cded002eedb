import type { Dimension } from '../semantic/model.js';
import type { ColumnRef } from '../sql/schema.js';

export interface StoredValues {
  readonly values: readonly string[];
  /** False when the bounded read may have missed some. */
  readonly complete: boolean;
}

export type ValueField = Dimension | ColumnRef;

/** Samples of stored text values, as one person may see them. Sensitive and masked columns have none. */
export interface ValueLookup {
  ofColumn(column: ColumnRef): Promise<StoredValues>;
  ofDimension(dimension: Dimension): Promise<StoredValues>;
}

export interface ValueSearchOptions {
  readonly signal?: AbortSignal;
  /** Do not take the answer of an earlier search. */
  readonly fresh?: boolean;
}

/** Searches all of one person's rows, which a sample does not. */
export interface ValueSearch {
  /** The stored spellings of the values. Undefined if the field is masked or holds no text. */
  findSpellings(
    field: ValueField,
    values: readonly string[],
    options?: ValueSearchOptions,
  ): Promise<StoredValues | undefined>;
  /** Values that contain one of the phrases, those with a longer phrase first. A sensitive field has none. */
  findContaining(field: ValueField, phrases: readonly string[], options?: ValueSearchOptions): Promise<StoredValues>;
}

export interface ValueSource extends ValueLookup, ValueSearch {}
