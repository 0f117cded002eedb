import { Problem } from '../../../base/problem.js';
import type { Dialect } from '../../../sql/dialect.js';
import type { Result } from '../../../sql/result.js';
import type { ColumnRef, Schema } from '../../../sql/schema.js';
import { writeIdentifier, writeTableName } from '../../compiler/sql/syntax/identifiers.js';
import { columnByRef, requireTable } from '../../schema-lookup.js';

export interface TimeValueReader {
  readonly dialect: Dialect;
  readonly schema: Schema;
  /** Stops the queries that would read a whole column. A model that answers questions is read with no such limit. */
  readonly maxScannedRows?: number;
  read(sql: string, options?: { readonly timeoutMs?: number; readonly sample?: boolean }): Promise<Result>;
}

/** The parts of a SELECT over the rows in which a time column is set. */
interface TimeValueSql {
  readonly name: string;
  /** FROM and WHERE. */
  readonly rows: string;
  /** The same for a query that may have to read every row, within the reader's `maxScannedRows`. */
  readonly scannedRows: string;
  /** A driver may reformat time values, so this keeps one as it is stored. */
  asStored(value: string): string;
}

/** The cells of a query on a time column, or undefined if it fails: one column must not make the whole model fail. */
export async function readTimeValues(
  time: ColumnRef,
  reader: TimeValueReader,
  write: (parts: TimeValueSql) => string,
  timeoutMs?: number,
): Promise<string[] | undefined> {
  const { schema, dialect, maxScannedRows } = reader;
  try {
    const name = writeIdentifier(time.column, dialect);
    const asStored = (value: string): string => (dialect.hasDynamicTypes ? `'' || ${value}` : value);
    const type = dialect.hasDynamicTypes ? 'text' : columnByRef(schema, time).type;
    const typedIsSet = type === 'number' ? `${name} > 0` : `${name} IS NOT NULL`;
    const isSet = type === 'text' ? `${asStored(name)} NOT IN ('', '0', '-1')` : typedIsSet;
    const rows = `FROM ${writeTableName(requireTable(schema, time.table), reader)} WHERE ${isSet}`;
    const scannedRows = maxScannedRows
      ? `FROM (SELECT ${name} ${rows} ${dialect.limitClause(maxScannedRows)}) s WHERE ${isSet}`
      : rows;
    const result = await reader.read(write({ name, rows, scannedRows, asStored }), { timeoutMs, sample: true });
    return result.rows.flat().filter((cell) => cell !== null);
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}
