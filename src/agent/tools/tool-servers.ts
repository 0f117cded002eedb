import type { Client, Tool } from '@modelcontextprotocol/client';
import { LRUCache } from 'lru-cache';
import { digest } from '../../base/digest.js';
import type { Log } from '../../base/log.js';
import { Problem } from '../../base/problem.js';
import { retryTransient } from '../../base/retry-transient.js';
import type { KeyValueStore } from '../../store/key-value.js';
import { budget } from '../budget.js';
import type { ToolServerConfig } from './tool-server-config.js';

export interface ToolCall {
  readonly name: string;
  readonly arguments?: Record<string, unknown>;
}

export interface ToolOutput {
  readonly text: string;
  readonly isError: boolean;
}

/** Connections to MCP servers, opened on first use. */
export interface ToolServers {
  /** The allowed tools. None if the server cannot be reached. */
  list(config: ToolServerConfig): Promise<readonly Tool[]>;
  /** For a call that is safe to repeat. It is retried if it fails at once. */
  read(config: ToolServerConfig, call: ToolCall, signal: AbortSignal): Promise<ToolOutput>;
  /** Sends the call at most once for this key, in any process. Later calls get the same output. */
  callOnce(key: string, config: ToolServerConfig, call: ToolCall, signal: AbortSignal): Promise<ToolOutput>;
  close(): Promise<void>;
}

const retryPausesMs = [200, 800];
const idleMs = 30 * 60_000;
const toolListMs = 5 * 60_000;
/** For this long after a failure, questions do not wait for the server again. */
const failedListMs = 30_000;

/** The SDK is slow to load, and most agents have no tools. */
const loadClient = () => import('./connect-tool-server.js');

export function openToolServers({ entries, log }: { entries: KeyValueStore; log: Log }): ToolServers {
  const closing = new Set<Promise<unknown>>();
  const lists = new LRUCache<string, Promise<readonly Tool[]>>({ max: 256, ttl: toolListMs });
  const clients = new LRUCache<string, Promise<Client>>({
    max: 256,
    ttl: idleMs,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    dispose(opening) {
      const closed: Promise<unknown> = opening
        .then((client) => client.close())
        .catch(() => {})
        .then(() => closing.delete(closed));
      closing.add(closed);
    },
  });

  /** A connection that fails is dropped, so that the next use opens another. One slow call must not end the others. */
  async function withClient<T>(
    config: ToolServerConfig,
    use: (client: Client) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    const { connectToolServer, isTimeout } = await loadClient();
    const key = digest(config);
    const opening = clients.get(key) ?? connectToolServer(config);
    clients.set(key, opening);
    function drop(error: unknown): never {
      if (clients.get(key) === opening) clients.delete(key);
      throw error;
    }
    const client = await opening.catch(drop);
    return use(client).catch((error: unknown) =>
      signal?.aborted || isTimeout(error) ? Promise.reject(error) : drop(error),
    );
  }

  async function send(config: ToolServerConfig, call: ToolCall, signal: AbortSignal): Promise<ToolOutput> {
    const { callTool } = await loadClient();
    return withClient(config, (client) => callTool(client, call, { signal, timeout: config.timeout }), signal);
  }

  /** The error's message can quote the call or the URL, so only its code is logged. */
  function logFailure(error: unknown, tool?: string): void {
    const { name, code } = error as { name?: string; code?: unknown };
    log.warn({ tool, errorName: name, errorCode: code }, 'An MCP server failed');
  }

  function failWith(code: 'tool_unreachable' | 'tool_outcome_unknown', { name }: ToolCall, signal: AbortSignal) {
    return (error: unknown): never => {
      signal.throwIfAborted();
      logFailure(error, name);
      throw new Problem(code);
    };
  }

  const readList = (config: ToolServerConfig): Promise<Tool[]> =>
    retryTransient(
      () =>
        withClient(
          config,
          async (client) => (await client.listTools(undefined, { timeout: config.timeout, cacheMode: 'bypass' })).tools,
        ),
      retryPausesMs,
    );

  return {
    list(config) {
      const key = digest(config);
      const known = lists.get(key);
      if (known) return known;
      const listing = readList(config).then(
        (tools) => tools.filter(({ name }) => config.allow.includes(name)),
        (error: unknown) => {
          logFailure(error);
          lists.set(key, Promise.resolve([]), { ttl: failedListMs });
          return [];
        },
      );
      lists.set(key, listing);
      return listing;
    },
    read: (config, call, signal) =>
      retryTransient(
        () => send(config, call, signal),
        retryPausesMs,
        () => !signal.aborted,
      ).catch(failWith('tool_unreachable', call, signal)),
    async callOnce(key, config, call, signal) {
      const entry = `tool-call:${key}`;
      const earlier = await entries.get<{ output?: ToolOutput }>(entry);
      if (earlier?.output) return earlier.output;
      if (earlier) throw new Problem('tool_outcome_unknown');
      // The call cannot be retried, so a connection that has died since its last use must be found out first.
      await readList(config).catch(failWith('tool_unreachable', call, signal));
      // The question can go on for as long as its next approval can wait.
      const keepMs = 3 * budget.approvalMs;
      await entries.set(entry, {}, keepMs);
      const output = await send(config, call, signal).catch(failWith('tool_outcome_unknown', call, signal));
      await entries.set(entry, { output }, keepMs);
      return output;
    },
    async close() {
      clients.clear();
      await Promise.all(closing);
    },
  };
}
