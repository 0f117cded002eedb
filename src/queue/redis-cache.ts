import type { RedisClient } from './redis-client.js';
import type { SharedRedis } from './shared.js';

const mostCharacters = 2 ** 20;

export function cacheIn(
  client: RedisClient,
  prefix: string,
  failed: (error: unknown) => void,
): Pick<SharedRedis, 'recall' | 'remember'> {
  return {
    async recall(key) {
      const text = await client.get(`${prefix}:cache:${key}`).catch(failed);
      try {
        return text ? JSON.parse(text) : undefined;
      } catch {
        return undefined;
      }
    },
    async remember(key, value, keepMs) {
      const [name, text] = [`${prefix}:cache:${key}`, JSON.stringify(value)];
      const stored = text.length > mostCharacters ? client.del(name) : client.set(name, text, 'PX', Math.ceil(keepMs));
      await stored.catch(failed);
    },
  };
}
