import type { LoadedConfig } from '../config/load-config.js';
import { agentItems } from './check/agent.js';
import type { Bench, Item } from './check/item.js';
import { knowledgeItems } from './check/knowledge.js';
import { modelItems } from './check/model.js';
import { approverItems, groupItems } from './check/people.js';
import { redisItems } from './check/redis.js';
import { datasourceItems } from './check/services.js';

/** Tries everything that the config declares, side by side. The lists come in the order they should be read in. */
export function checkWorkspace(locate: LoadedConfig['locate'], bench: Omit<Bench, 'locate'>): Promise<Item[]>[] {
  const full = { ...bench, locate };
  const { datasources, models, groups, agents } = bench.workspace.config();
  return [
    redisItems(full),
    ...Object.keys(datasources).map((name) => datasourceItems(name, full)),
    ...Object.entries(models).map(([role, model]) => modelItems(role, model, full)),
    ...Object.keys(groups).map((name) => groupItems(name, full)),
    ...Object.keys(agents).flatMap((name) => [
      agentItems(name, full),
      knowledgeItems(name, full),
      approverItems(name, full),
    ]),
  ];
}
