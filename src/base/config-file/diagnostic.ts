import type { ProblemMessage } from '../problem.js';

export interface Diagnostic extends ProblemMessage {
  readonly file: string;
  readonly line: number;
  /** The original mistake. Absent when the file itself could not be read. */
  readonly mistake?: ConfigMistake;
}

/** A mistake found in data that was read from a file; `path` leads to the key it is about. */
export interface ConfigMistake extends ProblemMessage {
  readonly path: readonly PropertyKey[];
}

/** Every mistake found in an admin's files, one to a line. */
export class ConfigError extends Error {
  override readonly name = 'ConfigError';

  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map(({ file, line, message }) => `${file}:${line}: ${message}`).join('\n'));
  }
}
