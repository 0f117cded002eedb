import type { Readable } from 'node:stream';
import type { FastifyInstance, FastifyPluginAsync, FastifyReply, FastifyRequest } from 'fastify';
import { ZodError, z } from 'zod';
import { digest } from '../../src/digest.js';
import type { SurfaceContext } from '../surface.js';
import { serveAssets } from './assets.js';
import type { Chat, Chats } from './chats.js';
import { streamEvents } from './event-stream.js';
import { textMessage } from './messages.js';
import type { PlaygroundOptions } from './options.js';
import { maxQuestion, pageHtml } from './page.js';
import { languageFor } from './request-language.js';

const chatPath = '/playground/chats/:role/:agent';
const bodyLimit = 64 * 1024;
const maxStreams = 64;

/** The page makes one up for each thing the person does, and repeats it in a retry. */
const key = z.string().min(1).max(64);
const said = z.object({ key, text: z.string().trim().min(1).max(maxQuestion) });
const clicked = z.object({
  key,
  messageId: z.string().max(64),
  value: z.string().max(64),
  input: z.string().max(maxQuestion).optional(),
});

export function playgroundRoutes(
  context: SurfaceContext,
  options: PlaygroundOptions,
  chats: Chats,
): FastifyPluginAsync {
  return async (scope) => {
    await options.login.protect(scope);
    await serveAssets(scope);
    scope.setErrorHandler((error: Error & { statusCode?: number }, _, reply) => {
      const status = error instanceof ZodError ? 400 : (error.statusCode ?? 500);
      if (status >= 500) context.log.error({ err: error }, 'a playground request failed');
      return reply.code(status).send();
    });
    scope.get('/', (request, reply) =>
      reply.type('text/html; charset=utf-8').send(pageHtml(options, languageFor(request))),
    );
    watching(scope, options, chats);
    acting(scope, context, options, chats);
    attachments(scope, context, chats);
  };
}

function watching(scope: FastifyInstance, { agents, starters }: PlaygroundOptions, chats: Chats): void {
  const streams = new Set<Readable>();
  // An open stream would keep the server from ever closing.
  scope.addHook('preClose', async () => {
    for (const stream of streams) stream.destroy();
  });

  scope.get(`${chatPath}/events`, { exposeHeadRoute: false }, (request, reply) => {
    const chat = chatOf(request, chats);
    if (streams.size >= maxStreams) return void reply.code(503).send();
    const stream = streamEvents(reply, (send) => chats.watch(chat, send));
    streams.add(stream.once('close', () => streams.delete(stream)));
  });
  scope.get(`${chatPath}/starters`, (request) => {
    const { agent, personId } = chatOf(request, chats);
    return starters(agents[agent] ?? '', personId, languageFor(request));
  });
}

function acting(scope: FastifyInstance, { receive }: SurfaceContext, { now }: PlaygroundOptions, chats: Chats): void {
  const done = (reply: FastifyReply): FastifyReply => reply.code(204).send();

  scope.post(`${chatPath}/messages`, { bodyLimit }, async (request, reply) => {
    const { id: chatId, personId: senderId } = chatOf(request, chats);
    const { key, text } = said.parse(request.body);
    const messageId = digest(chatId, key);
    // Shown first, since the answer can arrive before `receive` returns.
    const repeated = chats.message(messageId);
    if (!repeated) chats.put(textMessage(text, { chatId, messageId }));
    try {
      await receive({
        kind: 'message',
        key: messageId,
        chatId,
        senderId,
        at: now(),
        messageId,
        direct: true,
        addressed: true,
        text,
        files: [],
      });
    } catch (error) {
      if (!repeated) chats.remove(messageId);
      throw error;
    }
    return done(reply);
  });

  scope.post(`${chatPath}/clicks`, { bodyLimit }, async (request, reply) => {
    const { id: chatId, personId: senderId } = chatOf(request, chats);
    const { key, ...click } = clicked.parse(request.body);
    if (chats.message(click.messageId)?.chatId !== chatId) throw notFound();
    await receive({ kind: 'click', key: digest(chatId, 'click', key), chatId, senderId, at: now(), ...click });
    return done(reply);
  });

  scope.post(`${chatPath}/restart`, { bodyLimit }, async (request, reply) => {
    chats.restart(chatOf(request, chats));
    return done(reply);
  });
}

function attachments(scope: FastifyInstance, { rasterize }: SurfaceContext, chats: Chats): void {
  scope.get<{ Params: { id: string; name: string } }>(
    '/playground/messages/:id/charts/:name',
    async ({ params }, reply) => {
      const spec = chats.message(params.id)?.charts?.get(params.name);
      if (!spec) throw notFound();
      const png = await rasterize(spec);
      return reply
        .headers({ 'content-type': 'image/png', 'cache-control': 'private, max-age=3600, immutable' })
        .send(png);
    },
  );

  scope.get<{ Params: { id: string } }>('/playground/messages/:id/file', async ({ params }, reply) => {
    const file = chats.message(params.id)?.file;
    if (!file) throw notFound();
    const name = Buffer.from(file.name).toString('hex').replace(/../g, '%$&');
    return reply
      .type('application/octet-stream')
      .header('content-disposition', `attachment; filename*=UTF-8''${name}`)
      .send(file.bytes);
  });
}

function chatOf(request: FastifyRequest, chats: Chats): Chat {
  const { role, agent } = request.params as Record<string, string>;
  const chat = chats.at({ role: Number(role), agent: Number(agent) });
  if (!chat) throw notFound();
  return chat;
}

function notFound(): Error {
  return Object.assign(new Error('Not found'), { statusCode: 404 });
}
