import { mkdtemp, readFile, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { createLock } from '../../base/lock.js';
import { throwProblem } from '../../base/problem.js';
import { filePathFromUrl, requireFileIdentity } from '../database-file.js';
import type { Driver, DriverSettings } from '../driver.js';
import { duckdbDialect } from '../duckdb/dialect.js';
import { openDriver as openDuckdb } from '../duckdb/driver.js';
import { importFiles } from './import-files.js';
import type { FileImportSummary, FileSchema } from './import-summary.js';
import { checkFileLimit, withErrorPrefix } from './limits.js';

/** A CSV, TSV, XLSX or Parquet file, copied into a temporary DuckDB file. */
export function openDriver(settings: DriverSettings): Driver {
  const path = filePathFromUrl(settings.url);
  const name = basename(path);
  const closing = new AbortController();
  const runExclusive = createLock();
  let folder: string | undefined;
  let copy: { readonly driver: Driver; readonly version: string; readonly imported: FileImportSummary } | undefined;

  async function refresh(): Promise<Driver> {
    closing.signal.throwIfAborted();
    const identity = requireFileIdentity(path);
    const { size, mtimeMs, ctimeMs } = await stat(path);
    const version = [identity, size, mtimeMs, ctimeMs].join();
    if (copy?.version === version) return copy.driver;

    const bytes = await withErrorPrefix({ file: name }, () => {
      checkFileLimit('bytes', size);
      return readFile(path).catch(({ code }: NodeJS.ErrnoException) =>
        throwProblem('file_cannot_be_opened', { errorCode: code }),
      );
    });
    folder ??= await mkdtemp(join(tmpdir(), 'tabletalk-file-'));
    const target = join(folder, 'tabletalk_file.duckdb');
    const imported = await importFiles([{ name, bytes }], target, closing.signal);
    // The DuckDB driver notices a replaced file, and lets running statements finish on the old one.
    copy = { driver: copy?.driver ?? openDuckdb({ ...settings, url: `duckdb:${target}` }), version, imported };
    return copy.driver;
  }

  const currentDriver = async (): Promise<Driver> => copy?.driver ?? runExclusive(refresh);

  return {
    dialect: duckdbDialect,
    async introspect(): Promise<FileSchema> {
      const driver = await runExclusive(refresh);
      return { imported: copy?.imported, ...(await driver.introspect()) };
    },
    query: async (sql, options) => (await currentDriver()).query(sql, options),
    estimate: async (sql) => (await currentDriver()).estimate(sql),
    close() {
      closing.abort();
      return runExclusive(async () => {
        await copy?.driver.close();
        if (folder) await rm(folder, { recursive: true, force: true });
      });
    },
  };
}
