import type { SharedRedis } from './cluster-resources.js';
import type { RedisClient } from './redis-client.js';

const maxValueLength = 2 ** 20;

export function createRedisCache(
  client: RedisClient,
  prefix: string,
  onError: (error: unknown) => void,
): Pick<SharedRedis, 'getCached' | 'setCached'> {
  return {
    async getCached(key) {
      const text = await client.get(`${prefix}:cache:${key}`).catch(onError);
      try {
        return text ? JSON.parse(text) : undefined;
      } catch {
        return undefined;
      }
    },
    async setCached(key, value, ttlMs) {
      const [name, text] = [`${prefix}:cache:${key}`, JSON.stringify(value)];
      const stored = text.length > maxValueLength ? client.del(name) : client.set(name, text, 'PX', Math.ceil(ttlMs));
      await stored.catch(onError);
    },
  };
}
