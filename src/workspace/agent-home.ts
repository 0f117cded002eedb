import type { Config } from '../config/config.js';
import { ConfigError } from '../config/diagnostic.js';
import type { LoadedConfig } from '../config/load-config.js';
import { digest } from '../digest.js';
import { keptUnder } from '../learning/forget-agent.js';
import type { Records } from '../store/records.js';
import type { Store } from '../store/store.js';

/** The datasource that an agent was last served from, and so the one that what is stored under its name is about. */
interface Home {
  readonly datasource: string;
  /** Digests: of the URL without its account and parameters, and of the name of the database or file. */
  readonly address: string;
  readonly database: string;
}

/**
 * Editing a config deletes nothing, so an agent that comes back finds what it had. Throws a `ConfigError` if that would
 * hand it to an agent on other data. A datasource that was only renamed, or moved to another host, is the same.
 */
export async function checkHome({ config, locate }: LoadedConfig, name: string, store: Store): Promise<void> {
  const [was, is] = [await homesIn(store).get(name), homeOf(config, name)];
  if (!was || was.address === is.address || config.agents[name]?.keepFrom === was.datasource) return;
  if (was.datasource === is.datasource && was.database === is.database) return;
  if ((await keptUnder(store, name)).length === 0) return;
  const message =
    `The store holds examples, knowledge, schedules or chat bindings that "${name}" got on another database, ` +
    `as the datasource "${was.datasource}". To keep them, add keepFrom: ${was.datasource} to the agent. ` +
    'To start without them, give the agent another name.';
  throw new ConfigError([locate({ path: ['agents', name, 'datasource'], message })]);
}

/** Records where the agents of a config that is now served are. One that was refused keeps its old home. */
export async function settleHomes(loaded: LoadedConfig, store: Store): Promise<void> {
  const known = await homesIn(store).all();
  for (const name of Object.keys(loaded.config.agents)) {
    const home = homeOf(loaded.config, name);
    if (digest(home) === digest(known.get(name))) continue;
    await checkHome(loaded, name, store).then(
      () => homesIn(store).put(name, home),
      (error: unknown) => (error instanceof ConfigError ? undefined : Promise.reject(error)),
    );
  }
}

function homeOf({ agents, datasources }: Config, name: string): Home {
  const datasource = agents[name]?.datasource ?? '';
  const address = (datasources[datasource]?.url ?? '').replace(/(?<=\/\/)[^/]*@|\?.*/g, '');
  return { datasource, address: digest(address), database: digest(address.split(/[\\/]/).at(-1)) };
}

function homesIn(store: Store): Records<Home> {
  return store.records('agent-home');
}
