import type { GuardedSql } from '../guard/guarded-sql.js';
import type { Dialect } from '../sql/dialect.js';
import type { Result } from '../sql/result.js';
import type { Schema } from '../sql/schema.js';
import type { FileReadings } from './file/readings.js';

export interface DriverSettings {
  /** A file path in it is already absolute. */
  readonly url: string;
  readonly timeoutMs: number;
  readonly maxRows: number;
  /** IANA name: the zone of the datasource's zoneless timestamps, and the one that zoned ones are shown in. */
  readonly timezone: string;
  /** How many statements may run at once; the rest wait their turn. */
  readonly concurrency: number;
}

export interface QueryOptions {
  /** Aborting ends the statement in the engine and rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  readonly maxRows?: number;
  readonly timeoutMs?: number;
  /**
   * Some rows are enough. A partitioned table that the statement does not bound is then read in its latest partitions,
   * and the result counts as truncated. Otherwise such a statement is refused.
   */
  readonly sample?: boolean;
  /** Nobody waits for this statement alone. An engine that has priorities lets others go first. */
  readonly lowPriority?: boolean;
  /** For a `file:` datasource, how to read what its files leave open. */
  readonly readings?: FileReadings;
}

/** The estimate of a statement whose cost the engine does not tell. It is above every limit. */
export const unknownRowCount = Number.MAX_SAFE_INTEGER;

/** The server's own timer, or a request to cancel. */
export type StoppingMethod = 'timer' | 'cancel';
/** `finished`: the statement was too quick to tell. */
export type StoppingOutcome = 'stopped' | 'finished' | 'ran_on';

/** Connects on first use and again after a lost connection. Every expected failure is a `Problem`. */
export interface Driver {
  /** Read it after `introspect`: only the server can say which engine and version is behind a URL. */
  readonly dialect: Dialect;
  introspect(): Promise<Schema>;
  query(sql: GuardedSql, options?: QueryOptions): Promise<Result>;
  /** How many rows the engine's own planner expects to read, without running the statement, or `unknownRowCount`. */
  estimate(sql: GuardedSql): Promise<number>;
  /** Whether the account has the right to change data. Engines that read a file have no account. */
  canWrite?(): Promise<boolean>;
  /** Whether the server ends this slow statement. Engines that read a file have no server. */
  tryStopping?(sql: GuardedSql, by: StoppingMethod): Promise<StoppingOutcome>;
  /** The queries that the database ran most often, as far as the account may see them. They can hold private values. */
  queryHistory?(): Promise<string[]>;
  close(): Promise<void>;
}
