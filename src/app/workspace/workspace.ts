import type { Agent } from '../../agent/agent.js';
import type { ResultTables } from '../../agent/sources/result-tables.js';
import { openToolServers, type ToolServers } from '../../agent/tools/tool-servers.js';
import { createPythonService, type PythonService } from '../../analysis/python-service.js';
import { ConfigError } from '../../base/config-file/diagnostic.js';
import { digest } from '../../base/digest.js';
import { createLock } from '../../base/lock.js';
import type { Log } from '../../base/log.js';
import { Problem } from '../../base/problem.js';
import { verifiedExampleRecords } from '../../conversation/feedback/verified-examples.js';
import type { UploadAgents } from '../../conversation/uploads.js';
import type { Datasource } from '../../datasources/datasource.js';
import type { DatasourceConfig } from '../../datasources/datasource-config.js';
import { type Models, openModels } from '../../llm/models.js';
import type { ClusterResources } from '../../queue/cluster-resources.js';
import type { Store } from '../../store/store.js';
import { mergeConsoleSettings, settingsRecordKind } from '../admin/settings.js';
import type { Config } from '../config/config.js';
import type { LoadedConfig } from '../config/load-config.js';
import { checkAgentOrigin, saveAgentOrigins } from './agent-origin.js';
import { type ColumnSampler, createColumnSampler, type SamplingLimits } from './column-sampler.js';
import { openAgent } from './open-agent.js';
import { type DatasourceDependencies, openDatasource } from './open-datasource.js';
import { createResultTables } from './open-result-tables.js';
import { openUploadAgents } from './uploads.js';

/** What the config declares and admins have added, opened on first use. */
export interface Workspace {
  config(): Config;
  /** What the file alone declares. */
  fileConfig(): Config;
  models(): Models;
  python(): PythonService;
  readonly resultTables: ResultTables;
  readonly toolServers: ToolServers;
  readonly uploads: UploadAgents;
  datasource(name: string): Promise<Datasource>;
  /** Opens a datasource that is not in the config yet, to test it. */
  openUnsavedDatasource(datasourceConfig: DatasourceConfig): Promise<Datasource>;
  agent(name: string): Promise<Agent>;
  /** Throws a `ConfigError` if an agent of this config would not load. */
  validate(config: Config): Promise<void>;
  /** Switches to another config once all its agents load. On a `ConfigError` the current one keeps serving. */
  applyConfig(loaded: LoadedConfig): Promise<void>;
  /** Applies the changes that admins made in any process. */
  reloadSettings(): Promise<void>;
  refreshSchemas(): Promise<void>;
  /** Samples the agent's columns that are not judged yet or are due again. The next `agent` call has the verdicts. */
  sampleColumns(name: string, limits: SamplingLimits): Promise<void>;
  close(): Promise<void>;
}

export interface WorkspaceDependencies extends DatasourceDependencies {
  readonly store: Store;
  readonly shared: ClusterResources;
  readonly log: Log;
  /** How far a time column is read to see its format. Only for a workspace that answers no questions. */
  readonly maxScannedRows?: number;
}

/** One version of the config and what was made from it. */
interface ConfigVersion {
  readonly loaded: LoadedConfig;
  readonly models: Models;
  readonly python: PythonService;
  readonly agents: Map<string, Promise<Agent>>;
}

/** A datasource that an edit has dropped stays open for as long as a turn can last. */
const unusedDatasourceTtlMs = 11 * 60_000;

export async function openWorkspace(first: LoadedConfig, dependencies: WorkspaceDependencies): Promise<Workspace> {
  const { store, shared, now, log, maxScannedRows } = dependencies;
  const datasources = new Map<string, { opened: Promise<Datasource>; wantedAt: number }>();
  const samplers = new WeakMap<Datasource, ColumnSampler>();
  const createConfigVersion = (file: LoadedConfig, config: Config): ConfigVersion => ({
    loaded: { ...file, config },
    models: openModels(config.models, now, shared),
    python: createPythonService(config.sandbox, store.entries, log),
    agents: new Map(),
  });
  const revision = async (): Promise<string> =>
    `${await store.records(settingsRecordKind).revision()} ${await verifiedExampleRecords(store).revision()}`;
  const uploads = openUploadAgents(dependencies);
  const toolServers = openToolServers({ entries: store.entries, log });
  let loadedFile = first;
  let appliedRevision = await revision();
  let current = createConfigVersion(first, await mergeConsoleSettings(first.config, store));
  // A slow older config must not overwrite a newer one.
  const runExclusive = createLock();

  async function datasource(config: Config, name: string): Promise<Datasource> {
    const datasourceConfig = Object.hasOwn(config.datasources, name) && config.datasources[name];
    if (!datasourceConfig) throw new Problem('datasource_unknown', { name });
    return open(config, datasourceConfig);
  }

  function open(config: Config, datasourceConfig: DatasourceConfig): Promise<Datasource> {
    const key = digest(datasourceConfig, datasourceConfig.timezone ?? config.timezone);
    const opened =
      datasources.get(key)?.opened ??
      openDatasource(datasourceConfig, config.timezone, dependencies).then(({ datasource }) => datasource);
    datasources.set(key, { opened, wantedAt: now() });
    return opened;
  }

  async function agent({ loaded, models, agents }: ConfigVersion, name: string): Promise<Agent> {
    const config = Object.hasOwn(loaded.config.agents, name) && loaded.config.agents[name];
    if (!config) throw new Problem('bound_agent_gone', { name });
    if (!agents.has(name)) await checkAgentOrigin(loaded, name, store);
    const source = await datasource(loaded.config, config.datasource);
    const schema = await source.schema();
    const known = agents.get(name);
    const last = await known?.catch(() => undefined);
    const sampler =
      samplers.get(source) ??
      createColumnSampler(source, digest(loaded.config.datasources[config.datasource]?.url), {
        store: store.entries,
        now,
        log,
      });
    samplers.set(source, sampler);
    if (last?.schema === schema && sampler.isCurrent(last.model)) return last;
    if (agents.get(name) === known)
      agents.set(
        name,
        openAgent(
          { name, loaded, config, datasource: source, schema, sampler, models, store, now, log, maxScannedRows },
          last,
        ),
      );
    return agents.get(name) as Promise<Agent>;
  }

  /**
   * Throws for mistakes in the agents of `strict`. Any other agent fails on its own, so that it can still be fixed in
   * the console.
   */
  async function openAllAgents(version: ConfigVersion, strict: Config): Promise<ConfigVersion> {
    const diagnostics = await Promise.all(
      Object.keys(version.loaded.config.agents).map((name) =>
        agent(version, name).then(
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
    return version;
  }

  async function applyConfig(file: LoadedConfig): Promise<void> {
    const latestRevision = await revision();
    const config = await mergeConsoleSettings(file.config, store);
    // Set only after the read succeeds. If the store fails, a change such as a revoked grant must be read again.
    appliedRevision = latestRevision;
    current = await openAllAgents(createConfigVersion(file, config), file.config);
    loadedFile = file;
    await saveAgentOrigins(current.loaded, store);
  }

  return {
    config: () => current.loaded.config,
    fileConfig: () => loadedFile.config,
    models: () => current.models,
    python: () => current.python,
    uploads,
    toolServers,
    resultTables: createResultTables(dependencies),
    datasource: (name) => datasource(current.loaded.config, name),
    openUnsavedDatasource: (datasourceConfig) => open(current.loaded.config, datasourceConfig),
    agent: (name) => agent(current, name),
    validate: async (config) => void (await openAllAgents(createConfigVersion(loadedFile, config), config)),
    applyConfig: (file) => runExclusive(() => applyConfig(file)),
    reloadSettings: () =>
      runExclusive(async () => ((await revision()) === appliedRevision ? undefined : applyConfig(loadedFile))),
    async sampleColumns(name, limits) {
      const version = current;
      const { config, schema } = await agent(version, name);
      const source = await datasource(version.loaded.config, config.datasource);
      await samplers.get(source)?.sampleDue(schema, limits);
    },
    async refreshSchemas() {
      const { config } = current.loaded;
      for (const name of Object.keys(config.datasources)) {
        await datasource(config, name)
          .then((source) => source.refresh())
          .catch((error: unknown) => log.warn({ err: error, datasource: name }, 'A schema could not be read again'));
      }
      for (const [key, { opened, wantedAt }] of datasources) {
        if (now() - wantedAt > unusedDatasourceTtlMs && datasources.delete(key))
          await opened.then(
            (source) => source.close(),
            () => {},
          );
      }
    },
    async close() {
      await Promise.all([uploads.close(), toolServers.close()]);
      await Promise.allSettled([...datasources.values()].map(async ({ opened }) => (await opened).close()));
    },
  };
}
