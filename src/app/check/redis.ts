import { okItem, runSetupCheck, type SetupCheckContext, type SetupCheckItem } from './check-item.js';

export async function checkRedis({ workspace, locate }: SetupCheckContext): Promise<SetupCheckItem[]> {
  const { redis: url } = workspace.config();
  if (!url) return [];
  return runSetupCheck(['redis'], locate, async () => {
    await (await import('../../queue/probe-redis.js')).probeRedis(url);
    return [okItem('Redis: the queue, the concurrency limit and the result cache work')];
  });
}
