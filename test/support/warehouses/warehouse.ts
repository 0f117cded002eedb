import type { Dialect } from '../../../src/sql/dialect.js';
import type { Cell } from '../../../src/sql/result.js';
import type { Column, Table } from '../../../src/sql/schema.js';

/** How the tests write to one warehouse. */
export interface Warehouse {
  readonly dialect: Dialect;
  /** Its tables are slow to make, and gone when its server stops. */
  readonly reusesDatabases?: boolean;
  /** Runs one statement with the right to write. */
  execute(url: string, sql: string): Promise<void>;
  /** The name of a table's copy, if the warehouse does not take the table's own. */
  copyName?(name: string): string;
  createSchema(name: string): string;
  dropSchema(name: string): string;
  /** The statements that make a copy of one of DuckDB's tables, whose times are in `timezone`. */
  copyTable(table: Table, rows: readonly (readonly Cell[])[], timezone: string): string[];
}

/** Looks DuckDB's type up by its first word. `$1` in the result stands for its size. */
export function mapType({ nativeType }: Column, types: Record<string, string>) {
  const [, word, size = ''] = /^([a-z ]+)(\(.*\))?$/.exec(nativeType) ?? [];
  if (!types[word]) throw new Error(`No warehouse type for ${nativeType}`);
  return types[word].replace('$1', size);
}
