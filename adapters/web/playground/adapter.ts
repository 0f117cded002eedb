import type { Card } from '../../../cards/card.js';
import type { Directory } from '../../../src/access/people/directory.js';
import type { Person } from '../../../src/access/people/person.js';
import { digest } from '../../../src/base/digest.js';
import { type Destination, type SendOptions, UndeliverableError } from '../../../src/conversation/destination.js';
import { isSampleRole } from '../../../src/conversation/web-bot.js';
import type { MessageRef } from '../../../src/store/payloads.js';
import type { WebChat, WebMessage } from '../../../src/store/web-chats.js';
import type { ChatAdapter, ChatAdapterContext } from '../../shared/chat-adapter.js';
import { PlatformError } from '../../shared/platform-error.js';
import { watchChatChanges } from './chat-changes.js';
import { createChat, type PlaygroundChats, parsePlaygroundChatId } from './chats.js';
import type { PlaygroundMessageContent } from './messages.js';
import type { PlaygroundOptions } from './options.js';
import { playgroundRoutes } from './routes.js';
import { downloadAttachment, playgroundUploadLimits } from './uploads.js';

/** A web page that acts as a chat platform. Its chats are direct ones, and are kept in the store. */
export function createPlaygroundAdapter(context: ChatAdapterContext, options: PlaygroundOptions): ChatAdapter {
  const { store, operator, findEmployee } = options;
  const chats = store.webChats<PlaygroundMessageContent>();
  const changes = watchChatChanges(chats, context.log);
  const roles = operator.roles.map(({ person }) => person);

  /** A chat that was deleted, or has expired, comes back for a schedule or a late answer. */
  async function reopenChat(id: string, personId: string | undefined): Promise<WebChat | undefined> {
    const agent = parsePlaygroundChatId(id)?.agent;
    if (!agent || !personId) return undefined;
    await chats.create({ id, personId, agent });
    return chats.get(id);
  }

  async function findChatOfPerson(personId: string): Promise<WebChat | undefined> {
    const [latest] = await chats.list([personId], 1);
    if (latest) return latest;
    const { agents, bot } = roles.some(({ id }) => id === personId)
      ? operator
      : await findEmployee(personId).catch(() => ({ agents: [], bot: undefined }));
    return agents[0] ? createChat(chats, { personId, agent: agents[0], bot }) : undefined;
  }

  async function resolveMessageRef(destination: Destination, { key, sender }: SendOptions): Promise<MessageRef> {
    const messageId = digest('bot', key);
    const [earlier] = await chats.getMessages([messageId]);
    if (earlier) return { chatId: earlier.chatId, messageId };
    const chat =
      destination.kind === 'chat'
        ? ((await chats.get(destination.chatId)) ?? (await reopenChat(destination.chatId, sender)))
        : await findChatOfPerson(destination.personId);
    if (!chat || (isSampleRole(chat.personId) && !roles.some(({ id }) => id === chat.personId)))
      throw new UndeliverableError('Nobody can open that web chat.');
    return { chatId: chat.id, messageId };
  }

  /** Any other failure is the store's, so the message is tried again. */
  async function deliver<T>(write: () => Promise<T>): Promise<T> {
    try {
      return await write();
    } catch (error) {
      throw error instanceof UndeliverableError
        ? error
        : new PlatformError('failed', 'store', (error as Error).message);
    } finally {
      changes.check();
    }
  }

  return {
    directory: createDirectory(roles, chats, findEmployee),
    routes: playgroundRoutes({ ...context, ...options, chats, changes }),
    start: async () => {},
    stop: changes.stop,
    connected: () => true,
    send: (card, destination, sendOptions) =>
      deliver(async () => {
        const messageRef = await resolveMessageRef(destination, sendOptions);
        await chats.addMessage(cardMessage(card, messageRef), { unread: true });
        return messageRef;
      }),
    update: (card, messageRef) =>
      deliver(async () => {
        if (!(await chats.replaceMessage(cardMessage(card, messageRef))))
          throw new UndeliverableError('The message is gone.');
      }),
    sendFile: ({ name, bytes }, destination, sendOptions) =>
      deliver(async () => {
        if (bytes.length > playgroundUploadLimits.bytes)
          throw new UndeliverableError('The file is too large for the web chat.');
        const { chatId, messageId: id } = await resolveMessageRef(destination, sendOptions);
        await store.webFiles.put(chatId, id, bytes);
        const content = { from: 'bot', file: { name, bytes: bytes.length } } as const;
        await chats.addMessage({ id, chatId, title: name, content }, { unread: true });
      }),
    download: (file, maxBytes) => downloadAttachment(store.webFiles, file, maxBytes),
  };
}

function cardMessage(card: Card, { chatId, messageId: id }: MessageRef): WebMessage<PlaygroundMessageContent> {
  return { id, chatId, title: card.title ?? card.summary, content: { from: 'bot', card } };
}

/** Only sample roles are found by reference, so a real approver or admin is reached on their own platform. */
function createDirectory(
  roles: readonly Person[],
  chats: PlaygroundChats,
  findEmployee: PlaygroundOptions['findEmployee'],
): Directory {
  return {
    person: async (id) => roles.find((role) => role.id === id) ?? (await findEmployee(id)).person,
    chat: async (chatId) => {
      const chat = await chats.get(chatId);
      if (!chat) throw new Error('There is no such web chat.');
      return { members: [chat.personId], hasOutsiders: false, open: false };
    },
    resolveReference: async (reference) =>
      roles
        .filter(
          ({ id, email, memberOf }) =>
            [id, ...memberOf].includes(reference) || email?.toLowerCase() === reference.toLowerCase(),
        )
        .map(({ id }) => id),
  };
}
