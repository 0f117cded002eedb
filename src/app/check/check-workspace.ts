import type { LoadedConfig } from '../config/load-config.js';
import { checkAgent } from './check-agent.js';
import { checkDatasourceConnection } from './check-connections.js';
import type { SetupCheckContext, SetupCheckItem } from './check-item.js';
import { checkLlmConnection } from './check-llm.js';
import { checkApprovers, checkGroupRoster } from './check-people.js';
import { checkToolServer } from './check-tools.js';
import { checkKnowledge } from './knowledge.js';
import { checkRedis } from './redis.js';

/** Checks everything in the config concurrently. The results are in display order. */
export function checkWorkspace(
  locate: LoadedConfig['locate'],
  options: Omit<SetupCheckContext, 'locate'>,
): Promise<SetupCheckItem[]>[] {
  const checkContext = { ...options, locate };
  const { datasources, models, groups, agents } = options.workspace.config();
  return [
    checkRedis(checkContext),
    ...Object.keys(datasources).map((name) => checkDatasourceConnection(name, checkContext)),
    ...Object.entries(models).map(([role, model]) => checkLlmConnection(role, model, checkContext)),
    ...Object.keys(groups).map((name) => checkGroupRoster(name, checkContext)),
    ...Object.entries(agents).flatMap(([name, { tools }]) => [
      checkAgent(name, checkContext),
      checkKnowledge(name, checkContext),
      checkApprovers(name, checkContext),
      ...Object.entries(tools).map((server) => checkToolServer(name, server, checkContext)),
    ]),
  ];
}
