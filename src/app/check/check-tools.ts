import type { ToolServerConfig } from '../../agent/tools/tool-server-config.js';
import { runSetupCheck, type SetupCheckContext, type SetupCheckItem } from './check-item.js';

/** Connects to an agent's MCP server and looks for each allowed tool. It calls none. */
export function checkToolServer(
  agent: string,
  [server, config]: readonly [string, ToolServerConfig],
  { locate }: SetupCheckContext,
): Promise<SetupCheckItem[]> {
  return runSetupCheck(['agents', agent, 'tools', server], locate, async () => {
    const client = await (await import('../../agent/tools/connect-tool-server.js')).connectToolServer(config);
    try {
      const { tools } = await client.listTools(undefined, { timeout: config.timeout });
      const missing = config.allow.filter((name) => !tools.some((tool) => tool.name === name));
      if (missing.length > 0) throw new Error(`The server has no tool ${missing.join(', ')}.`);
      return [{ level: 'ok', text: `Agent ${agent}: tools of ${server}`, names: config.allow }];
    } finally {
      await client.close();
    }
  });
}
