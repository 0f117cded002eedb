import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { packagePath } from '../../../src/base/package-path.js';
import { asOperator } from '../../adapters/web/console/visitor.js';
import { answerCard, answered, personOn, type Site } from './site.js';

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

  const webChat = await openWebChat(site);

  const doors = {
    Feishu: async (text: string) => answerCard(await personOn(site.feishu).say({ text })),
    Slack: async (text: string) => answerCard(await personOn(site.slack).say({ text })),
    'web chat': webChat,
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

/** As the page does it: a new chat, its stream of events, the question, and then the answer's charts. */
async function openWebChat(site: Site) {
  const { jar } = await asOperator(site);
  const headers = { cookie: [...jar].map((pair) => pair.join('=')).join('; '), origin: site.url };
  const request = (path: string, body?: object) =>
    fetch(new URL(path, `${site.url}/playground/chats/0/0/`), {
      headers: { ...headers, ...(body && { 'content-type': 'application/json' }) },
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
  return async (text: string) => {
    const { chat } = await (await request('new', {})).json();
    const events = Readable.fromWeb((await request(`events?chat=${chat}`)).body);
    const lines = createInterface(events)[Symbol.asyncIterator]();
    await request(`messages?chat=${chat}`, { key: randomUUID(), text });
    for await (const line of lines) {
      const html = line.includes('👍') && JSON.parse(line.slice('data:'.length)).message.html;
      if (!html) continue;
      events.destroy();
      const charts = html.match(/(?<=<img[^>]* src=")[^"]+/g) ?? [];
      return Promise.all(charts.map(async (path: string) => (await request(path)).arrayBuffer()));
    }
    throw new Error('The web chat gave no answer.');
  };
}
