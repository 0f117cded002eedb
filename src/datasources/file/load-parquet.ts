import { throwProblem } from '../../base/problem.js';
import { duckdbDialect } from '../duckdb/dialect.js';
import { type AddFileUsage, checkFileLimit } from './limits.js';

export type RunImportSql = (sql: string) => Promise<string[][]>;

const { quoteName, quoteText } = duckdbDialect;
const scales = [0, 2, 4, 6];

/** The limits are checked on the file's footer, before a row is read. */
export async function loadParquet(
  table: string,
  path: string,
  run: RunImportSql,
  addUsage: AddFileUsage,
): Promise<void> {
  const read: RunImportSql = (sql) =>
    run(sql).catch((error: Error) => {
      if (/Out of Memory|No space left/.test(error.message)) throw error;
      return throwProblem('parquet_damaged');
    });
  const file = quoteText(path);
  const source = `read_parquet(${file}, hive_partitioning = false)`;
  const columns = await read(`DESCRIBE FROM ${source}`);
  checkFileLimit('columns', columns.length);
  const [rows = 0, bytes = 0] = (
    await read(`SELECT (SELECT count(*) FROM ${source}), coalesce(sum(total_uncompressed_size), 0)
      FROM parquet_metadata(${file})`)
  )
    .flat()
    .map(Number);
  if (rows === 0) throwProblem('file_has_no_rows');
  addUsage('tables', 1);
  addUsage('rows', rows);
  addUsage('cells', rows * columns.length);
  addUsage('unpackedBytes', bytes);

  const outputs: string[] = [];
  for (const [name = '', type = ''] of columns) {
    const column = quoteName(name);
    outputs.push(
      /^(DOUBLE|FLOAT)$/.test(type) ? `${await floatToDecimalSql(column, source, read)} AS ${column}` : column,
    );
  }
  await read(`CREATE TABLE ${table} AS SELECT ${outputs.join(', ')} FROM ${source}`);
}

/** pandas writes money as floats, whose sums drift. They become decimals where that changes no value. */
async function floatToDecimalSql(column: string, source: string, read: RunImportSql): Promise<string> {
  const float = `nullif(${column}, 'NaN')`;
  const decimal = (scale: number): string => `TRY_CAST(${float}::VARCHAR AS DECIMAL(18, ${scale}))`;
  const tests = scales.map(
    (scale) => `bool_and(cast_to_type(${decimal(scale)}, ${column}) IS NOT DISTINCT FROM ${float})`,
  );
  const [fits = []] = await read(`SELECT ${tests.join(', ')} FROM ${source}`);
  const scale = scales[fits.indexOf('true')];
  return scale === undefined ? float : `${decimal(scale)}::DECIMAL(38, ${scale})`;
}
