import type { Access } from '../../access/access.js';
import type { Datasource } from '../../datasources/datasource.js';
import type { Result } from '../../sql/result.js';

/** Puts results in a DuckDB database of their own, one table for each name, for as long as `use` runs. */
export type ResultTables = <T>(
  results: Readonly<Record<string, Result>>,
  timezone: string,
  use: (access: Access, datasource: Datasource) => Promise<T>,
) => Promise<T>;
