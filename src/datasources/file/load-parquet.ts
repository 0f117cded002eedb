import { duckdbDialect } from '../duckdb/dialect.js';
import { refuse, requireWithin, type Spend } from './limits.js';

export type Run = (sql: string) => Promise<string[][]>;

const { quoteName, quoteText } = duckdbDialect;
const scales = [0, 2, 4, 6];

/** The limits are checked on the file's footer, before a row is read. */
export async function loadParquet(table: string, path: string, run: Run, spend: Spend): Promise<void> {
  const read: Run = (sql) =>
    run(sql).catch((error: Error) => {
      if (/Out of Memory|No space left/.test(error.message)) throw error;
      return refuse('It is damaged, encrypted or not a real Parquet file. Export it again.');
    });
  const file = quoteText(path);
  const source = `read_parquet(${file}, hive_partitioning = false)`;
  const columns = await read(`DESCRIBE FROM ${source}`);
  requireWithin('columns', columns.length);
  const [rows = 0, bytes = 0] = (
    await read(`SELECT (SELECT count(*) FROM ${source}), coalesce(sum(total_uncompressed_size), 0)
      FROM parquet_metadata(${file})`)
  )
    .flat()
    .map(Number);
  if (rows === 0) refuse('It has no rows of data.');
  spend('tables', 1);
  spend('rows', rows);
  spend('cells', rows * columns.length);
  spend('unpackedBytes', bytes);

  const outputs: string[] = [];
  for (const [name = '', type = ''] of columns) {
    const column = quoteName(name);
    outputs.push(/^(DOUBLE|FLOAT)$/.test(type) ? `${await exactly(column, source, read)} AS ${column}` : column);
  }
  await read(`CREATE TABLE ${table} AS SELECT ${outputs.join(', ')} FROM ${source}`);
}

/** pandas writes money as floats, whose sums drift. They become decimals where that changes no value. */
async function exactly(column: string, source: string, read: Run): Promise<string> {
  const float = `nullif(${column}, 'NaN')`;
  const decimal = (scale: number): string => `TRY_CAST(${float}::VARCHAR AS DECIMAL(18, ${scale}))`;
  const tests = scales.map(
    (scale) => `bool_and(cast_to_type(${decimal(scale)}, ${column}) IS NOT DISTINCT FROM ${float})`,
  );
  const [fits = []] = await read(`SELECT ${tests.join(', ')} FROM ${source}`);
  const scale = scales[fits.indexOf('true')];
  return scale === undefined ? float : `${decimal(scale)}::DECIMAL(38, ${scale})`;
}
