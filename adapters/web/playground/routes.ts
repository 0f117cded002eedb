import type { Readable } from 'node:stream';
import type { FastifyInstance, FastifyPluginAsync, FastifyRequest } from 'fastify';
import { playgroundWords } from '../../../cards/wording/web/playground.js';
import { digest } from '../../../src/base/digest.js';
import { createLock } from '../../../src/base/lock.js';
import { serveAssets } from '../assets.js';
import { sendHtmlPage } from '../browser-scope.js';
import { html } from '../console/html.js';
import { streamEvents } from '../event-stream.js';
import { httpError } from '../http-error.js';
import { sendNoticePage, showErrorsAsNotices } from '../notice-page.js';
import { requestLanguage } from '../request-language.js';
import { registerActionRoutes } from './action-routes.js';
import {
  chatPath,
  findViewer,
  type PlaygroundRouteServices,
  requestedChatId,
  requireParticipants,
  viewerOf,
} from './chat-request.js';
import type { PlaygroundMessageContent } from './messages.js';
import { renderPlaygroundPage } from './page.js';
import { createPageUpdater } from './page-updates.js';

const maxStreams = 1000;

/** Everything requires a login except the static files. */
export function playgroundRoutes(services: PlaygroundRouteServices): FastifyPluginAsync {
  async function registerChatRoutes(scope: FastifyInstance): Promise<void> {
    scope.decorateRequest('viewer', null);
    scope.addHook('onRequest', async (request, reply) => {
      const viewer = await findViewer(services, request);
      if (viewer) return request.setDecorator('viewer', viewer);
      return sendNoticePage(request, reply.code(401), html`<p>${playgroundWords[requestLanguage(request)].signIn}</p>`);
    });
    scope.get('/', (request, reply) => {
      const [viewer, language] = [viewerOf(request), requestLanguage(request)];
      if (viewer === services.operator && viewer.agents.length === 0) return reply.redirect('/console/start', 303);
      return viewer.agents.length > 0
        ? sendHtmlPage(reply, renderPlaygroundPage(viewer, language))
        : sendNoticePage(request, reply, html`<p>${playgroundWords[language].noAgent}</p>`);
    });
    scope.get(`${chatPath}/starters`, (request) => {
      const { agent, personId } = requireParticipants(request);
      return services.starters(agent, personId, requestLanguage(request));
    });
    registerEventRoute(scope, services);
    registerDownloadRoutes(scope, services);
    await scope.register(async (actions) => registerActionRoutes(actions, services));
  }

  return async (scope) => {
    await services.login.prepare(scope);
    await serveAssets(scope);
    showErrorsAsNotices(scope, services.log);
    await scope.register(registerChatRoutes);
  };
}

function registerEventRoute(scope: FastifyInstance, services: PlaygroundRouteServices): void {
  const streams = new Set<Readable>();
  // An open stream would keep the server from ever closing.
  scope.addHook('preClose', async () => {
    for (const stream of streams) stream.destroy();
  });

  scope.get(`${chatPath}/events`, { exposeHeadRoute: false }, (request, reply) => {
    const viewer = viewerOf(request);
    const participants = requireParticipants(request);
    const page = { viewer, participants, chatId: requestedChatId(request), language: requestLanguage(request) };
    if (streams.size >= maxStreams) return void reply.code(503).send();
    const runExclusive = createLock();
    const stream = streamEvents(reply, (send) => {
      const updatePage = createPageUpdater(services.chats, services, page, send);
      async function update(): Promise<void> {
        // The session may have ended while the page was open.
        const current = await findViewer(services, request);
        if (current?.roles.some(({ person }) => person.id === participants.personId)) await updatePage();
        else stream.end();
      }
      // The page reconnects, and then gets the full state.
      const disconnect = (error: unknown): void => {
        services.log.warn({ err: error }, 'A web chat could not be updated');
        stream.end();
      };
      const personIds = viewer.roles.map(({ person }) => person.id);
      return services.changes.watch(personIds, () => void runExclusive(update).catch(disconnect));
    });
    streams.add(stream.once('close', () => streams.delete(stream)));
  });
}

function registerDownloadRoutes(scope: FastifyInstance, { rasterize, chats, store }: PlaygroundRouteServices): void {
  async function requireOwnMessage(request: FastifyRequest, id: string): Promise<PlaygroundMessageContent> {
    const [message] = await chats.getMessages([id]);
    const chat = message && (await chats.get(message.chatId));
    if (!message || !viewerOf(request).roles.some(({ person }) => person.id === chat?.personId)) throw httpError(404);
    return message.content;
  }

  scope.get<{ Params: { id: string; name: string } }>(
    '/playground/messages/:id/charts/:name',
    async (request, reply) => {
      const content = await requireOwnMessage(request, request.params.id);
      const charts = 'card' in content ? content.card.blocks.filter((block) => block.kind === 'chart') : [];
      const chart = charts.find(({ spec }) => digest(spec) === request.params.name);
      if (!chart) throw httpError(404);
      const png = await rasterize(chart.spec);
      return reply
        .headers({ 'content-type': 'image/png', 'cache-control': 'private, max-age=3600, immutable' })
        .send(png);
    },
  );

  scope.get<{ Params: { id: string } }>('/playground/messages/:id/file', async (request, reply) => {
    const content = await requireOwnMessage(request, request.params.id);
    const bytes = await store.webFiles.get(request.params.id);
    if (!('file' in content) || !bytes) throw httpError(404);
    const name = Buffer.from(content.file.name).toString('hex').replace(/../g, '%$&');
    return reply
      .type('application/octet-stream')
      .header('content-disposition', `attachment; filename*=UTF-8''${name}`)
      .send(bytes);
  });
}
