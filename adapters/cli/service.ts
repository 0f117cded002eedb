import type { AddressInfo } from 'node:net';
import { serverUrl } from '../../src/app/admin/sign-in.js';
import type { Config } from '../../src/app/config/config.js';
import type { LoadedConfig } from '../../src/app/config/load-config.js';
import { startBackgroundTasks } from '../../src/app/runtime/background-tasks.js';
import { openRuntime, type Runtime, type RuntimeDependencies } from '../../src/app/runtime/runtime.js';
import { createConfigPoller } from '../../src/app/workspace/config-poller.js';
import { UsageError } from '../../src/base/problem.js';
import { runPeriodically } from '../../src/base/run-periodically.js';
import { createRasterizer } from '../../src/charts/render/rasterizer.js';
import { type BotSpec, createBotManager } from '../shared/bot-manager.js';
import { createOperatorLogin, operatorLinkTtlMs } from '../web/operator-login.js';
import { playgroundBotSpec } from '../web/playground/bot-spec.js';
import { createHealthServer, createWebServer } from '../web/server.js';
import type { CliDependencies } from './dependencies.js';

export interface RunningService {
  readonly runtime: Runtime;
  /** Empty for a worker with no port. */
  readonly url: string;
  /** Opening this link signs a browser in as the operator. */
  readonly signInLink: string;
  close(): Promise<void>;
}

export interface ListenOptions {
  readonly host?: string;
  readonly port?: number;
}

const configPollMs = 1000;
const botRetryMs = 30_000;

/**
 * Runs the bots, the worker and the web server in one process, and reloads the config when it changes. With `onlyWork`
 * it receives no events.
 */
export async function startService(
  load: () => Promise<LoadedConfig>,
  dependencies: RuntimeDependencies & Pick<CliDependencies, 'openChatAdapter' | 'botChecks' | 'apps'>,
  port?: number,
  { host, onlyWork = false }: { readonly host?: string; readonly onlyWork?: boolean } = {},
): Promise<RunningService> {
  const loaded = await load();
  const runtime = await openRuntime(loaded, dependencies);
  const { workspace, log } = runtime;
  const rasterizer = createRasterizer();
  const botManager = createBotManager(runtime, rasterizer.rasterize);
  const login = createOperatorLogin(runtime.store.entries);
  const server = onlyWork
    ? createHealthServer(runtime, botManager)
    : createWebServer(runtime, botManager, login, rasterizer, dependencies);
  const listens = !onlyWork || port !== undefined;
  const stopBackgroundTasks: (() => Promise<void>)[] = [];

  let syncedConfig: Config | undefined;
  const syncBots = (): Promise<void> => {
    syncedConfig = workspace.config();
    const bots = Object.entries(workspace.config().bots).map(
      ([name, bot]): BotSpec => ({
        name,
        settings: { ...bot, agent: undefined },
        defaultAgent: () => workspace.config().bots[name]?.agent,
        sendOnly: onlyWork,
        open: (context) => dependencies.openChatAdapter(bot, context),
      }),
    );
    return botManager.sync([...bots, { ...playgroundBotSpec(runtime, login), sendOnly: onlyWork }]);
  };
  const applyConfig = async (next: LoadedConfig): Promise<void> => {
    await workspace.applyConfig(next);
    await syncBots();
  };
  const applyConsoleChanges = async (): Promise<void> => {
    await workspace.reloadSettings();
    if (workspace.config() !== syncedConfig) await syncBots();
  };
  async function close(): Promise<void> {
    const backgroundTasksStopped = Promise.all(stopBackgroundTasks.map((stop) => stop()));
    // Keep receiving events while turns finish, because neither platform resends a click.
    await runtime.worker.drain();
    await botManager.stop();
    await Promise.all([server.close(), backgroundTasksStopped]);
    await runtime.close();
    await rasterizer.close();
  }

  try {
    const settings = { host: host ?? loaded.config.server.host, port: port ?? loaded.config.server.port };
    await (listens ? server.listen(settings) : server.ready()).then(undefined, (error: NodeJS.ErrnoException) =>
      Promise.reject(explainListenError(error)),
    );
    await Promise.all([rasterizer.warm(), applyConfig(loaded), onlyWork || login.shareLink()]);
  } catch (error) {
    await close();
    throw error;
  }
  stopBackgroundTasks.push(
    runPeriodically(configPollMs, createConfigPoller(loaded, load, applyConfig, log), log),
    runPeriodically(configPollMs, applyConsoleChanges, log),
    runPeriodically(botRetryMs, syncBots, log),
    ...(onlyWork ? [] : [runPeriodically(operatorLinkTtlMs / 3, login.shareLink, log)]),
    startBackgroundTasks(runtime),
  );

  const bound = server.server.address() as AddressInfo;
  const url = listens ? serverUrl(bound.address, bound.port) : '';
  const home = loaded.config.server.url ?? url;
  // With no agent there is nothing to ask yet, so the link opens the console's guide.
  const start = Object.keys(workspace.config().agents).length > 0 ? home : `${home.replace(/\/$/, '')}/console/start`;
  return { runtime, url, signInLink: onlyWork ? '' : login.link(start), close };
}

/** An error from the operating system is about the host or the port. Any other is a bug. */
function explainListenError(error: NodeJS.ErrnoException): Error {
  if (error.syscall !== 'listen' && error.syscall !== 'getaddrinfo') return error;
  const isAboutPort = error.code === 'EADDRINUSE' || error.code === 'EACCES';
  return new UsageError(isAboutPort ? `${error.message}. Choose another port with --port.` : error.message);
}
