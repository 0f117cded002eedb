import type { AddressInfo } from 'node:net';
import { createRasterizer } from '../src/charts/rasterizer.js';
import type { Config } from '../src/config/config.js';
import type { LoadedConfig } from '../src/config/load-config.js';
import { Problem } from '../src/problem.js';
import { repeat } from '../src/repeat.js';
import { openRuntime, type Runtime, type RuntimeParts } from '../src/runtime.js';
import { startUpkeep } from '../src/upkeep.js';
import { followEdits } from '../src/workspace/watch.js';
import type { Parts } from './cli/parts.js';
import { createHosts, type Wanted } from './hosts.js';
import { createLogin } from './web/login.js';
import { createHealthServer, createServer } from './web/server.js';
import { wantedPlayground } from './web/wanted-playground.js';

export interface Service {
  readonly runtime: Runtime;
  /** Empty for a worker with no port. */
  readonly url: string;
  /** Signs a browser in. */
  readonly link: string;
  close(): Promise<void>;
}

export interface Listening {
  readonly host?: string;
  readonly port?: number;
}

const editPollMs = 1000;
const botRetryMs = 30_000;

/** Bots, workers and web in one process, following edits to the config. With `onlyWork` it takes no events. */
export async function startService(
  load: () => Promise<LoadedConfig>,
  parts: RuntimeParts & Pick<Parts, 'openSurface'>,
  port?: number,
  { host, onlyWork = false }: { readonly host?: string; readonly onlyWork?: boolean } = {},
): Promise<Service> {
  const loaded = await load();
  const runtime = await openRuntime(loaded, parts);
  const { workspace, log } = runtime;
  const rasterizer = createRasterizer();
  const hosts = createHosts(runtime, rasterizer.rasterize);
  const login = createLogin();
  const server = onlyWork ? createHealthServer(runtime, hosts) : createServer(runtime, hosts, login, rasterizer);
  const listens = !onlyWork || port !== undefined;
  const chores: (() => Promise<void>)[] = [];

  let synced: Config | undefined;
  const syncHosts = (): Promise<void> => {
    synced = workspace.config();
    const bots = Object.entries(workspace.config().bots).map(
      ([name, bot]): Wanted => ({
        name,
        settings: { ...bot, agent: undefined },
        defaultAgent: () => workspace.config().bots[name]?.agent,
        deaf: onlyWork,
        open: (context) => parts.openSurface(bot, context),
      }),
    );
    return hosts.sync(onlyWork ? bots : [...bots, { ...wantedPlayground(runtime, login), local: true }]);
  };
  const adopt = async (next: LoadedConfig): Promise<void> => {
    await workspace.adopt(next);
    await syncHosts();
  };
  const followAdmins = async (): Promise<void> => {
    await workspace.follow();
    if (workspace.config() !== synced) await syncHosts();
  };
  async function close(): Promise<void> {
    const choresDone = Promise.all(chores.map((stop) => stop()));
    // Events are stored until the last moment, since neither platform sends a click twice.
    await runtime.worker.drain();
    await hosts.stop();
    await Promise.all([server.close(), choresDone]);
    await runtime.close();
    await rasterizer.close();
  }

  try {
    const settings = { host: host ?? loaded.config.server.host, port: port ?? loaded.config.server.port };
    await (listens ? server.listen(settings) : server.ready()).then(undefined, (error: Error) =>
      Promise.reject(new Problem('bad_request', `${error.message}. Choose another port with --port.`)),
    );
    await Promise.all([rasterizer.warm(), adopt(loaded)]);
  } catch (error) {
    await close();
    throw error;
  }
  chores.push(
    repeat(editPollMs, followEdits(loaded, load, adopt, log), log),
    repeat(editPollMs, followAdmins, log),
    repeat(botRetryMs, syncHosts, log),
    startUpkeep(runtime),
  );

  const url = listens ? urlOf(server.server.address() as AddressInfo) : '';
  return { runtime, url, link: onlyWork ? '' : login.link(loaded.config.server.url ?? url), close };
}

function urlOf({ address, family, port }: AddressInfo): string {
  const host = ['0.0.0.0', '::'].includes(address) ? 'localhost' : family === 'IPv6' ? `[${address}]` : address;
  return `http://${host}:${port}`;
}
