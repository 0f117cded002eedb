import type { Dimension } from '../semantic/model.js';
import type { ColumnRef } from '../sql/schema.js';

export interface StoredValues {
  readonly values: readonly string[];
  /** False when the bounded sample may have missed some. */
  readonly complete: boolean;
}

/** Stored text values, as one person may see them. Sensitive and masked columns have none. */
export interface ValueLookup {
  ofColumn(column: ColumnRef): Promise<StoredValues>;
  ofDimension(dimension: Dimension): Promise<StoredValues>;
}
