import type { Access, Reader } from '../access/access.js';
import { accessFor } from '../access/access-for.js';
import { checkGrants } from '../access/check-grants.js';
import type { Identity } from '../access/person.js';
import { unrestricted } from '../access/roster.js';
import { type Catalog, openCatalog } from '../catalog/catalog.js';
import type { AgentConfig } from '../config/config.js';
import { ConfigError } from '../config/diagnostic.js';
import type { LoadedConfig } from '../config/load-config.js';
import type { Datasource } from '../datasources/datasource.js';
import type { QueryOptions } from '../datasources/driver.js';
import type { Schema } from '../datasources/schema.js';
import { digest } from '../digest.js';
import { memoize } from '../guard/memoize.js';
import { verifiedIn } from '../learning/examples.js';
import type { Models } from '../llm/models.js';
import type { Log } from '../log.js';
import { loadModel } from '../semantic/load-model.js';
import type { SemanticModel } from '../semantic/model.js';
import { settleTimes } from '../semantic/settle-times.js';
import type { Store } from '../store/store.js';
import { calendarAt } from '../time/calendar.js';

/** An agent's config, resolved against its datasource's schema as it now is. */
export interface Agent {
  readonly name: string;
  readonly config: AgentConfig;
  readonly datasource: Datasource;
  readonly schema: Schema;
  readonly model: SemanticModel;
  readonly catalog: Catalog;
  /** With `alongWith`, the view that the person would have if they held that person's grants too. */
  accessOf(identity: Identity, alongWith?: Identity): Access;
  readerOf(identity: Identity): Reader;
  /** For the catalog, whose lists of distinct values `minGroupSize` would refuse. */
  samplerOf(identity: Identity): Reader;
}

interface AgentParts extends Pick<Agent, 'name' | 'config' | 'datasource' | 'schema'> {
  readonly loaded: LoadedConfig;
  readonly models: Models;
  readonly store: Store;
  readonly log: Log;
}

/** Throws a `ConfigError`, unless the agent was serving and it is the schema that changed under it. */
export async function openAgent(
  { name, loaded, config, datasource, schema, models, store, log }: AgentParts,
  serving?: Agent,
): Promise<Agent> {
  const { dialect } = datasource;
  const readerOn = memoize(
    (access: Access): Reader => ({
      ...access,
      read: async (sql: string, options?: QueryOptions) =>
        (await datasource.run(access.guard(sql, 'defined'), { ...options, version: access.model.version })).result,
    }),
  );
  let model = serving?.model;
  try {
    const own = loadModel(config.semantic, schema, dialect);
    const verified = [...(await verifiedIn(store).all()).values()].filter(({ agent }) => agent === name);
    // A question such as "last month" is shown to the model with its date, and so is never reused as it stands.
    const examples = verified.map(({ question, sql, timeless, asOf }) => ({
      question: timeless ? question : `${question} (asked on ${calendarAt(asOf, loaded.config).today})`,
      sql,
    }));
    const declared = { ...own, version: digest(own.version, examples), examples: [...own.examples, ...examples] };
    model = await settleTimes(declared, readerOn(unrestricted(schema, declared, dialect)));
    const groups = Object.entries(loaded.config.groups).map(([group, { from, attributes }]) => [
      group,
      from ? undefined : Object.keys(attributes),
    ]);
    const mistakes = checkGrants(config.access ?? [], Object.fromEntries(groups), schema, model, dialect);
    if (mistakes.length > 0)
      throw new ConfigError(
        mistakes.map(({ path, message }) => loaded.locate({ path: ['agents', name, 'access', ...path], message })),
      );
  } catch (error) {
    if (!serving || !model || !(error instanceof ConfigError)) throw error;
    log.error(
      { agent: name, mistakes: error.diagnostics },
      'The schema no longer fits the config; what does not fit is not served',
    );
  }

  const key = digest(name, loaded.config.datasources[config.datasource]?.url, loaded.config.models.embedding?.model);
  // Embeddings are made from names and comments, never from cells.
  const catalog = await openCatalog({ schema, model, store: store.entries, key, embed: models.embed, log });
  const request = { grants: config.access, schema, model, dialect, minGroupSize: config.minGroupSize };
  const accessOf = (identity: Identity, alongWith?: Identity): Access => accessFor({ ...request, identity, alongWith });
  return {
    name,
    config,
    datasource,
    schema,
    model,
    catalog,
    accessOf,
    readerOf: (identity) => readerOn(accessOf(identity)),
    samplerOf: (identity) => readerOn(accessFor({ ...request, identity, minGroupSize: undefined })),
  };
}
