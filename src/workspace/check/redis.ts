import { attempt, type Bench, type Item, ok } from './item.js';

export async function redisItems({ workspace, locate }: Bench): Promise<Item[]> {
  const { redis: url } = workspace.config();
  if (!url) return [];
  return attempt(['redis'], locate, async () => {
    await (await import('../../queue/try-redis.js')).tryRedis(url);
    return [ok('Redis: the queue, the concurrency limit and the result cache work')];
  });
}
