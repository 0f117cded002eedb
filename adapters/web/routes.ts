import type { Readable } from 'node:stream';
import type { FastifyInstance, FastifyPluginAsync, FastifyReply, FastifyRequest } from 'fastify';
import { ZodError, z } from 'zod';
import { digest } from '../../src/digest.js';
import type { SurfaceContext } from '../surface.js';
import { serveAssets } from './assets.js';
import type { Chat, Chats } from './chats.js';
import { streamEvents } from './event-stream.js';
import { personMessage } from './messages.js';
import type { PlaygroundOptions } from './options.js';
import { maxQuestion, pageHtml } from './page.js';
import { refusal } from './refusal.js';
import { languageFor } from './request-language.js';
import { acceptForms, type Uploads, uploadLimits } from './uploads.js';

const chatPath = '/playground/chats/:role/:agent';
const bodyLimit = 64 * 1024;
const maxStreams = 64;

/** The page makes one up for each thing the person does, and repeats it in a retry. */
const key = z.string().min(1).max(64);
const said = z.object({ key, text: z.string().trim().min(1).max(maxQuestion) });
/** A form writes each line break as two characters. */
const sent = z.object({
  key,
  text: z
    .string()
    .overwrite((text) => text.replaceAll('\r\n', '\n').trim())
    .max(maxQuestion)
    .default(''),
  files: z.array(z.file().refine(({ name }) => name.length <= 255)).min(1),
});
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
  uploads: Uploads,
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
    acting(scope, context, options, chats, uploads);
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

function acting(
  scope: FastifyInstance,
  { receive }: SurfaceContext,
  { now }: PlaygroundOptions,
  chats: Chats,
  uploads: Uploads,
): void {
  async function say(chat: Chat, { key, text }: z.infer<typeof said>, attached: readonly File[]): Promise<void> {
    const { id: chatId, personId: senderId } = chat;
    const messageId = digest(chatId, key);
    const files = await uploads.keep(chatId, messageId, attached);
    // Shown first, since the answer can arrive before `receive` returns.
    const repeated = chats.message(messageId);
    if (!repeated) chats.put(personMessage({ text, files }, { chatId, messageId }));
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
    await say(chatOf(request, chats), said.parse(request.body), []);
    return done(reply);
  });

  scope.register(async (forms) => {
    acceptForms(forms);
    forms.post(`${chatPath}/files`, { bodyLimit: uploadLimits.bytes + bodyLimit }, async (request, reply) => {
      const form = z.instanceof(FormData).parse(request.body);
      const { files, ...words } = sent.parse({ ...Object.fromEntries(form), files: form.getAll('files') });
      await say(chatOf(request, chats), words, files);
      return done(reply);
    });
  });

  scope.post(`${chatPath}/clicks`, { bodyLimit }, async (request, reply) => {
    const { id: chatId, personId: senderId } = chatOf(request, chats);
    const { key, ...click } = clicked.parse(request.body);
    if (chats.message(click.messageId)?.chatId !== chatId) throw refusal(404);
    await receive({ kind: 'click', key: digest(chatId, 'click', key), chatId, senderId, at: now(), ...click });
    return done(reply);
  });

  scope.post(`${chatPath}/restart`, { bodyLimit }, async (request, reply) => {
    const chat = chatOf(request, chats);
    uploads.forget(chat.id);
    chats.restart(chat);
    return done(reply);
  });
}

function attachments(scope: FastifyInstance, { rasterize }: SurfaceContext, chats: Chats): void {
  scope.get<{ Params: { id: string; name: string } }>(
    '/playground/messages/:id/charts/:name',
    async ({ params }, reply) => {
      const spec = chats.message(params.id)?.charts?.get(params.name);
      if (!spec) throw refusal(404);
      const png = await rasterize(spec);
      return reply
        .headers({ 'content-type': 'image/png', 'cache-control': 'private, max-age=3600, immutable' })
        .send(png);
    },
  );

  scope.get<{ Params: { id: string } }>('/playground/messages/:id/file', async ({ params }, reply) => {
    const file = chats.message(params.id)?.file;
    if (!file) throw refusal(404);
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
  if (!chat) throw refusal(404);
  return chat;
}

function done(reply: FastifyReply): FastifyReply {
  return reply.code(204).send();
}
