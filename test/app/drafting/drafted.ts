import { onTestFinished } from 'vitest';
import { draftSemanticModel } from '../../../src/app/drafting/draft-model.js';
import { formatModelDraft } from '../../../src/app/drafting/model-draft.js';
import { createDatasource } from '../../../src/datasources/datasource.js';
import { datasourceSchema } from '../../../src/datasources/datasource-config.js';
import { calendar, modelled } from '../../semantic/modelled.js';
import type { TestDatabase, TestEngine } from '../../support/databases.js';

export const datasourceFor = ({ url, driver }: TestDatabase) =>
  createDatasource(driver, { ...datasourceSchema.parse({ url }), timezone: 'UTC' }, Date.now, {});

export async function databaseOn(engine: TestEngine, sql: string) {
  const database = await engine.create(sql);
  onTestFinished(() => database.drop());
  return database;
}

/** The draft of all a database's tables, and its metrics' rows as the written file gives them. */
export async function drafted(database: TestDatabase, options: Parameters<typeof draftSemanticModel>[3] = {}) {
  const datasource = datasourceFor(database);
  const { tables } = await datasource.schema();
  const draft = await draftSemanticModel(tables, datasource, calendar, options);
  const names = Object.values({ ...draft.metrics, ...draft.dimensions }).flatMap((each) => each.names);
  return { draft, tables, names, ...(await modelled(database, formatModelDraft(draft, ''))) };
}
