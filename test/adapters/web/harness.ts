import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Fastify from 'fastify';
import { createOperatorLogin } from '../../../adapters/web/operator-login.js';
import { createPlaygroundAdapter } from '../../../adapters/web/playground/adapter.js';
import type { Card, CardBlock } from '../../../cards/card.js';
import { createLog } from '../../../src/base/log.js';
import { createRasterizer } from '../../../src/charts/render/rasterizer.js';
import type { ChatEvent } from '../../../src/conversation/chat-event.js';
import { openStore } from '../../../src/store/store.js';

export const analyst = { id: 'web:analyst', email: 'analyst@example.com', memberOf: [], outsider: false };
export const manager = {
  id: 'web:manager',
  email: 'manager@example.com',
  memberOf: ['web:group:leads'],
  outsider: false,
};

export const cardOf = (...blocks: CardBlock[]): Card => ({
  language: 'en',
  tone: 'answer',
  summary: '',
  restricted: false,
  blocks,
});
export const saying = (text: string) => cardOf({ kind: 'text', text });

/** A playground on a loopback port whose `receive` only records, or fails while `state.down`. */
export async function startPlayground() {
  const events: ChatEvent[] = [];
  const state = { down: false, now: Date.now() };
  const folder = mkdtempSync(join(tmpdir(), 'tabletalk-web-'));
  const store = await openStore(`sqlite:${join(folder, 'state.db')}`, () => ++state.now);
  const login = createOperatorLogin(store.entries);
  const rasterizer = createRasterizer();
  const receive = async (event: ChatEvent) => {
    if (state.down) throw new Error('The store is down.');
    events.push(event);
  };
  const adapter = createPlaygroundAdapter(
    { name: 'web', receive, rasterize: rasterizer.rasterize, log: createLog('silent') },
    {
      login,
      store,
      authenticateEmployee: async () => undefined,
      findEmployee: () => Promise.reject(new Error('There are no bots.')),
      keepFilesMs: () => 86_400_000,
      operator: {
        roles: [
          { label: { en: 'Analyst', 'zh-CN': '分析师' }, person: analyst },
          { label: 'Manager', person: manager },
        ],
        agents: ['sales', 'hr:eu'],
      },
      starters: async (agent, personId, language) => [`${agent} ${personId} ${language}`],
      now: () => state.now,
    },
  );
  const server = Fastify();
  server.get('/healthz', async () => 'ok');
  if (adapter.routes) await server.register(adapter.routes);
  const url = await server.listen({ host: '127.0.0.1', port: 0 });
  const close = async () => {
    const closing = Promise.all([server.close(), rasterizer.close(), adapter.stop()]);
    // A client's spare connection would hold the server open until it timed out.
    server.server.closeAllConnections();
    await closing;
    await store.close();
    rmSync(folder, { recursive: true, force: true });
  };
  return { server, adapter, store, events, state, url, link: login.link(url), close };
}

export type Playground = Awaited<ReturnType<typeof startPlayground>>;
