import { once } from 'node:events';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { apiKeysIn } from '../../src/access/api-keys.js';
import { Problem } from '../../src/problem.js';
import { repeat } from '../../src/repeat.js';
import { openRuntime } from '../../src/runtime.js';
import { followEdits } from '../../src/workspace/watch.js';
import { mcpServer } from '../mcp/server.js';
import { readRequest } from '../request.js';
import { type Caller, operationsOn } from '../web/api/operations.js';
import type { Parts } from './parts.js';
import { configFrom, type SourceOptions } from './source.js';

export interface McpOptions extends SourceOptions {
  /** The only agent to serve. */
  readonly agent?: string;
  readonly as?: string;
}

const editPollMs = 1000;

/** Serves MCP on standard input and output until the client goes, as `TABLETALK_API_KEY`'s person or as `--as`. */
export async function mcp(options: McpOptions, parts: Parts): Promise<number> {
  const key = parts.environment.TABLETALK_API_KEY;
  if (key !== undefined && options.as) throw new Problem('bad_request', 'Give either TABLETALK_API_KEY or --as.');
  const load = (): ReturnType<typeof configFrom> => configFrom(options, parts);
  const loaded = await load();
  const runtime = await openRuntime(loaded, parts);
  const { workspace, store, log } = runtime;
  const operations = operationsOn(runtime);

  async function caller(): Promise<Caller> {
    const only = options.agent === undefined ? undefined : [options.agent];
    if (key === undefined) return { via: 'mcp', as: options.as, agents: only };
    const found = await apiKeysIn(store).verify(key);
    if (!found) throw new Problem('bad_request', 'TABLETALK_API_KEY is not a valid key.');
    return {
      via: 'mcp',
      as: found.person,
      apiKey: found.name,
      agents: only?.filter((name) => found.agents?.includes(name) ?? true) ?? found.agents,
    };
  }

  // A session can last for days, and must not keep grants that have been taken away.
  const follow = followEdits(loaded, load, workspace.adopt, log);
  const stopFollowing = repeat(editPollMs, async () => void (await follow().then(workspace.follow)), log);
  try {
    readRequest({ ...options, text: 'Checking the options' }, workspace.config());
    await caller();
    const told = Promise.race([once(process.stdin, 'end'), once(process, 'SIGINT'), once(process, 'SIGTERM')]);
    const served = serveStdio(() => mcpServer(operations, caller), {
      onerror: (error) => log.warn({ err: error }, 'An MCP message was refused'),
    });
    await told;
    await served.close();
    await operations.idle();
    return 0;
  } finally {
    await stopFollowing();
    await runtime.close();
  }
}
