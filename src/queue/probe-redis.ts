import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { randomId } from '../base/digest.js';
import { createRedisCache } from './redis-cache.js';
import {
  createFailFastRedisClient,
  createWaitingRedisClient,
  describeRedisError,
  type RedisClient,
} from './redis-client.js';
import { createRedisQueue } from './redis-queue.js';
import { createRedisSemaphore } from './redis-semaphore.js';

/** No deployment uses this prefix, so the probe cannot take wake-up jobs from a running one. */
const prefix = 'tabletalk:check';
const stepTimeoutMs = 10_000;
/** Enough keys that some hash to another node if the server is part of a cluster. */
const cacheKeyCount = 24;

type RedisProbeErrorHandler = (error: unknown) => void;

/** Runs the cache, the concurrency limit and the queue once each. Rejects with the first failure, in plain words. */
export async function probeRedis(url: string): Promise<void> {
  const client = createFailFastRedisClient(url);
  client.on('error', () => {});
  try {
    await runProbeStep('Redis does not answer', (_failed, signal) => once(client, 'ready', { signal }));
    await runProbeStep('Redis cannot be used', () => assertNotSentinel(client));
    await runProbeStep('The result cache does not work', (failed) => probeCache(client, failed));
    await runProbeStep('The concurrency limit does not work', (failed, signal) =>
      createRedisSemaphore(client, prefix, failed)(randomId(), 1, signal, async () => {}),
    );
    await runProbeStep('The queue does not work', (failed, signal) => probeQueue(url, failed, signal));
  } finally {
    client.disconnect();
  }
}

async function runProbeStep(
  failureMessage: string,
  work: (failed: RedisProbeErrorHandler, signal: AbortSignal) => Promise<unknown>,
): Promise<void> {
  const failure = new AbortController();
  const timer = setTimeout(() => failure.abort(new Error('No answer came in time')), stepTimeoutMs);
  const failed: RedisProbeErrorHandler = (error) => failure.abort(error);
  await work(failed, failure.signal).catch(failed);
  clearTimeout(timer);
  if (failure.signal.aborted) throw new Error(`${failureMessage}: ${describeRedisError(failure.signal.reason)}.`);
}

async function assertNotSentinel(client: RedisClient): Promise<void> {
  if ((await client.info('server')).includes('redis_mode:sentinel'))
    throw new Error('It is a Sentinel, so start the URL with redis+sentinel:// and add ?master=');
}

async function probeCache(client: RedisClient, failed: RedisProbeErrorHandler): Promise<void> {
  const cache = createRedisCache(client, prefix, failed);
  const keys = Array.from({ length: cacheKeyCount }, () => randomId());
  await Promise.all(keys.map((key) => cache.setCached(key, key, stepTimeoutMs)));
  const values = await Promise.all(keys.map((key) => cache.getCached(key)));
  if (values.some((value, index) => value !== keys[index])) throw new Error('What was stored did not come back');
}

async function probeQueue(url: string, failed: RedisProbeErrorHandler, signal: AbortSignal): Promise<void> {
  let taken = 0;
  const take = async (): Promise<void> => void taken++;
  const connection = createWaitingRedisClient(url);
  const queue = createRedisQueue({ connection, connected: () => true, failed, prefix, concurrency: 1, take });
  try {
    // Receiving a second job proves that the first was completed. Keep adding jobs, because another check running at
    // the same time may take some.
    while (taken < 2) {
      queue.wake('check', 0);
      await sleep(100, undefined, { signal });
    }
  } finally {
    queue.pause();
    queue.close();
  }
}
