import { settingsKind, withSettings } from '../admin/settings.js';
import { openPython, type Python } from '../analysis/python.js';
import type { Config, DatasourceConfig } from '../config/config.js';
import { ConfigError } from '../config/diagnostic.js';
import type { LoadedConfig } from '../config/load-config.js';
import type { Datasource } from '../datasources/datasource.js';
import { digest } from '../digest.js';
import { verifiedIn } from '../learning/examples.js';
import { type Models, openModels } from '../llm/models.js';
import type { Log } from '../log.js';
import { Problem } from '../problem.js';
import type { Shared } from '../queue/shared.js';
import type { Store } from '../store/store.js';
import type { Agent } from './agent.js';
import { checkHome, settleHomes } from './agent-home.js';
import { openAgent } from './open-agent.js';
import { type DatasourceParts, openDatasource } from './open-datasource.js';
import { openUploads, type Uploads } from './uploads.js';

/** What the config declares and admins have added, opened on first use. */
export interface Workspace {
  config(): Config;
  /** What the file alone declares. */
  declared(): Config;
  models(): Models;
  python(): Python;
  readonly uploads: Uploads;
  datasource(name: string): Promise<Datasource>;
  /** One that no config names yet. */
  tryOut(declaration: DatasourceConfig): Promise<Datasource>;
  agent(name: string): Promise<Agent>;
  /** Throws a `ConfigError` if an agent of this config would not load. */
  vet(config: Config): Promise<void>;
  /** Switches to another config once all its agents load. On a `ConfigError` the current one keeps serving. */
  adopt(loaded: LoadedConfig): Promise<void>;
  /** Takes up what admins have changed, in any process. */
  follow(): Promise<void>;
  /** Follows changes in the datasources' schemas. */
  refresh(): Promise<void>;
  close(): Promise<void>;
}

export interface WorkspaceParts extends DatasourceParts {
  readonly store: Store;
  readonly shared: Shared;
  readonly log: Log;
}

/** One version of the config and what was made from it. */
interface Edition {
  readonly loaded: LoadedConfig;
  readonly models: Models;
  readonly python: Python;
  readonly agents: Map<string, Promise<Agent>>;
}

/** A datasource that an edit has dropped stays open for as long as a turn can last. */
const lingerMs = 11 * 60_000;

export async function openWorkspace(first: LoadedConfig, parts: WorkspaceParts): Promise<Workspace> {
  const { store, shared, now, log } = parts;
  const datasources = new Map<string, { opened: Promise<Datasource>; wantedAt: number }>();
  const editionOf = (file: LoadedConfig, config: Config): Edition => ({
    loaded: { ...file, config },
    models: openModels(config.models, now, shared),
    python: openPython(config.sandbox, store.entries, log),
    agents: new Map(),
  });
  const revision = async (): Promise<string> =>
    `${await store.records(settingsKind).revision()} ${await verifiedIn(store).revision()}`;
  const uploads = openUploads(parts);
  let declared = first;
  let seen = await revision();
  let current = editionOf(first, await withSettings(first.config, store));
  let adopting: Promise<unknown> = Promise.resolve();

  async function datasource(config: Config, name: string): Promise<Datasource> {
    const declaration = Object.hasOwn(config.datasources, name) && config.datasources[name];
    if (!declaration) throw new Problem('bad_request', `There is no datasource "${name}".`);
    return open(config, declaration);
  }

  function open(config: Config, declaration: DatasourceConfig): Promise<Datasource> {
    const key = digest(declaration, declaration.timezone ?? config.timezone);
    const opened =
      datasources.get(key)?.opened ??
      openDatasource(declaration, config.timezone, parts).then(({ datasource }) => datasource);
    datasources.set(key, { opened, wantedAt: now() });
    return opened;
  }

  async function agent({ loaded, models, agents }: Edition, name: string): Promise<Agent> {
    const config = Object.hasOwn(loaded.config.agents, name) && loaded.config.agents[name];
    if (!config) throw new Problem('unbound', `There is no agent "${name}".`);
    if (!agents.has(name)) await checkHome(loaded, name, store);
    const source = await datasource(loaded.config, config.datasource);
    const schema = await source.schema();
    const known = agents.get(name);
    const last = await known?.catch(() => undefined);
    if (last?.schema === schema) return last;
    if (agents.get(name) === known)
      agents.set(name, openAgent({ name, loaded, config, datasource: source, schema, models, store, log }, last));
    return agents.get(name) as Promise<Agent>;
  }

  /** Mistakes in the agents of `strict` are thrown. Any other agent fails alone, so that the console can still mend it. */
  async function load(edition: Edition, strict: Config): Promise<Edition> {
    const diagnostics = await Promise.all(
      Object.keys(edition.loaded.config.agents).map((name) =>
        agent(edition, name).then(
          () => [],
          (error: unknown) => {
            if (error instanceof ConfigError && Object.hasOwn(strict.agents, name)) return error.diagnostics;
            log.warn({ err: error, agent: name }, 'An agent cannot be opened; its next question tries again');
            return [];
          },
        ),
      ),
    );
    if (diagnostics.flat().length > 0) throw new ConfigError(diagnostics.flat());
    return edition;
  }

  async function adopt(file: LoadedConfig): Promise<void> {
    const read = await revision();
    const config = await withSettings(file.config, store);
    // Not before: a change that the store failed to give, such as a grant taken away, must be asked for again.
    seen = read;
    current = await load(editionOf(file, config), file.config);
    declared = file;
    await settleHomes(current.loaded, store);
  }

  /** One at a time, so that a slow older config cannot land on top of a newer one. */
  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = adopting.then(work, work);
    adopting = done;
    return done;
  }

  return {
    config: () => current.loaded.config,
    declared: () => declared.config,
    models: () => current.models,
    python: () => current.python,
    uploads,
    datasource: (name) => datasource(current.loaded.config, name),
    tryOut: (declaration) => open(current.loaded.config, declaration),
    agent: (name) => agent(current, name),
    vet: async (config) => void (await load(editionOf(declared, config), config)),
    adopt: (file) => inTurn(() => adopt(file)),
    follow: () => inTurn(async () => ((await revision()) === seen ? undefined : adopt(declared))),
    async refresh() {
      const { config } = current.loaded;
      for (const name of Object.keys(config.datasources)) {
        await datasource(config, name)
          .then((source) => source.refresh())
          .catch((error: unknown) => log.warn({ err: error, datasource: name }, 'A schema could not be read again'));
      }
      for (const [key, { opened, wantedAt }] of datasources) {
        if (now() - wantedAt > lingerMs && datasources.delete(key))
          await opened.then(
            (source) => source.close(),
            () => {},
          );
      }
    },
    async close() {
      await uploads.close();
      await Promise.allSettled([...datasources.values()].map(async ({ opened }) => (await opened).close()));
    },
  };
}
