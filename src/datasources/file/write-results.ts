import { DuckDBInstance } from '@duckdb/node-api';
import type { Cell, Result, ValueType } from '../../sql/result.js';
import { duckdbDialect } from '../duckdb/dialect.js';

const { quoteName } = duckdbDialect;

const options = { autoinstall_known_extensions: 'false', autoload_known_extensions: 'false', threads: '1' };
const sqlTypes = { text: 'VARCHAR', date: 'DATE', datetime: 'TIMESTAMP', boolean: 'BOOLEAN' };
/** A decimal has 38 digits. More places than these leave too few for a product of two. */
const maxDecimalPlaces = 9;

/** Creates the DuckDB file `path`, with each result as a table of that name. */
export async function writeResultsToDuckdb(results: Readonly<Record<string, Result>>, path: string): Promise<void> {
  const instance = await DuckDBInstance.create(path, options);
  const connection = await instance.connect();
  try {
    for (const [name, { columns, rows }] of Object.entries(results)) {
      // No step's id has a space.
      await connection.run(`CREATE TABLE "as text" (${columns.map((_, at) => `c${at} VARCHAR`).join(', ')})`);
      const appender = await connection.createAppender('as text');
      for (const row of rows) {
        for (const cell of row) cell === null ? appender.appendNull() : appender.appendVarchar(cell);
        appender.endRow();
      }
      appender.closeSync();
      const typed = columns.map((column, at) => {
        const type = chooseSqlType(
          column.type,
          rows.map((row) => row[at] ?? null),
        );
        return `CAST(c${at} AS ${type}) AS ${quoteName(column.name || `column_${at + 1}`)}`;
      });
      await connection.run(
        `CREATE TABLE ${quoteName(name)} AS SELECT ${typed.join(', ')} FROM "as text"; DROP TABLE "as text"`,
      );
    }
    await connection.run('CHECKPOINT');
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

/** Numbers stay exact where they can. A time that DuckDB would refuse, such as MySQL's zero date, keeps its column text. */
function chooseSqlType(type: ValueType, cells: readonly Cell[]): string {
  const values = cells.filter((cell) => cell !== null);
  const isTime = type === 'date' || type === 'datetime';
  if (isTime && !values.every((value) => /^\d{4}-\d\d-\d\d/.test(value) && !Number.isNaN(Date.parse(value))))
    return sqlTypes.text;
  if (type !== 'number') return sqlTypes[type];
  if (values.some((value) => Number.isNaN(Number(value)))) return sqlTypes.text;
  const places = values.reduce((most, value) => Math.max(most, value.split('.')[1]?.length ?? 0), 0);
  if (places > maxDecimalPlaces || !values.every((value) => /^-?\d{1,28}(\.\d+)?$/.test(value))) return 'DOUBLE';
  return places === 0 ? 'HUGEINT' : `DECIMAL(38, ${places})`;
}
