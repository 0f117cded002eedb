import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { issueMessage } from '../../src/base/config-file/schema-issue.js';
import { randomId } from '../../src/base/digest.js';
import { createLog } from '../../src/base/log.js';
import { probeRedis } from '../../src/queue/probe-redis.js';
import { openRedis } from '../../src/queue/redis.js';
import { redisUrlSchema } from '../../src/queue/redis-url.js';
import { startCluster, startNode, startSentinel } from '../support/redis-groups.js';
import { isRedisBinaryMissing } from '../support/servers.js';

async function join(url: string) {
  const logs: string[] = [];
  const redis = await openRedis(
    redisUrlSchema.parse(url),
    'tabletalk:a',
    createLog('info', { write: (line) => logs.push(line) }),
  );
  onTestFinished(redis.close);
  await expect.poll(redis.connected).toBe(true);
  return { ...redis, logs };
}

it.each([
  ['http://cache', 'Write redis://host'],
  ['redis+cluster://a:1,b:2', 'Write redis://host'],
  ['redis+cluster://a?addr=b:1,c:2', 'one host:port'],
  ['redis+cluster://a/3', 'only database 0'],
  ['redis+sentinel://a', 'Add ?master='],
  ['rediss+sentinel://a?name=main', 'use only addr, master'],
])('refuses the URL %s', (url, advice) => {
  expect(redisUrlSchema.safeParse(url).error?.issues.map(issueMessage)[0].message).toContain(advice);
});

describe.skipIf(isRedisBinaryMissing())('Redis', () => {
  it.each([
    ['a cluster', startCluster, 'start the URL with redis+cluster://'],
    ['Sentinel', startSentinel, 'start the URL with redis+sentinel://'],
  ])('as %s shares wake-ups, slots and results, before and after a failover', async (_name, start, advice) => {
    const group = await start();
    await probeRedis(group.url);
    await expect(probeRedis(group.nodeUrl)).rejects.toThrow(advice);
    await expect(probeRedis(group.url.replace('SECRET', 'wrong'))).rejects.toThrow(/does not answer: WRONGPASS/);

    const [one, two] = [await join(group.url), await join(group.url)];
    const taken: string[] = [];
    const here = await one.openQueue(1, async () => {});
    const there = await two.openQueue(1, async (thread) => void taken.push(thread));
    onTestFinished(() => {
      there.pause();
      for (const queue of [here, there]) queue.close();
    });
    here.pause();

    async function shared() {
      const key = randomId();
      here.wake(key, 1);
      await one.setCached(key, 'rows', 5000);
      const busy = { now: 0, most: 0 };
      async function work() {
        busy.most = Math.max(busy.most, ++busy.now);
        await sleep(100);
        busy.now--;
      }
      await Promise.all([one, two].map((redis) => redis.inSlot(key, 1, undefined, work)));
      return { woken: taken.includes(key), cached: await two.getCached(key), atOnce: busy.most };
    }
    await expect.poll(shared).toEqual({ woken: true, cached: 'rows', atOnce: 1 });
    expect([...one.logs, ...two.logs].filter((line) => line.includes('call failed'))).toEqual([]);
    await group.failOver();
    await expect.poll(shared).toEqual({ woken: true, cached: 'rows', atOnce: 1 });
  });

  it.each([
    ['set', 'The result cache does not work'],
    ['eval', 'The concurrency limit does not work'],
    ['bzpopmin', 'The queue does not work'],
  ])('fails the check if the account may not run %s', async (command, fault) => {
    const { url, admin } = await startNode();
    await admin.call('acl', 'setuser', 'default', `-${command}`);
    await expect(probeRedis(url)).rejects.toThrow(`${fault}: NOPERM`);
  });

  it('logs failed calls once a minute, without what they carried', async () => {
    const redis = await join((await startNode(['rename-command SET ""'])).url);
    for (const key of ['a', 'b', 'c']) await redis.setCached(key, 'SECRET', 1000);
    expect(redis.logs).toEqual([expect.stringMatching(/unknown command.*A Redis call failed/)]);
    expect(redis.logs.join()).not.toContain('SECRET');
  });
});
