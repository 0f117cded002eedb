import type { Problem } from '../problem.js';
import type { Cell, Result } from '../results/result.js';
import type { Dialect } from './dialect.js';
import type { ResultLimits } from './result-collector.js';
import type { Schema } from './schema.js';

/** What differs between engines. `pooledDriver` adds what does not: the pool, the deadline and the retry. */
export interface Engine {
  readonly dialect: Dialect;
  connect(): Promise<Session>;
  introspect(read: ReadRows): Promise<Schema>;
  estimate(sql: string, read: ReadRows): Promise<number>;
  canWrite?(read: ReadRows): Promise<boolean>;
  /** What an error of the client library means, in words that quote nothing but `statement`. */
  problemOf(error: Error, statement: string): Problem;
  /** Frees what the sessions shared, once they are all closed. */
  close?(): Promise<void>;
}

/** One read-only connection, which runs one statement at a time. */
export interface Session {
  readonly usable: boolean;
  run(statement: Statement): Promise<Result>;
  /** Asks the engine to end the running statement. It is called again until `run` settles. */
  interrupt(): Promise<void>;
  close(): void;
}

export interface Statement {
  readonly text: string;
  readonly limits: ResultLimits;
  /** For the engine's own timer, which ends the statement even if this process is gone. */
  readonly timeoutMs: number;
  /** Hands the outcome over while the engine is still sending rows that nobody will read. */
  settleEarly(outcome: Result | Problem): void;
}

export type Rows = readonly (readonly Cell[])[];

/** Runs a statement of the driver's own, with no cap on its result. */
export type ReadRows = (sql: string) => Promise<Rows>;
