import { setTimeout as sleep, setImmediate as tick } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { randomId } from '../../src/base/digest.js';
import { createLog } from '../../src/base/log.js';
import { createResultCache } from '../../src/datasources/result-cache.js';
import { createConcurrencyLimiter } from '../../src/queue/concurrency-limiter.js';
import { createLocalQueue } from '../../src/queue/local-queue.js';
import { openRedis } from '../../src/queue/redis.js';
import { isRedisMissing } from '../support/servers.js';
import { startTcpRelay } from '../support/tcp-relay.js';

it('works on so many threads at once, one turn to a thread, the first in line first', async () => {
  const begun: string[] = [];
  const ends: (() => void)[] = [];
  const queue = createLocalQueue(2, (thread) => new Promise((end) => begun.push(thread) && ends.push(end)));
  for (const [thread, lineAt] of Object.entries({ a: 5, b: 6, c: 9, d: 7 })) void queue.take(thread, lineAt);
  void queue.take('a', 1);
  expect([begun, queue.full()]).toEqual([['a', 'b'], true]);
  for (const index of [1, 0, 2]) await tick(ends[index]());
  expect(begun).toEqual(['a', 'b', 'd', 'a', 'c']);
});

describe.skipIf(isRedisMissing())('processes on one Redis', () => {
  const url = process.env.TEST_REDIS_URL ?? '';
  async function join(prefix: string, at = url) {
    const redis = await openRedis(at, prefix, createLog('silent'));
    onTestFinished(redis.close);
    return { redis };
  }
  const result = (cell: string) => async () => ({ columns: [], rows: [[cell]], truncated: false });

  it('keep to one limit between them, and free the place of one who gives up', async () => {
    const prefix = randomId();
    const limits = [
      createConcurrencyLimiter('db', 2, await join(prefix)),
      createConcurrencyLimiter('db', 2, await join(prefix)),
    ];
    const busy = { now: 0, most: 0 };
    async function work() {
      busy.most = Math.max(busy.most, ++busy.now);
      await sleep(15);
      busy.now -= 1;
    }
    const first = Promise.all([limits[0](undefined, work), limits[0](undefined, work)]);
    const leaving = new AbortController();
    const left = limits[1](leaving.signal, work);
    leaving.abort(new Error('Stopped.'));
    await expect(left).rejects.toThrow('Stopped.');
    await Promise.all([first, ...Array.from({ length: 12 }, (_, index) => limits[index % 2](undefined, work))]);
    expect(busy.most).toBe(2);
  });

  it('share results and refreshes, but not with another deployment', async () => {
    const prefix = randomId();
    const cacheIn = async (name: string) => createResultCache(5000, Date.now, await join(name));
    const [one, two, stranger] = [await cacheIn(prefix), await cacheIn(prefix), await cacheIn(randomId())];
    const cellOf = async (cache: typeof one) =>
      (await sleep(20).then(() => cache('key', {}, result('own')))).result.rows[0][0];
    await one('key', {}, result('first'));
    expect([await cellOf(two), await cellOf(stranger)]).toEqual(['first', 'own']);
    await two('key', { fresh: true }, result('second'));
    expect(await cellOf(one)).toBe('second');
  });

  it('wake each other, go on alone while it is down, and join up again', async () => {
    const relay = await startTcpRelay(url);
    onTestFinished(relay.close);
    const prefix = randomId();
    const [shared, worker] = [await join(prefix, relay.url), await join(prefix, relay.url)];
    const taken: string[] = [];
    const here = await shared.redis.openQueue(1, async (thread) => void taken.push(`here ${thread}`));
    const there = await worker.redis.openQueue(1, async (thread) => void taken.push(`there ${thread}`));
    onTestFinished(() => {
      there.pause();
      for (const queue of [here, there]) queue.close();
    });
    here.pause();
    here.wake('a', 1);
    await expect.poll(() => taken).toEqual(['there a']);

    relay.cut();
    await expect.poll(shared.redis.connected).toBe(false);
    here.wake('b', 2);
    expect(await createConcurrencyLimiter('db', 1, shared)(undefined, async () => 'ran')).toBe('ran');
    expect((await createResultCache(5000, Date.now, shared)('key', {}, result('own'))).cached).toBe(false);

    relay.mend();
    await expect.poll(shared.redis.connected).toBe(true);
    here.wake('c', 3);
    await expect.poll(() => taken).toEqual(['there a', 'here b', 'there c']);
  });
});
