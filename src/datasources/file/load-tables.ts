import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { Problem, throwProblem } from '../../base/problem.js';
import { unitComment } from '../column-unit.js';
import { duckdbDialect } from '../duckdb/dialect.js';
import { nativeTypeToValueType } from '../values.js';
import type { ImportedTable } from './import-summary.js';
import { createUsageCounter, withErrorPrefix } from './limits.js';
import { loadParquet, type RunImportSql } from './load-parquet.js';
import type { StagedFiles } from './stage-files.js';
import type { StagedCsv } from './table/stage-table.js';

const { quoteName, quoteText } = duckdbDialect;

const options = {
  autoinstall_known_extensions: 'false',
  autoload_known_extensions: 'false',
  memory_limit: '1GB',
  threads: '2',
};

export async function loadTables(
  staged: StagedFiles,
  database: string,
  signal?: AbortSignal,
): Promise<ImportedTable[]> {
  const instance = await DuckDBInstance.create(database, options);
  const connection = await instance.connect();
  const interrupt = (): void => connection.interrupt();
  signal?.addEventListener('abort', interrupt);
  try {
    const run = createSqlRunner(connection, signal);
    const addUsage = createUsageCounter({ ...staged.spent });
    const tables: ImportedTable[] = [];
    for (const { path, clean, ...source } of staged.tables) {
      const table = quoteName(source.name);
      await withErrorPrefix({ file: source.file }, () =>
        (clean ? loadStagedCsv(table, path, clean, run) : loadParquet(table, path, run, addUsage)).catch(
          rethrowLoadError,
        ),
      );
      const columns = (await run(`DESCRIBE ${table}`)).map(([name = '', type = ''], index) => {
        const unit = clean?.columns[index]?.unit;
        return { name, type: nativeTypeToValueType(type.toLowerCase()), ...(unit && { unit }) };
      });
      const rows = Number((await run(`SELECT count(*) FROM ${table}`))[0]?.[0]);
      const questions = clean?.questions.length ? { questions: clean.questions } : {};
      tables.push({ ...source, rows, columns, notes: clean?.notes ?? [], ...questions });
    }
    // Otherwise `closeSync` would run the checkpoint and block the event loop.
    await run('CHECKPOINT');
    return tables;
  } finally {
    signal?.removeEventListener('abort', interrupt);
    connection.closeSync();
    instance.closeSync();
  }
}

async function loadStagedCsv(
  table: string,
  path: string,
  { columns, longestLine }: StagedCsv,
  run: RunImportSql,
): Promise<void> {
  const comments = columns.flatMap(({ name, unit }) =>
    unit ? `COMMENT ON COLUMN ${table}.${quoteName(name)} IS ${quoteText(unitComment(unit))}` : [],
  );
  const lineBytes = Math.max(longestLine * 4, 2 ** 21);
  await run(`CREATE TABLE ${table} (${columns.map(({ name, sqlType }) => `${quoteName(name)} ${sqlType}`).join(', ')});
    COPY ${table} FROM ${quoteText(path)} (FORMAT csv, AUTO_DETECT false, HEADER false, DELIMITER ',', QUOTE '"',
      ESCAPE '"', NEW_LINE '\\n', MAX_LINE_SIZE ${lineBytes}, BUFFER_SIZE ${lineBytes * 4});
    ${comments.join(';')}`);
}

function createSqlRunner(connection: DuckDBConnection, signal?: AbortSignal): RunImportSql {
  return async (sql) => {
    signal?.throwIfAborted();
    return (await connection.runAndReadAll(sql)).getRows().map((row) => row.map(String));
  };
}

function rethrowLoadError(error: Error): never {
  if (!(error instanceof Problem) && error.message.includes('Out of Memory'))
    throwProblem('file_loading_out_of_memory');
  throw error;
}
