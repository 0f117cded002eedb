import { setTimeout as sleep } from 'node:timers/promises';
import { randomId } from '../digest.js';
import type { RedisClient } from './redis-client.js';
import type { SharedRedis } from './shared.js';

/** How long a killed process goes on holding its slots. */
const ticketMs = 6000;
const renewMs = 1500;

/** Drops tickets that have run out, takes or renews this one, and says how many are ahead of it. */
const standInLine = `
  local time = redis.call('TIME')
  local now = time[1] * 1000 + time[2] / 1000
  for _, ticket in ipairs(redis.call('ZRANGEBYSCORE', KEYS[2], '-inf', now)) do redis.call('ZREM', KEYS[1], ticket) end
  redis.call('ZREMRANGEBYSCORE', KEYS[2], '-inf', now)
  local last = redis.call('ZRANGE', KEYS[1], -1, -1, 'WITHSCORES')[2] or 0
  redis.call('ZADD', KEYS[1], 'NX', last + 1, ARGV[1])
  redis.call('ZADD', KEYS[2], now + ARGV[2], ARGV[1])
  for _, key in ipairs(KEYS) do redis.call('PEXPIRE', key, ARGV[2]) end
  return redis.call('ZRANK', KEYS[1], ARGV[1])`;

/** A fair semaphore: the first `size` tickets in a line hold the slots. While Redis is down, everyone is first. */
export function slotsIn(client: RedisClient, prefix: string, failed: (error: unknown) => void): SharedRedis['inSlot'] {
  return async (name, size, signal, work) => {
    // A script's keys must be on one node of a cluster, which goes by the part in braces.
    const [line, expiries] = [`${prefix}:{slots:${name}}:line`, `${prefix}:{slots:${name}}:expiries`];
    const ticket = randomId();
    const ahead = async (): Promise<number> =>
      Number((await client.eval(standInLine, 2, line, expiries, ticket, ticketMs).catch(failed)) ?? 0);
    const renewing = setInterval(ahead, renewMs);
    try {
      for (let looks = 1; (await ahead()) >= size; looks++) {
        await sleep(Math.min(2 * looks, 50));
        signal?.throwIfAborted();
      }
      return await work();
    } finally {
      clearInterval(renewing);
      for (const key of [line, expiries]) client.zrem(key, ticket).catch(failed);
    }
  };
}
