import type { Problem } from '../../base/problem.js';
import type { Dialect } from '../../sql/dialect.js';
import type { Cell, Result } from '../../sql/result.js';
import type { Schema } from '../../sql/schema.js';
import type { ResultLimits } from './result-collector.js';

/**
 * The engine-specific part of a driver. `createPooledDriver` adds the common parts: the pool, the timeout and the
 * retry.
 */
export interface DatabaseEngine {
  readonly dialect: Dialect;
  /** How long it may take to plan and schedule any statement. A probe gets this on top of its short timeout. */
  readonly startupMs?: number;
  /** It reads a file, and has no server. */
  readonly isEmbedded?: boolean;
  /** Lists the texts of the queries that ran most often, if the engine keeps them. */
  readonly historySql?: string;
  connect(): Promise<DatabaseSession>;
  introspect(read: ReadRows): Promise<Schema>;
  /** NaN if the plan does not tell. */
  estimate(sql: string, read: ReadRows): Promise<number>;
  canWrite?(read: ReadRows): Promise<boolean>;
  /** Converts an error of the client library to a `Problem` whose message quotes nothing except `statement`. */
  toProblem(error: Error, statement: string): Problem;
  /** Frees what the sessions shared, once they are all closed. */
  close?(): Promise<void>;
}

/** One read-only connection, which runs one statement at a time. */
export interface DatabaseSession {
  readonly usable: boolean;
  /** Its last statement failed on something that it remembered, so a new session may succeed. */
  readonly isStale?: boolean;
  run(statement: SessionStatement): Promise<Result>;
  /** Asks the engine to end the running statement. It is called again until `run` settles, also if it fails. */
  interrupt(): Promise<void>;
  close(): void;
}

export interface SessionStatement {
  readonly text: string;
  readonly limits: ResultLimits;
  /** For the engine's own timer, which ends the statement even if this process is gone. */
  readonly timeoutMs: number;
  readonly lowPriority?: boolean | undefined;
  /** Reports the outcome early, while the engine is still sending rows that will be discarded. */
  settleEarly(outcome: Result | Problem): void;
}

export type RawRows = readonly (readonly Cell[])[];

/** Runs an internal statement of the driver, with no result limits. */
export type ReadRows = (sql: string) => Promise<RawRows>;
