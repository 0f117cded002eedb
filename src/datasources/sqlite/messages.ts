import type { ProblemCode } from '../../problem.js';
import type { Result } from '../../results/result.js';
import type { ResultLimits } from '../result-collector.js';

/** What passes between a session and its process. */
export interface Job {
  readonly text: string;
  readonly limits: ResultLimits;
  /** Reads text as bytes, which is slower but survives text that is not UTF-8. */
  readonly lenient: boolean;
}

export interface EngineFailure {
  readonly code: string;
  readonly message: string;
  readonly stage: 'planning' | 'running';
}

/** The first one is empty, and says that the process is ready. */
export interface Reply {
  readonly result?: Result;
  readonly problem?: { readonly code: ProblemCode; readonly message: string };
  readonly failure?: EngineFailure;
  /** libsql cannot reset a half-read statement, which keeps writers out of the file until the process ends. */
  readonly spent?: boolean;
}
