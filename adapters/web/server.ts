import fastify, { type FastifyInstance } from 'fastify';
import type { Rasterizer } from '../../src/charts/rasterizer.js';
import type { Runtime } from '../../src/runtime.js';
import type { Hosts } from '../hosts.js';
import { apiRoutes } from './api/routes.js';
import { consoleRoutes } from './console/routes.js';
import { healthRoutes } from './health.js';
import type { Login } from './login.js';

/** The one HTTP server: health checks, each bot's webhook, and the playground. */
export function createServer(runtime: Runtime, hosts: Hosts, login: Login, { rasterize }: Rasterizer): FastifyInstance {
  const server = createHealthServer(runtime, hosts);
  server.register(apiRoutes(runtime));
  server.register(consoleRoutes({ desk: runtime, hosts, rasterize }, login));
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

/** All that a worker serves. */
export function createHealthServer(runtime: Runtime, hosts: Hosts): FastifyInstance {
  const server = fastify({ forceCloseConnections: true });
  server.register(healthRoutes(runtime, hosts));
  return server;
}
