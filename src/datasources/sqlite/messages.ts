import type { ProblemDetail } from '../../base/problems/definition.js';
import type { Result } from '../../sql/result.js';
import type { ResultLimits } from '../sessions/result-collector.js';

/** A request from a session to its child process. */
export interface SqliteJob {
  readonly text: string;
  readonly limits: ResultLimits;
  /** Reads text as bytes, which is slower but survives text that is not UTF-8. */
  readonly lenient: boolean;
}

export interface SqliteFailure {
  readonly code: string;
  readonly message: string;
  readonly stage: 'planning' | 'running';
}

/** The child process's reply. The first reply is empty and means that the process is ready. */
export interface SqliteReply {
  readonly result?: Result;
  readonly problem?: ProblemDetail;
  readonly failure?: SqliteFailure;
  /**
   * The process must be closed: libsql cannot reset a partly read statement, which blocks writers until the process
   * ends.
   */
  readonly spent?: boolean;
}
