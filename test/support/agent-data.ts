import { createLog } from '../../src/base/log.js';
import { openCatalog } from '../../src/catalog/catalog.js';
import { loadSemanticModel } from '../../src/semantic/load/load-model.js';
import { detectTimeStorage } from '../../src/semantic/load/time/detect-time-storage.js';
import { createTestReader, type TestReaderOptions } from './data-reader.js';
import { type TestDatabase, testEngines, unguardedSql } from './databases.js';

export const testCalendar = (today: string) => ({ today, timezone: 'UTC', weekStart: 1, fiscalYearStart: 1 });

/** A SQLite file of the public test sets, read in place. */
export async function openSqliteTestFile(path: string): Promise<TestDatabase> {
  const url = `sqlite:${path}`;
  const driver = await testEngines[0].open(url);
  const exec = () => Promise.reject(new Error(`${path} is read-only.`));
  return { url, driver, exec, raw: (sql) => driver.query(unguardedSql(sql)), drop: () => driver.close() };
}

export type TestAgentData = Awaited<ReturnType<typeof loadTestAgentData>>;

/** Builds one person's data reader and catalog values for a model file, as an agent would. */
export async function loadTestAgentData(database: TestDatabase, modelFile?: string, options: TestReaderOptions = {}) {
  const schema = await database.driver.introspect();
  const loaded = loadSemanticModel(modelFile, schema, database.driver.dialect);
  const model = await detectTimeStorage(loaded, await createTestReader(database, { model: loaded }));
  const reader = await createTestReader(database, { ...options, model });
  const kept = new Map();
  const store = { get: async (key) => kept.get(key), set: async (key, value) => void kept.set(key, value) };
  const catalog = await openCatalog({ schema, model, store, key: 'test', log: createLog('silent') });
  return { reader, values: catalog.valuesFor(reader) };
}
