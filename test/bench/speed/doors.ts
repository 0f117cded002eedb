import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { packagePath } from '../../../src/base/package-path.js';
import { answered, personOn, type Site } from './site.js';

/** The command as it is installed. */
export const command = packagePath(JSON.parse(readFileSync(packagePath('package.json'), 'utf8')).bin.tabletalk);

/** Every way to ask, already connected. Only the chats draw a chart. */
export async function openDoors(site: Site) {
  const mcp = new Client({ name: 'bench', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${site.key}` } };
  await mcp.connect(new StreamableHTTPClientTransport(new URL('/mcp', site.url), { requestInit }));
  const cli = spawn(process.execPath, [command, 'ask', '--json', '--config', site.file], {
    env: { PATH: process.env.PATH },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const lines = createInterface(cli.stdout)[Symbol.asyncIterator]();
  const ended = once(cli, 'exit');

  const doors = {
    Feishu: (text: string) => personOn(site.feishu).chart(text),
    Slack: (text: string) => personOn(site.slack).chart(text),
    API: async (text: string) => answered(await site.api({ text })),
    MCP: async (text: string) =>
      answered((await mcp.callTool({ name: 'ask', arguments: { text } })).structuredContent as object),
    async 'command line'(text: string) {
      cli.stdin.write(`${JSON.stringify({ text })}\n`);
      return answered(JSON.parse((await lines.next()).value));
    },
  };
  return { doors, close: () => Promise.all([mcp.close(), cli.stdin.end(), ended]) };
}
