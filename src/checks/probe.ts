import type { DataReader } from '../access/access.js';
import { Problem } from '../base/problem.js';
import type { SqlOrigin } from '../guard/guarded-sql.js';
import { writeIdentifier, writeTableName } from '../semantic/compiler/sql/syntax/identifiers.js';
import type { Result } from '../sql/result.js';
import type { Column, Table } from '../sql/schema.js';

export interface ProbeOptions {
  readonly reader: DataReader;
  readonly signal?: AbortSignal;
}

// A probe is optional, so it must not delay the answer for long.
const timeoutMs = 2000;

/** Runs a small query with the asker's permissions. Returns undefined if it fails or is refused. */
export async function runProbeQuery(
  sql: string,
  authorship: SqlOrigin,
  { reader, signal }: ProbeOptions,
): Promise<Result | undefined> {
  try {
    // A reader runs statements under every grant, including those that allow no model-written SQL.
    if (authorship === 'free' && reader.guard(sql, 'free').text !== reader.guard(sql, 'defined').text) return undefined;
    return await reader.read(sql, { maxRows: 2, timeoutMs, signal });
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}

/** The first two values of a column that pass `test`, such as `> 0`, as they are stored. None if the probe fails. */
export async function probeStoredValues(
  table: Table,
  column: Column,
  test: string,
  options: ProbeOptions,
): Promise<string[]> {
  const { reader } = options;
  const { dialect } = reader;
  const name = writeIdentifier(column.name, dialect);
  // A driver may reformat a number in a column that is declared as a time.
  const stored = dialect.hasDynamicTypes ? `'' || ${name}` : name;
  const sql = `SELECT ${stored} FROM ${writeTableName(table, reader)} WHERE ${name} ${test} ${dialect.limitClause(2)}`;
  return (await runProbeQuery(sql, 'free', options))?.rows.map(([cell]) => cell ?? '') ?? [];
}
