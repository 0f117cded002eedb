import { ConfigError } from '../../base/config-file/diagnostic.js';
import { digest } from '../../base/digest.js';
import { Problem, problemMessage } from '../../base/problem.js';
import type { RecordStore } from '../../store/records.js';
import type { Store } from '../../store/store.js';
import { countAgentData } from '../admin/delete-agent-data.js';
import type { Config } from '../config/config.js';
import type { LoadedConfig } from '../config/load-config.js';

/** The datasource that an agent last used. The data stored under the agent's name refers to this datasource. */
interface AgentOrigin {
  readonly datasource: string;
  /** Digests: of the URL without its account and parameters, and of the name of the database or file. */
  readonly address: string;
  readonly database: string;
}

/**
 * Editing the config deletes no stored data, so a re-added agent gets its data back. Throws a `ConfigError` if that
 * data belongs to a different database. A datasource that was only renamed, or moved to another host, counts as the
 * same.
 */
export async function checkAgentOrigin({ config, locate }: LoadedConfig, name: string, store: Store): Promise<void> {
  const [previous, current] = [await originRecords(store).get(name), currentOrigin(config, name)];
  if (!previous || previous.address === current.address || config.agents[name]?.keepFrom === previous.datasource)
    return;
  if (previous.datasource === current.datasource && previous.database === current.database) return;
  if ((await countAgentData(store, name)).length === 0) return;
  const cause = problemMessage('agent_database_changed', { agent: name, datasource: previous.datasource });
  throw new ConfigError([locate({ path: ['agents', name, 'datasource'], ...cause })]);
}

/**
 * An agent added in the console is a new agent, even on the same database. Throws a `Problem` if it would get the data
 * of an earlier agent of that name without asking for it.
 */
export async function checkNewAgentName(config: Config, name: string, store: Store): Promise<void> {
  const { datasource } = (await originRecords(store).get(name)) ?? currentOrigin(config, name);
  if (config.agents[name]?.keepFrom === datasource) return;
  if ((await countAgentData(store, name)).length > 0)
    throw new Problem('agent_name_has_data', { agent: name, datasource });
}

/** Records the datasource of each agent in the active config. An agent that fails the check keeps its old record. */
export async function saveAgentOrigins(loaded: LoadedConfig, store: Store): Promise<void> {
  const known = await originRecords(store).all();
  for (const name of Object.keys(loaded.config.agents)) {
    const origin = currentOrigin(loaded.config, name);
    if (digest(origin) === digest(known.get(name))) continue;
    await checkAgentOrigin(loaded, name, store).then(
      () => originRecords(store).put(name, origin),
      (error: unknown) => (error instanceof ConfigError ? undefined : Promise.reject(error)),
    );
  }
}

function currentOrigin({ agents, datasources }: Config, name: string): AgentOrigin {
  const datasource = agents[name]?.datasource ?? '';
  const address = datasourceAddress(datasources[datasource]?.url);
  return { datasource, address: digest(address), database: digest(address.split(/[\\/]/).at(-1)) };
}

/** The URL without its account and parameters. */
export function datasourceAddress(url: string = ''): string {
  return url.replace(/(?<=\/\/)[^/]*@|\?.*/g, '');
}

function originRecords(store: Store): RecordStore<AgentOrigin> {
  return store.records('agent-origin');
}
