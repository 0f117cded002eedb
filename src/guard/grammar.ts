/** What the guard must know of an engine to read its SQL the way the engine does. */
export interface Grammar {
  readonly parser: 'mysql' | 'postgresql' | 'sqlite' | 'duckdb';
}
