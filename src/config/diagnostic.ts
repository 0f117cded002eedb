export interface Diagnostic {
  readonly file: string;
  readonly line: number;
  readonly message: string;
  /** What it was located from, unless the file itself could not be read. */
  readonly mistake?: Mistake;
}

/** A mistake found in data that was read from a file; `path` leads to the key it is about. */
export interface Mistake {
  readonly path: readonly PropertyKey[];
  readonly message: string;
}

/** Every mistake found in an admin's files, one to a line. */
export class ConfigError extends Error {
  override readonly name = 'ConfigError';

  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map(({ file, line, message }) => `${file}:${line}: ${message}`).join('\n'));
  }
}
