import { once } from 'node:events';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { openApiKeys } from '../../src/access/api-keys.js';
import { openRuntime } from '../../src/app/runtime/runtime.js';
import { createConfigPoller } from '../../src/app/workspace/config-poller.js';
import { UsageError } from '../../src/base/problem.js';
import { runPeriodically } from '../../src/base/run-periodically.js';
import { createTabletalkMcpServer } from '../mcp/server.js';
import { parseCallerRequest } from '../shared/api/caller-request.js';
import { type ApiCaller, createApiOperations } from '../shared/api/operations.js';
import { type ConfigSourceOptions, loadCommandConfig } from './config-source.js';
import type { CliDependencies } from './dependencies.js';

export interface McpCommandOptions extends ConfigSourceOptions {
  /** The only agent to serve. */
  readonly agent?: string;
  readonly as?: string;
}

const configPollMs = 1000;

/**
 * Serves MCP on standard input and output until the client disconnects. Acts as the owner of `TABLETALK_API_KEY`, or as
 * the person in `--as`.
 */
export async function runMcpCommand(options: McpCommandOptions, dependencies: CliDependencies): Promise<number> {
  const key = dependencies.environment.TABLETALK_API_KEY;
  if (key !== undefined && options.as) throw new UsageError('Give either TABLETALK_API_KEY or --as.');
  const load = (): ReturnType<typeof loadCommandConfig> => loadCommandConfig(options, dependencies);
  const loaded = await load();
  const runtime = await openRuntime(loaded, dependencies);
  const { workspace, store, log } = runtime;
  const operations = createApiOperations(runtime);

  async function resolveCaller(): Promise<ApiCaller> {
    const allowedAgents = options.agent === undefined ? undefined : [options.agent];
    if (key === undefined) return { via: 'mcp', as: options.as, agents: allowedAgents };
    const found = await openApiKeys(store).verify(key);
    if (!found) throw new UsageError('TABLETALK_API_KEY is not a valid key.');
    return {
      via: 'mcp',
      as: found.person,
      apiKey: found.name,
      agents: allowedAgents?.filter((name) => found.agents?.includes(name) ?? true) ?? found.agents,
    };
  }

  // A session can last for days, so reload the config to pick up revoked grants.
  const reloadIfChanged = createConfigPoller(loaded, load, workspace.applyConfig, log);
  const stopReloading = runPeriodically(
    configPollMs,
    async () => void (await reloadIfChanged().then(workspace.reloadSettings)),
    log,
  );
  try {
    parseCallerRequest({ ...options, text: 'Checking the options' }, workspace.config());
    await resolveCaller();
    const stopRequested = Promise.race([once(process.stdin, 'end'), once(process, 'SIGINT'), once(process, 'SIGTERM')]);
    const served = serveStdio(() => createTabletalkMcpServer(operations, resolveCaller), {
      onerror: (error) => log.warn({ err: error }, 'An MCP message was refused'),
    });
    await stopRequested;
    await served.close();
    await operations.waitUntilIdle();
    return 0;
  } finally {
    await stopReloading();
    await runtime.close();
  }
}
