import { setTimeout as sleep } from 'node:timers/promises';
import { randomId } from '../base/digest.js';
import type { SharedRedis } from './cluster-resources.js';
import type { RedisClient } from './redis-client.js';

/** How long a killed process goes on holding its slots. */
const ticketTtlMs = 6000;
const renewIntervalMs = 1500;

/** Drops tickets that have run out, takes or renews this one, and says how many are ahead of it. */
const acquireTicketScript = `
  local time = redis.call('TIME')
  local now = time[1] * 1000 + time[2] / 1000
  for _, ticket in ipairs(redis.call('ZRANGEBYSCORE', KEYS[2], '-inf', now)) do redis.call('ZREM', KEYS[1], ticket) end
  redis.call('ZREMRANGEBYSCORE', KEYS[2], '-inf', now)
  local last = redis.call('ZRANGE', KEYS[1], -1, -1, 'WITHSCORES')[2] or 0
  redis.call('ZADD', KEYS[1], 'NX', last + 1, ARGV[1])
  redis.call('ZADD', KEYS[2], now + ARGV[2], ARGV[1])
  for _, key in ipairs(KEYS) do redis.call('PEXPIRE', key, ARGV[2]) end
  return redis.call('ZRANK', KEYS[1], ARGV[1])`;

/**
 * A fair semaphore: the first `size` tickets in the queue hold the slots. While Redis is down, every caller gets a
 * slot.
 */
export function createRedisSemaphore(
  client: RedisClient,
  prefix: string,
  failed: (error: unknown) => void,
): SharedRedis['inSlot'] {
  return async (name, size, signal, work) => {
    // A script's keys must be on one node of a cluster, which goes by the part in braces.
    const [queueKey, expiriesKey] = [`${prefix}:{slots:${name}}:line`, `${prefix}:{slots:${name}}:expiries`];
    const ticket = randomId();
    const countAhead = async (): Promise<number> =>
      Number(
        (await client.eval(acquireTicketScript, 2, queueKey, expiriesKey, ticket, ticketTtlMs).catch(failed)) ?? 0,
      );
    const renewing = setInterval(countAhead, renewIntervalMs);
    try {
      for (let polls = 1; (await countAhead()) >= size; polls++) {
        await sleep(Math.min(2 * polls, 50));
        signal?.throwIfAborted();
      }
      return await work();
    } finally {
      clearInterval(renewing);
      for (const key of [queueKey, expiriesKey]) client.zrem(key, ticket).catch(failed);
    }
  };
}
