import { checkGrants } from '../../access/grants/check-grants.js';
import { groupAttributeNames } from '../../access/people/group-config.js';
import { unrestrictedAccess } from '../../access/people/roster.js';
import { type Agent, createAgent, createDataReader } from '../../agent/agent.js';
import { createReadingStore } from '../../agent/reuse/reading.js';
import { ConfigError } from '../../base/config-file/diagnostic.js';
import { digest } from '../../base/digest.js';
import type { Log } from '../../base/log.js';
import { createCacheStore } from '../../catalog/cache-store.js';
import { openCatalog } from '../../catalog/catalog.js';
import { createDataEnds } from '../../catalog/data-ends/data-ends.js';
import { verifiedExampleRecords } from '../../conversation/feedback/verified-examples.js';
import type { FileSchema } from '../../datasources/file/import-summary.js';
import { openKnowledge } from '../../knowledge/knowledge.js';
import type { Models } from '../../llm/models.js';
import { inferModel } from '../../semantic/infer/infer-model.js';
import { loadSemanticModel } from '../../semantic/load/load-model.js';
import { detectTimeStorage } from '../../semantic/load/time/detect-time-storage.js';
import type { SemanticModel } from '../../semantic/model.js';
import type { Store } from '../../store/store.js';
import { calendarAt } from '../../text/periods/calendar.js';
import type { LoadedConfig } from '../config/load-config.js';
import { datasourceAddress } from './agent-origin.js';
import { withKeysChecked } from './checked-keys.js';
import type { ColumnSampler } from './column-sampler.js';
import { withFileReadings } from './file-readings.js';
import { withFirstValuesJudged } from './first-values.js';
import { inferFileModel } from './infer-file-model.js';
import { logWithheldTables, trackLostKeys } from './schema-changes.js';

interface AgentDependencies extends Pick<Agent, 'name' | 'config' | 'datasource'> {
  readonly schema: FileSchema;
  readonly sampler: ColumnSampler;
  readonly loaded: LoadedConfig;
  readonly models: Models;
  readonly store: Store;
  readonly now: () => number;
  readonly log: Log;
  readonly maxScannedRows?: number;
}

/** Throws a `ConfigError`, unless the agent is already running and only the database schema has changed. */
export async function openAgent(dependencies: AgentDependencies, currentAgent?: Agent): Promise<Agent> {
  const { name, loaded, config, datasource, schema, models, store, log } = dependencies;
  let model = currentAgent?.model;
  try {
    model = await loadAgentModel(dependencies);
    checkAccess(dependencies, model);
  } catch (error) {
    if (!currentAgent || !model || !(error instanceof ConfigError)) throw error;
    log.error(
      { agent: name, mistakes: error.diagnostics },
      'The schema no longer fits the config; what does not fit is not served',
    );
  }
  const url = loaded.config.datasources[config.datasource]?.url;
  const address = datasourceAddress(url);
  model = { ...model, lostKeys: await trackLostKeys(dependencies, address, model.joins, store.entries) };

  // This also replaces the verdicts of a model that is kept from before the schema changed.
  model = { ...model, valueVerdict: await dependencies.sampler.verdictsFor(schema, model) };

  const { embed } = models;
  const key = digest(name, url, loaded.config.models.embedding?.model);
  // Embeddings are made from names and comments, never from cells.
  const catalog = await openCatalog({ schema, model, store: store.entries, key, embed, log, now: dependencies.now });
  const knowledge = openKnowledge({
    agent: name,
    folder: config.knowledge,
    whoByPath: config.knowledgeWho,
    store,
    embed,
    log,
  });
  const dataEnds = createDataEnds({
    access: unrestrictedAccess(schema, model, datasource.dialect),
    datasource,
    store: createCacheStore(store.entries, digest(url), log),
    now: dependencies.now,
    log,
  });
  const agent = createAgent({
    name,
    key: name,
    config,
    datasource: withFirstValuesJudged(
      withKeysChecked(datasource, schema, model, dependencies.now),
      schema,
      model,
      dependencies.sampler,
    ),
    schema,
    model,
    catalog,
    dataEnds,
    knowledge,
    readings: config.reuseReadings
      ? createReadingStore(store.entries, digest(name, url), loaded.config.keep.threads)
      : undefined,
    imported: schema.imported,
  });
  logWithheldTables({ ...agent, datasource }, log);
  return withFileReadings(agent, schema.imported, dependencies);
}

async function loadAgentModel({
  name,
  loaded,
  config,
  datasource,
  schema,
  store,
  maxScannedRows,
}: AgentDependencies): Promise<SemanticModel> {
  const { dialect } = datasource;
  const fromFile = schema.imported || loaded.config.datasources[config.datasource]?.url.startsWith('duckdb:');
  const baseModel =
    fromFile && !config.semantic
      ? await (schema.imported ? inferFileModel(schema, datasource) : inferModel(schema, dialect))
      : loadSemanticModel(config.semantic, schema, dialect);
  const verified = [...(await verifiedExampleRecords(store).all()).values()].filter(({ agent }) => agent === name);
  // Of two answers to one question, the later one counts.
  const examples = verified
    .sort((a, b) => a.at - b.at)
    .map(({ question, sql, asOf }) => ({ question, sql, askedOn: calendarAt(asOf, loaded.config).today }));
  const model = {
    ...baseModel,
    version: digest(baseModel.version, examples),
    examples: [...baseModel.examples, ...examples],
  };
  const reader = createDataReader(unrestrictedAccess(schema, model, dialect), datasource);
  return detectTimeStorage(model, { ...reader, maxScannedRows });
}

function checkAccess({ name, loaded, config, datasource, schema }: AgentDependencies, model: SemanticModel): void {
  const groups = groupAttributeNames(loaded.config.groups);
  const mistakes = checkGrants(config.access ?? [], groups, schema, model, datasource.dialect);
  if (mistakes.length === 0) return;
  throw new ConfigError(
    mistakes.map((mistake) => loaded.locate({ ...mistake, path: ['agents', name, 'access', ...mistake.path] })),
  );
}
