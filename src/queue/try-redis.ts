import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { randomId } from '../digest.js';
import { cacheIn } from './redis-cache.js';
import { causeOf, failFastClient, type RedisClient, waitingClient } from './redis-client.js';
import { redisQueue } from './redis-queue.js';
import { slotsIn } from './redis-slots.js';

/** No deployment has this prefix, so a running one loses no wake-up. */
const prefix = 'tabletalk:check';
const stepMs = 10_000;
/** Enough that some belong to another node, if the server is one node of a cluster. */
const cacheKeys = 24;

type Failed = (error: unknown) => void;

/** Runs the cache, the concurrency limit and the queue once each. Rejects with the first failure, in plain words. */
export async function tryRedis(url: string): Promise<void> {
  const client = failFastClient(url);
  client.on('error', () => {});
  try {
    await step('Redis does not answer', (_failed, signal) => once(client, 'ready', { signal }));
    await step('Redis cannot be used', () => refuseSentinel(client));
    await step('The result cache does not work', (failed) => tryCache(client, failed));
    await step('The concurrency limit does not work', (failed, signal) =>
      slotsIn(client, prefix, failed)(randomId(), 1, signal, async () => {}),
    );
    await step('The queue does not work', (failed, signal) => tryQueue(url, failed, signal));
  } finally {
    client.disconnect();
  }
}

async function step(fault: string, work: (failed: Failed, signal: AbortSignal) => Promise<unknown>): Promise<void> {
  const failure = new AbortController();
  const timer = setTimeout(() => failure.abort(new Error('No answer came in time')), stepMs);
  const failed: Failed = (error) => failure.abort(error);
  await work(failed, failure.signal).catch(failed);
  clearTimeout(timer);
  if (failure.signal.aborted) throw new Error(`${fault}: ${causeOf(failure.signal.reason)}.`);
}

async function refuseSentinel(client: RedisClient): Promise<void> {
  if ((await client.info('server')).includes('redis_mode:sentinel'))
    throw new Error('It is a Sentinel, so start the URL with redis+sentinel:// and add ?master=');
}

async function tryCache(client: RedisClient, failed: Failed): Promise<void> {
  const cache = cacheIn(client, prefix, failed);
  const keys = Array.from({ length: cacheKeys }, () => randomId());
  await Promise.all(keys.map((key) => cache.remember(key, key, stepMs)));
  const values = await Promise.all(keys.map((key) => cache.recall(key)));
  if (values.some((value, index) => value !== keys[index])) throw new Error('What was stored did not come back');
}

async function tryQueue(url: string, failed: Failed, signal: AbortSignal): Promise<void> {
  let taken = 0;
  const take = async (): Promise<void> => void taken++;
  const connection = waitingClient(url);
  const queue = redisQueue({ connection, connected: () => true, failed, prefix, concurrency: 1, take });
  try {
    // The second job shows that the first was finished. Another check that runs now may take some.
    while (taken < 2) {
      queue.wake('check', 0);
      await sleep(100, undefined, { signal });
    }
  } finally {
    queue.pause();
    queue.close();
  }
}
