import { onTestFinished } from 'vitest';
import { datasourceSchema } from '../../../src/config/config.js';
import { datasourceOn } from '../../../src/datasources/datasource.js';
import { draftText } from '../../../src/semantic/draft/draft.js';
import { draftModel } from '../../../src/semantic/draft/draft-model.js';
import type { TestDatabase, TestEngine } from '../../support/databases.js';
import { calendar, modelled } from '../modelled.js';

export const datasourceFor = ({ url, driver }: TestDatabase) =>
  datasourceOn(driver, { ...datasourceSchema.parse({ url }), timezone: 'UTC' }, Date.now, {});

export async function databaseOn(engine: TestEngine, sql: string) {
  const database = await engine.create(sql);
  onTestFinished(() => database.drop());
  return database;
}

/** The draft of all a database's tables, and its metrics' rows as the written file gives them. */
export async function drafted(database: TestDatabase) {
  const datasource = datasourceFor(database);
  const { tables } = await datasource.schema();
  const draft = await draftModel(tables, datasource, calendar);
  const names = Object.values({ ...draft.metrics, ...draft.dimensions }).flatMap((each) => each.names);
  return { draft, tables, names, ...(await modelled(database, draftText(draft, ''))) };
}
