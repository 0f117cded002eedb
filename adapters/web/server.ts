import fastify, { type FastifyInstance } from 'fastify';
import type { Runtime } from '../../src/runtime.js';
import type { Hosts } from '../hosts.js';
import { apiRoutes } from './api/routes.js';
import { consoleRoutes } from './console/routes.js';
import type { Login } from './login.js';

/** The one HTTP server: health checks, each bot's webhook, and the playground. */
export function createServer(runtime: Runtime, hosts: Hosts, login: Login): FastifyInstance {
  const server = fastify({ forceCloseConnections: true });
  server.get('/healthz', async () => ({ ok: true }));
  server.get('/readyz', async (_request, reply) => {
    const store = await runtime.store.entries.get('ready').then(
      () => true,
      () => false,
    );
    const bots = Object.fromEntries(
      Object.keys(runtime.workspace.config().bots).map((name) => [name, hosts.connected(name)]),
    );
    const ok = store && Object.values(bots).every(Boolean);
    return reply.code(ok ? 200 : 503).send({ ok, store, bots });
  });
  server.register(apiRoutes(runtime));
  server.register(consoleRoutes(runtime, hosts, login));
  // The body is left unread, since webhooks are verified on their raw bytes.
  server.addHook('onRequest', async (request, reply) => {
    if (!request.is404) return;
    const bot = /^\/bots\/([^/]+)\//.exec(request.url)?.[1];
    const name = bot
      ? Object.keys(runtime.workspace.config().bots).find((each) => encodeURIComponent(each) === bot)
      : 'web';
    if (name && hosts.route(name, request.raw, reply.raw)) reply.hijack();
  });
  return server;
}
