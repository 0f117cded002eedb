import { once } from 'node:events';
import type { Log } from '../log.js';
import { cacheIn } from './redis-cache.js';
import { causeOf, failFastClient, patienceMs, waitingClient } from './redis-client.js';
import { slotsIn } from './redis-slots.js';
import type { SharedRedis } from './shared.js';

const logEveryMs = 60_000;

/** `prefix` keeps deployments that use one Redis apart. */
export async function openRedis(url: string, prefix: string, log: Log): Promise<SharedRedis> {
  const client = failFastClient(url);
  let told = false;
  const tell = (error: Error): void => {
    if (!told) log.warn({ cause: causeOf(error) }, 'Redis is down; each process goes on alone, and nothing is lost');
    told = true;
  };
  client.on('error', tell);
  client.on('ready', () => {
    if (told) log.info('Redis is back');
    told = false;
  });
  await once(client, 'ready', { signal: AbortSignal.timeout(patienceMs) }).catch(tell);
  const connected = (): boolean => client.status === 'ready';

  let failures = 0;
  let quietUntil = 0;
  function failed(error: unknown): void {
    // An outage has its own line.
    if (!connected()) return;
    failures++;
    if (performance.now() < quietUntil) return;
    log.warn({ cause: causeOf(error), failures }, 'A Redis call failed; this process went on without it');
    failures = 0;
    quietUntil = performance.now() + logEveryMs;
  }

  return {
    ...cacheIn(client, prefix, failed),
    connected,
    inSlot: slotsIn(client, prefix, failed),
    openQueue: async (concurrency, take) =>
      (await import('./redis-queue.js')).redisQueue({
        connection: waitingClient(url),
        connected,
        failed,
        prefix,
        concurrency,
        take,
      }),
    close: () => client.disconnect(),
  };
}
