import fastify, { type FastifyInstance } from 'fastify';
import type { Runtime } from '../../src/app/runtime/runtime.js';
import type { Rasterizer } from '../../src/charts/render/rasterizer.js';
import { webBot } from '../../src/conversation/web-bot.js';
import type { BotManager } from '../shared/bot-manager.js';
import { apiRoutes } from './api/routes.js';
import type { ConsoleServices } from './console/menu.js';
import { consoleRoutes } from './console/routes.js';
import { employeeRoutes } from './employee-routes.js';
import { healthRoutes } from './health.js';
import type { OperatorLogin } from './operator-login.js';

/** The one HTTP server: health checks, each bot's webhook, and the playground. */
export function createWebServer(
  runtime: Runtime,
  botManager: BotManager,
  login: OperatorLogin,
  { rasterize }: Rasterizer,
  { botChecks, apps }: Pick<ConsoleServices, 'botChecks' | 'apps'>,
): FastifyInstance {
  const server = createHealthServer(runtime, botManager);
  server.register(apiRoutes(runtime));
  server.register(consoleRoutes({ ...runtime, botManager, rasterize, botChecks, apps }, login));
  server.register(employeeRoutes({ ...runtime, rasterize }, login));
  // The body is left unread, since webhooks are verified on their raw bytes.
  server.addHook('onRequest', async (request, reply) => {
    if (!request.is404) return;
    const bot = /^\/bots\/([^/]+)\//.exec(request.url)?.[1];
    const name = bot
      ? Object.keys(runtime.workspace.config().bots).find((each) => encodeURIComponent(each) === bot)
      : webBot;
    if (name && botManager.route(name, request.raw, reply.raw)) reply.hijack();
  });
  return server;
}

/** The server of a worker process: only health checks and metrics. */
export function createHealthServer(runtime: Runtime, botManager: BotManager): FastifyInstance {
  const server = fastify({ forceCloseConnections: true });
  server.register(healthRoutes(runtime, botManager));
  return server;
}
