import Fastify from 'fastify';
import { createLogin } from '../../../adapters/web/login.js';
import { playgroundSurface } from '../../../adapters/web/playground.js';
import type { Block, Card } from '../../../cards/card.js';
import { createRasterizer } from '../../../src/charts/rasterizer.js';
import type { ChatEvent } from '../../../src/conversation/chat-event.js';
import { createLog } from '../../../src/log.js';

export const analyst = { id: 'web:analyst', email: 'analyst@example.com', memberOf: [], outsider: false };
export const manager = {
  id: 'web:manager',
  email: 'manager@example.com',
  memberOf: ['web:group:leads'],
  outsider: false,
};

export const cardOf = (...blocks: Block[]): Card => ({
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
  const state = { down: false };
  const login = createLogin();
  const rasterizer = createRasterizer();
  const receive = async (event: ChatEvent) => {
    if (state.down) throw new Error('The store is down.');
    events.push(event);
  };
  const surface = playgroundSurface(
    { name: 'web', receive, rasterize: rasterizer.rasterize, log: createLog('silent') },
    {
      login,
      roles: [
        { label: { en: 'Analyst', 'zh-CN': '分析师' }, person: analyst },
        { label: 'Manager', person: manager },
      ],
      agents: ['sales', 'hr:eu'],
      starters: async (agent, personId, language) => [`${agent} ${personId} ${language}`],
      now: () => 1000,
    },
  );
  const server = Fastify();
  server.get('/healthz', async () => 'ok');
  if (surface.routes) await server.register(surface.routes);
  const url = await server.listen({ host: '127.0.0.1', port: 0 });
  const close = () => {
    const closing = Promise.all([server.close(), rasterizer.close()]);
    // A client's spare connection would hold the server open until it timed out.
    server.server.closeAllConnections();
    return closing;
  };
  return { server, surface, events, state, url, link: login.link(url), close };
}

export type Playground = Awaited<ReturnType<typeof startPlayground>>;
