import { once } from 'node:events';
import { Redis } from 'ioredis';
import type { Log } from '../log.js';
import { slotsIn } from './redis-slots.js';
import type { SharedRedis } from './shared.js';

/** No question waits longer than this for Redis. */
const patienceMs = 1000;
const mostCharacters = 2 ** 20;

/** `prefix` keeps deployments that use one Redis apart. */
export async function openRedis(url: string, prefix: string, log: Log): Promise<SharedRedis> {
  const retryStrategy = (tries: number): number => Math.min(100 * tries, patienceMs);
  const client = new Redis(url, {
    retryStrategy,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    commandTimeout: patienceMs,
    // A server that has gone silent counts as down, so that later commands do not wait for it.
    socketTimeout: 5 * patienceMs,
    disconnectTimeout: 0,
  });
  let told = false;
  const tell = (error?: Error): void => {
    if (!told) log.warn({ err: error }, 'Redis is down; each process goes on alone, and nothing is lost');
    told = true;
  };
  client.on('error', tell);
  client.on('ready', () => {
    if (told) log.info('Redis is back');
    told = false;
  });
  await once(client, 'ready', { signal: AbortSignal.timeout(patienceMs) }).catch(tell);
  const connected = (): boolean => client.status === 'ready';

  return {
    connected,
    inSlot: slotsIn(client, prefix),
    recall: (key) =>
      client
        .get(`${prefix}:cache:${key}`)
        .then((text) => (text ? JSON.parse(text) : undefined))
        .catch(() => undefined),
    async remember(key, value, keepMs) {
      const [name, text] = [`${prefix}:cache:${key}`, JSON.stringify(value)];
      const stored = text.length > mostCharacters ? client.del(name) : client.set(name, text, 'PX', Math.ceil(keepMs));
      await stored.catch(() => {});
    },
    openQueue: async (concurrency, take) =>
      (await import('./redis-queue.js')).redisQueue({
        connect: () => new Redis(url, { retryStrategy, maxRetriesPerRequest: null, disconnectTimeout: 0 }),
        connected,
        prefix,
        concurrency,
        take,
      }),
    close: () => client.disconnect(),
  };
}
