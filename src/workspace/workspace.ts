import type { Config } from '../config/config.js';
import { ConfigError } from '../config/diagnostic.js';
import type { LoadedConfig } from '../config/load-config.js';
import { type Datasource, datasourceOn } from '../datasources/datasource.js';
import type { Driver, DriverSettings } from '../datasources/driver.js';
import { digest } from '../digest.js';
import { type Models, openModels } from '../llm/models.js';
import type { Log } from '../log.js';
import { Problem } from '../problem.js';
import type { KeyValue } from '../store/key-value.js';
import { type Agent, openAgent } from './agent.js';

/** What the config declares, opened on first use. */
export interface Workspace {
  config(): Config;
  models(): Models;
  datasource(name: string): Promise<Datasource>;
  agent(name: string): Promise<Agent>;
  /** Switches to another config once all its agents load. On a `ConfigError` the current one keeps serving. */
  adopt(loaded: LoadedConfig): Promise<void>;
  /** Follows changes in the datasources' schemas. */
  refresh(): Promise<void>;
  close(): Promise<void>;
}

export interface WorkspaceParts {
  readonly openDriver: (settings: DriverSettings) => Promise<Driver>;
  readonly store: KeyValue;
  readonly now: () => number;
  readonly log: Log;
}

/** One version of the config and what was made from it. */
interface Edition {
  readonly loaded: LoadedConfig;
  readonly models: Models;
  readonly agents: Map<string, Promise<Agent>>;
}

/** A datasource that an edit has dropped stays open for as long as a turn can last. */
const lingerMs = 11 * 60_000;

export function openWorkspace(first: LoadedConfig, { openDriver, store, now, log }: WorkspaceParts): Workspace {
  const datasources = new Map<string, { opened: Promise<Datasource>; wantedAt: number }>();
  const editionOf = (loaded: LoadedConfig): Edition => ({
    loaded,
    models: openModels(loaded.config.models, now),
    agents: new Map(),
  });
  let current = editionOf(first);

  function datasource(config: Config, name: string): Promise<Datasource> {
    const declared = config.datasources[name];
    if (!declared) throw new Problem('bad_request', `There is no datasource "${name}".`);
    const settings = { timezone: config.timezone, ...declared };
    const opened =
      datasources.get(digest(settings))?.opened ??
      openDriver({ ...settings, timeoutMs: settings.timeout }).then((driver) => datasourceOn(driver, settings, now));
    datasources.set(digest(settings), { opened, wantedAt: now() });
    return opened;
  }

  async function agent({ loaded, models, agents }: Edition, name: string): Promise<Agent> {
    const config = Object.hasOwn(loaded.config.agents, name) ? loaded.config.agents[name] : undefined;
    if (!config) throw new Problem('unbound', `There is no agent "${name}".`);
    const source = await datasource(loaded.config, config.datasource);
    const schema = await source.schema();
    const known = agents.get(name);
    const last = await known?.catch(() => undefined);
    if (last?.schema === schema) return last;
    if (agents.get(name) === known)
      agents.set(name, openAgent({ name, loaded, config, datasource: source, schema, models, store, log }, last));
    return agents.get(name) as Promise<Agent>;
  }

  return {
    config: () => current.loaded.config,
    models: () => current.models,
    datasource: async (name) => datasource(current.loaded.config, name),
    agent: (name) => agent(current, name),
    async adopt(loaded) {
      const next = editionOf(loaded);
      const opened = await Promise.allSettled(Object.keys(loaded.config.agents).map((name) => agent(next, name)));
      const errors = opened.flatMap((result) => (result.status === 'rejected' ? [result.reason as unknown] : []));
      const diagnostics = errors.flatMap((error) => (error instanceof ConfigError ? error.diagnostics : []));
      if (diagnostics.length > 0) throw new ConfigError(diagnostics);
      for (const error of errors)
        log.warn({ err: error }, 'An agent cannot reach its datasource; its next question tries again');
      current = next;
    },
    async refresh() {
      const { config } = current.loaded;
      for (const name of Object.keys(config.datasources)) {
        await datasource(config, name)
          .then((source) => source.refresh())
          .catch((error: unknown) => log.warn({ err: error, datasource: name }, 'A schema could not be read again'));
      }
      for (const [key, { opened, wantedAt }] of datasources) {
        if (now() - wantedAt > lingerMs && datasources.delete(key)) await (await opened).close();
      }
    },
    async close() {
      await Promise.allSettled([...datasources.values()].map(async ({ opened }) => (await opened).close()));
    },
  };
}
