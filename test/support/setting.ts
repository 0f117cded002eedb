import { openCatalog } from '../../src/catalog/catalog.js';
import { createLog } from '../../src/log.js';
import { loadModel } from '../../src/semantic/load-model.js';
import { settleTimes } from '../../src/semantic/settle-times.js';
import { engines, type TestDatabase, unguarded } from './databases.js';
import { type ReaderOptions, readerFor } from './reader.js';

export const calendarOn = (today: string) => ({ today, timezone: 'UTC', weekStart: 1, fiscalYearStart: 1 });

/** A SQLite file of the public test sets, read in place. */
export async function openFile(path: string): Promise<TestDatabase> {
  const url = `sqlite:${path}`;
  const driver = await engines[0].open(url);
  const exec = () => Promise.reject(new Error(`${path} is read-only.`));
  return { url, driver, exec, raw: (sql) => driver.query(unguarded(sql)), drop: () => driver.close() };
}

export type Setting = Awaited<ReturnType<typeof settingFor>>;

/** A person's reader and stored values under a model file, as an agent has them. */
export async function settingFor(database: TestDatabase, modelFile?: string, options: ReaderOptions = {}) {
  const schema = await database.driver.introspect();
  const loaded = loadModel(modelFile, schema, database.driver.dialect);
  const model = await settleTimes(loaded, await readerFor(database, { model: loaded }));
  const reader = await readerFor(database, { ...options, model });
  const kept = new Map();
  const store = { get: async (key) => kept.get(key), set: async (key, value) => void kept.set(key, value) };
  const catalog = await openCatalog({ schema, model, store, key: 'test', log: createLog('silent') });
  return { reader, values: catalog.valuesFor(reader) };
}
