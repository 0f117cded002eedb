import type { TimestampedResult } from '../../datasources/result-cache.js';

/** A turn's rows, under the digest of the guarded SQL that made them. */
export interface StoredResult extends TimestampedResult {
  readonly key: string;
}
