import type { Tool } from '@modelcontextprotocol/client';
import { isIncludedIn } from '../../access/grants/who.js';
import { memoize } from '../../base/memoize.js';
import type { StepContext } from '../step-context.js';
import type { ToolServerConfig } from './tool-server-config.js';

export interface OfferedTool {
  /** `server.tool`. */
  readonly name: string;
  readonly server: string;
  readonly config: ToolServerConfig;
  readonly tool: Tool;
  readonly readOnly: boolean;
}

export function listOwnServers({ agent, identity }: StepContext): [string, ToolServerConfig][] {
  return Object.entries(agent.config.tools).filter(([, { who }]) => isIncludedIn(identity, who));
}

/** The tools that the asker may call. They stay the same for a turn, so a call runs under the rule that was checked. */
export const listOfferedTools = memoize(async (context: StepContext): Promise<OfferedTool[]> => {
  const lists = listOwnServers(context).map(async ([server, config]) =>
    (await context.toolServers.list(config)).map((tool) => ({
      name: `${server}.${tool.name}`,
      server,
      config,
      tool,
      readOnly: config.readOnly?.includes(tool.name) ?? tool.annotations?.readOnlyHint === true,
    })),
  );
  return (await Promise.all(lists)).flat();
});

export async function findOfferedTool(name: string, context: StepContext): Promise<OfferedTool | undefined> {
  return (await listOfferedTools(context)).find((tool) => tool.name === name);
}
