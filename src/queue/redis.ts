import { once } from 'node:events';
import type { Log } from '../base/log.js';
import type { SharedRedis } from './cluster-resources.js';
import { createRedisCache } from './redis-cache.js';
import {
  createFailFastRedisClient,
  createWaitingRedisClient,
  describeRedisError,
  redisTimeoutMs,
} from './redis-client.js';
import { createRedisSemaphore } from './redis-semaphore.js';

const logEveryMs = 60_000;

/** `prefix` keeps deployments that use one Redis apart. */
export async function openRedis(url: string, prefix: string, log: Log): Promise<SharedRedis> {
  const client = createFailFastRedisClient(url);
  let outageLogged = false;
  const logOutage = (error: Error): void => {
    if (!outageLogged)
      log.warn({ cause: describeRedisError(error) }, 'Redis is down; each process goes on alone, and nothing is lost');
    outageLogged = true;
  };
  client.on('error', logOutage);
  client.on('ready', () => {
    if (outageLogged) log.info('Redis is back');
    outageLogged = false;
  });
  await once(client, 'ready', { signal: AbortSignal.timeout(redisTimeoutMs) }).catch(logOutage);
  const connected = (): boolean => client.status === 'ready';

  let failures = 0;
  let quietUntil = 0;
  function failed(error: unknown): void {
    // An outage has its own line.
    if (!connected()) return;
    failures++;
    if (performance.now() < quietUntil) return;
    log.warn({ cause: describeRedisError(error), failures }, 'A Redis call failed; this process went on without it');
    failures = 0;
    quietUntil = performance.now() + logEveryMs;
  }

  return {
    ...createRedisCache(client, prefix, failed),
    connected,
    inSlot: createRedisSemaphore(client, prefix, failed),
    openQueue: async (concurrency, take) =>
      (await import('./redis-queue.js')).createRedisQueue({
        connection: createWaitingRedisClient(url),
        connected,
        failed,
        prefix,
        concurrency,
        take,
      }),
    close: () => client.disconnect(),
  };
}
