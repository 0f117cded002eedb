import type { Readable } from 'node:stream';
import type { FastifyInstance, FastifyPluginAsync, FastifyReply, FastifyRequest } from 'fastify';
import { ZodError, z } from 'zod';
import { digest } from '../../../src/base/digest.js';
import type { ChatAdapterContext } from '../../shared/chat-adapter.js';
import { serveAssets } from '../assets.js';
import { streamEvents } from '../event-stream.js';
import { requestLanguage } from '../request-language.js';
import type { PlaygroundChat, PlaygroundChats } from './chats.js';
import { httpError } from './http-error.js';
import { playgroundUserMessage } from './messages.js';
import type { PlaygroundOptions } from './options.js';
import { maxPlaygroundInputLength, renderPlaygroundPage } from './page.js';
import { acceptMultipartForms, type PlaygroundUploads, playgroundUploadLimits } from './uploads.js';

const chatPath = '/playground/chats/:role/:agent';
const bodyLimit = 64 * 1024;
const maxStreams = 64;

/** Idempotency key. The page generates one per request, so a request that arrives twice is handled once. */
const key = z.string().min(1).max(64);
const messageBodySchema = z.object({ key, text: z.string().trim().min(1).max(maxPlaygroundInputLength) });
/** Form encoding turns each line break into CRLF, so normalize it before checking the length. */
const uploadBodySchema = z.object({
  key,
  text: z
    .string()
    .overwrite((text) => text.replaceAll('\r\n', '\n').trim())
    .max(maxPlaygroundInputLength)
    .default(''),
  files: z.array(z.file().refine(({ name }) => name.length <= 255)).min(1),
});
const clickBodySchema = z.object({
  key,
  messageId: z.string().max(64),
  value: z.string().max(64),
  input: z.string().max(maxPlaygroundInputLength).optional(),
});

export function playgroundRoutes(
  context: ChatAdapterContext,
  options: PlaygroundOptions,
  chats: PlaygroundChats,
  uploads: PlaygroundUploads,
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
      options.agents.length === 0
        ? reply.redirect('/console/start', 303)
        : reply.type('text/html; charset=utf-8').send(renderPlaygroundPage(options, requestLanguage(request))),
    );
    registerReadRoutes(scope, options, chats);
    registerActionRoutes(scope, context, options, chats, uploads);
    registerDownloadRoutes(scope, context, chats);
  };
}

function registerReadRoutes(
  scope: FastifyInstance,
  { agents, starters }: PlaygroundOptions,
  chats: PlaygroundChats,
): void {
  const streams = new Set<Readable>();
  // An open stream would keep the server from ever closing.
  scope.addHook('preClose', async () => {
    for (const stream of streams) stream.destroy();
  });

  scope.get(`${chatPath}/events`, { exposeHeadRoute: false }, (request, reply) => {
    const chat = requireChat(request, chats);
    if (streams.size >= maxStreams) return void reply.code(503).send();
    const stream = streamEvents(reply, (send) => chats.watch(chat, send));
    streams.add(stream.once('close', () => streams.delete(stream)));
  });
  scope.get(`${chatPath}/starters`, (request) => {
    const { agent, personId } = requireChat(request, chats);
    return starters(agents[agent] ?? '', personId, requestLanguage(request));
  });
}

function registerActionRoutes(
  scope: FastifyInstance,
  { receive }: ChatAdapterContext,
  { now }: PlaygroundOptions,
  chats: PlaygroundChats,
  uploads: PlaygroundUploads,
): void {
  async function submitMessage(
    chat: PlaygroundChat,
    { key, text }: z.infer<typeof messageBodySchema>,
    attached: readonly File[],
  ): Promise<void> {
    const { id: chatId, personId: senderId } = chat;
    const messageId = digest(chatId, key);
    const files = await uploads.save(chatId, messageId, attached);
    // Shown first, since the answer can arrive before `receive` returns.
    const repeated = chats.message(messageId);
    if (!repeated) chats.put(playgroundUserMessage({ text, files }, { chatId, messageId }));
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
        files,
      });
    } catch (error) {
      if (!repeated) chats.remove(messageId);
      throw error;
    }
  }

  scope.post(`${chatPath}/messages`, { bodyLimit }, async (request, reply) => {
    await submitMessage(requireChat(request, chats), messageBodySchema.parse(request.body), []);
    return sendNoContent(reply);
  });

  scope.register(async (forms) => {
    acceptMultipartForms(forms);
    forms.post(`${chatPath}/files`, { bodyLimit: playgroundUploadLimits.bytes + bodyLimit }, async (request, reply) => {
      const form = z.instanceof(FormData).parse(request.body);
      const { files, ...message } = uploadBodySchema.parse({
        ...Object.fromEntries(form),
        files: form.getAll('files'),
      });
      await submitMessage(requireChat(request, chats), message, files);
      return sendNoContent(reply);
    });
  });

  scope.post(`${chatPath}/clicks`, { bodyLimit }, async (request, reply) => {
    const { id: chatId, personId: senderId } = requireChat(request, chats);
    const { key, ...click } = clickBodySchema.parse(request.body);
    if (chats.message(click.messageId)?.chatId !== chatId) throw httpError(404);
    await receive({ kind: 'click', key: digest(chatId, 'click', key), chatId, senderId, at: now(), ...click });
    return sendNoContent(reply);
  });

  scope.post(`${chatPath}/restart`, { bodyLimit }, async (request, reply) => {
    const chat = requireChat(request, chats);
    uploads.removeForChat(chat.id);
    chats.restart(chat);
    return sendNoContent(reply);
  });
}

function registerDownloadRoutes(
  scope: FastifyInstance,
  { rasterize }: ChatAdapterContext,
  chats: PlaygroundChats,
): void {
  scope.get<{ Params: { id: string; name: string } }>(
    '/playground/messages/:id/charts/:name',
    async ({ params }, reply) => {
      const spec = chats.message(params.id)?.charts?.get(params.name);
      if (!spec) throw httpError(404);
      const png = await rasterize(spec);
      return reply
        .headers({ 'content-type': 'image/png', 'cache-control': 'private, max-age=3600, immutable' })
        .send(png);
    },
  );

  scope.get<{ Params: { id: string } }>('/playground/messages/:id/file', async ({ params }, reply) => {
    const file = chats.message(params.id)?.file;
    if (!file) throw httpError(404);
    const name = Buffer.from(file.name).toString('hex').replace(/../g, '%$&');
    return reply
      .type('application/octet-stream')
      .header('content-disposition', `attachment; filename*=UTF-8''${name}`)
      .send(file.bytes);
  });
}

function requireChat(request: FastifyRequest, chats: PlaygroundChats): PlaygroundChat {
  const { role, agent } = request.params as Record<string, string>;
  const chat = chats.bySelection({ role: Number(role), agent: Number(agent) });
  if (!chat) throw httpError(404);
  return chat;
}

function sendNoContent(reply: FastifyReply): FastifyReply {
  return reply.code(204).send();
}
