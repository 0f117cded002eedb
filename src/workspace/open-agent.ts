import { checkGrants } from '../access/check-grants.js';
import { unrestricted } from '../access/roster.js';
import { openCatalog } from '../catalog/catalog.js';
import { ConfigError } from '../config/diagnostic.js';
import type { LoadedConfig } from '../config/load-config.js';
import type { FileSchema } from '../datasources/file/imported.js';
import { digest } from '../digest.js';
import { openKnowledge } from '../knowledge/knowledge.js';
import { verifiedIn } from '../learning/examples.js';
import type { Models } from '../llm/models.js';
import type { Log } from '../log.js';
import { inferModel } from '../semantic/infer-model.js';
import { loadModel } from '../semantic/load-model.js';
import type { SemanticModel } from '../semantic/model.js';
import { settleTimes } from '../semantic/settle-times.js';
import type { Store } from '../store/store.js';
import { calendarAt } from '../time/calendar.js';
import { type Agent, agentOn, readerOn } from './agent.js';

interface AgentParts extends Pick<Agent, 'name' | 'config' | 'datasource'> {
  readonly schema: FileSchema;
  readonly loaded: LoadedConfig;
  readonly models: Models;
  readonly store: Store;
  readonly log: Log;
}

/** Throws a `ConfigError`, unless the agent was serving and it is the schema that changed under it. */
export async function openAgent(parts: AgentParts, serving?: Agent): Promise<Agent> {
  const { name, loaded, config, datasource, schema, models, store, log } = parts;
  let model = serving?.model;
  try {
    model = await modelOf(parts);
    checkAccess(parts, model);
  } catch (error) {
    if (!serving || !model || !(error instanceof ConfigError)) throw error;
    log.error(
      { agent: name, mistakes: error.diagnostics },
      'The schema no longer fits the config; what does not fit is not served',
    );
  }

  const { embed } = models;
  const key = digest(name, loaded.config.datasources[config.datasource]?.url, loaded.config.models.embedding?.model);
  // Embeddings are made from names and comments, never from cells.
  const catalog = await openCatalog({ schema, model, store: store.entries, key, embed, log });
  const knowledge = openKnowledge({ agent: name, folder: config.knowledge, store, embed, log });
  return agentOn({ name, key: name, config, datasource, schema, model, catalog, knowledge, imported: schema.imported });
}

async function modelOf({ name, loaded, config, datasource, schema, store }: AgentParts): Promise<SemanticModel> {
  const { dialect } = datasource;
  const fromFile = /^(file|duckdb):/.test(loaded.config.datasources[config.datasource]?.url ?? '');
  const own = fromFile && !config.semantic ? inferModel(schema, dialect) : loadModel(config.semantic, schema, dialect);
  const verified = [...(await verifiedIn(store).all()).values()].filter(({ agent }) => agent === name);
  // A question about "last month" is shown to the model with its date, and so is never reused as it stands.
  const examples = verified.map(({ question, sql, timeless, asOf }) => ({
    question: timeless ? question : `${question} (asked on ${calendarAt(asOf, loaded.config).today})`,
    sql,
  }));
  const model = { ...own, version: digest(own.version, examples), examples: [...own.examples, ...examples] };
  return settleTimes(model, readerOn(unrestricted(schema, model, dialect), datasource));
}

function checkAccess({ name, loaded, config, datasource, schema }: AgentParts, model: SemanticModel): void {
  const groups = Object.entries(loaded.config.groups).map(([group, { from, attributes }]) => [
    group,
    from ? undefined : Object.keys(attributes),
  ]);
  const mistakes = checkGrants(config.access ?? [], Object.fromEntries(groups), schema, model, datasource.dialect);
  if (mistakes.length === 0) return;
  throw new ConfigError(
    mistakes.map(({ path, message }) => loaded.locate({ path: ['agents', name, 'access', ...path], message })),
  );
}
