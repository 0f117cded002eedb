import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { digest } from '../../../src/base/digest.js';
import type { WebChat } from '../../../src/store/web-chats.js';
import { httpError } from '../http-error.js';
import {
  chatPath,
  type PlaygroundRouteServices,
  requestedChatId,
  requireChat,
  requireParticipants,
} from './chat-request.js';
import { createChat, findLatestChat } from './chats.js';
import { maxPlaygroundInputLength } from './page.js';
import { acceptMultipartForms, playgroundUploadLimits, saveAttachments } from './uploads.js';

const bodyLimit = 64 * 1024;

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

/** What a person does on the page: asking, attaching, clicking, and starting or deleting a chat. */
export function registerActionRoutes(scope: FastifyInstance, services: PlaygroundRouteServices): void {
  const { receive, now, chats, changes } = services;
  scope.addHook('onResponse', async () => changes.check());

  scope.post(`${chatPath}/messages`, { bodyLimit }, async (request, reply) => {
    const message = messageBodySchema.parse(request.body);
    await submitMessage(services, await requireChat(chats, request), message, []);
    return reply.code(204).send();
  });

  scope.register(async (forms) => {
    acceptMultipartForms(forms);
    forms.post(`${chatPath}/files`, { bodyLimit: playgroundUploadLimits.bytes + bodyLimit }, async (request, reply) => {
      const form = z.instanceof(FormData).parse(request.body);
      const { files, ...message } = uploadBodySchema.parse({
        ...Object.fromEntries(form),
        files: form.getAll('files'),
      });
      await submitMessage(services, await requireChat(chats, request), message, files);
      return reply.code(204).send();
    });
  });

  scope.post(`${chatPath}/clicks`, { bodyLimit }, async (request, reply) => {
    const { key, ...click } = clickBodySchema.parse(request.body);
    const { id: chatId, personId: senderId } = await requireChat(chats, request);
    const [message] = await chats.getMessages([click.messageId]);
    if (message?.chatId !== chatId) throw httpError(404);
    await receive({ kind: 'click', key: digest(chatId, 'click', key), chatId, senderId, at: now(), ...click });
    return reply.code(204).send();
  });

  scope.post(`${chatPath}/new`, { bodyLimit }, async (request) => {
    const participants = requireParticipants(request);
    const latest = await findLatestChat(chats, participants);
    const isEmpty = latest && latest.title === undefined;
    return { chat: (isEmpty ? latest : await createChat(chats, participants)).id };
  });

  scope.post(`${chatPath}/delete`, { bodyLimit }, async (request, reply) => {
    if (!requestedChatId(request)) throw httpError(400);
    await chats.remove((await requireChat(chats, request)).id);
    return reply.code(204).send();
  });
}

async function submitMessage(
  { receive, now, chats, store }: PlaygroundRouteServices,
  chat: WebChat,
  { key, text }: z.infer<typeof messageBodySchema>,
  attached: readonly File[],
): Promise<void> {
  const { id: chatId, personId: senderId } = chat;
  const messageId = digest(chatId, key);
  const files = await saveAttachments(store.webFiles, chat, messageId, attached);
  const title = text || files.map(({ name }) => name).join(', ');
  // Stored first, since the answer can arrive before `receive` returns.
  const content = { from: 'person', text, files } as const;
  const isNew = await chats.addMessage({ id: messageId, chatId, title, content }, { unread: false });
  try {
    const message = { messageId, direct: true, addressed: true, text, files };
    await receive({ kind: 'message', key: messageId, chatId, senderId, at: now(), ...message });
  } catch (error) {
    if (isNew) await chats.removeMessage(chatId, messageId);
    throw error;
  }
}
