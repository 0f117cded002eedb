import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { digest } from '../../base/digest.js';
import { createLock } from '../../base/lock.js';
import { filePathFromUrl } from '../connection/database-file.js';
import type { Driver, DriverSettings } from '../driver.js';
import { duckdbDialect } from '../duckdb/dialect.js';
import { openDriver as openDuckdb } from '../duckdb/driver.js';
import { importFiles } from './import-files.js';
import type { FileImportSummary, FileSchema, SourceListing } from './import-summary.js';
import type { FileReadings } from './readings.js';
import { listSourceFiles } from './source-files.js';

interface DatabaseCopy {
  readonly driver: Driver;
  readonly folder: string;
  readonly version: string;
  readonly imported: FileImportSummary;
}

/** One copy is kept for each way that people have chosen to read the files. Beyond this many, the oldest goes. */
const maxCopies = 8;
/** How long the last copy answers after its source can no longer be read. A file may be half written for a moment. */
const maxStaleMs = 3_600_000;
const defaultKey = digest({});

/** A table file or a folder of them, copied into a temporary DuckDB file. */
export function openDriver(settings: DriverSettings): Driver {
  const path = filePathFromUrl(settings.url);
  return openImportDriver(settings, () => listSourceFiles(path));
}

/** `listSources` is called at each refresh of the schema, one call at a time. */
export function openImportDriver(
  settings: DriverSettings,
  listSources: () => Promise<SourceListing>,
  now: () => number = Date.now,
): Driver {
  const closing = new AbortController();
  const runExclusive = createLock();
  const copies = new Map<string, DatabaseCopy>();
  let root: string | undefined;
  let failure: { readonly error: unknown; readonly since: number } | undefined;

  async function remove(key: string): Promise<void> {
    const copy = copies.get(key);
    copies.delete(key);
    await copy?.driver.close();
    if (copy) await rm(copy.folder, { recursive: true, force: true });
  }

  async function refresh(readings: FileReadings): Promise<DatabaseCopy> {
    closing.signal.throwIfAborted();
    const key = digest(readings);
    const { version, read } = await listSources();
    const older = copies.get(key);
    if (older?.version === version) return older;

    const files = await read();
    root ??= await mkdtemp(join(tmpdir(), 'tabletalk-file-'));
    const folder = older?.folder ?? (await mkdtemp(join(root, 'copy-')));
    const target = join(folder, 'tabletalk_file.duckdb');
    const imported = await importFiles(files, target, closing.signal, readings).catch(async (error: unknown) => {
      if (!older) await rm(folder, { recursive: true });
      throw error;
    });
    // The DuckDB driver notices a replaced file, and lets running statements finish on the old one.
    const driver = older?.driver ?? openDuckdb({ ...settings, url: `duckdb:${target}` });
    const copy = { driver, folder, version, imported };
    copies.set(key, copy);
    if (copies.size > maxCopies) await remove([...copies.keys()].find((each) => each !== defaultKey) ?? key);
    return copy;
  }

  async function currentDriver(readings: FileReadings = {}): Promise<Driver> {
    if (failure && now() - failure.since > maxStaleMs) throw failure.error;
    const copy = copies.get(digest(readings));
    const isCurrent = copy && copy.version === copies.get(defaultKey)?.version;
    return (isCurrent ? copy : await runExclusive(() => refresh(readings))).driver;
  }

  return {
    dialect: duckdbDialect,
    async introspect(): Promise<FileSchema> {
      const { driver, imported } = await runExclusive(() => refresh({})).catch((error: unknown) => {
        failure = { error, since: failure?.since ?? now() };
        throw error;
      });
      failure = undefined;
      return { imported, ...(await driver.introspect()) };
    },
    query: async (sql, options) => (await currentDriver(options?.readings)).query(sql, options),
    estimate: async (sql) => (await currentDriver()).estimate(sql),
    close() {
      closing.abort();
      return runExclusive(async () => {
        for (const key of [...copies.keys()]) await remove(key);
        if (root) await rm(root, { recursive: true, force: true });
      });
    },
  };
}
