import type { Directory } from '../../../src/access/people/directory.js';
import type { Person } from '../../../src/access/people/person.js';
import { digest } from '../../../src/base/digest.js';
import { type Destination, UndeliverableError } from '../../../src/conversation/destination.js';
import type { MessageRef } from '../../../src/store/payloads.js';
import type { ChatAdapter, ChatAdapterContext } from '../../shared/chat-adapter.js';
import { createPlaygroundChats, maxPlaygroundHistoryBytes, type PlaygroundChats } from './chats.js';
import { playgroundCardMessage, playgroundFileMessage } from './messages.js';
import type { PlaygroundOptions } from './options.js';
import { playgroundRoutes } from './routes.js';
import { createPlaygroundUploads } from './uploads.js';

/** A web page that acts as a chat platform. Each role has a direct chat with each agent, kept in memory. */
export function createPlaygroundAdapter(context: ChatAdapterContext, options: PlaygroundOptions): ChatAdapter {
  const people = options.roles.map(({ person }) => person);
  const chats = createPlaygroundChats(
    people.map(({ id }) => id),
    options.agents,
  );
  const uploads = createPlaygroundUploads();

  function resolveMessageRef(destination: Destination, key: string): MessageRef {
    const chat =
      destination.kind === 'chat' ? chats.byId(destination.chatId) : chats.lastOpenedBy(destination.personId);
    if (!chat) throw new UndeliverableError('The playground has no such conversation.');
    const messageId = digest('bot', key);
    return { chatId: chats.message(messageId)?.chatId ?? chat.id, messageId };
  }

  return {
    directory: createDirectory(people, chats),
    routes: playgroundRoutes(context, options, chats, uploads),
    start: async () => {},
    stop: async () => {},
    connected: () => true,
    send: async (card, destination, { key }) => {
      const messageRef = resolveMessageRef(destination, key);
      if (!chats.message(messageRef.messageId)) chats.put(playgroundCardMessage(card, messageRef));
      return messageRef;
    },
    update: async (card, messageRef) => {
      if (chats.message(messageRef.messageId)?.chatId !== messageRef.chatId)
        throw new UndeliverableError('The message is gone.');
      chats.put(playgroundCardMessage(card, messageRef));
    },
    sendFile: async (file, destination, { key }) => {
      if (file.bytes.length > maxPlaygroundHistoryBytes / 2)
        throw new UndeliverableError('The file is too large for the playground.');
      chats.put(playgroundFileMessage(file, resolveMessageRef(destination, key)));
    },
    download: uploads.download,
  };
}

function createDirectory(people: readonly Person[], chats: PlaygroundChats): Directory {
  return {
    person: async (id) => {
      const person = people.find((candidate) => candidate.id === id);
      if (!person) throw new Error(`The playground has no role for ${id}.`);
      return person;
    },
    chat: async (chatId) => {
      const chat = chats.byId(chatId);
      if (!chat) throw new Error('The playground has no such conversation.');
      return { members: [chat.personId], hasOutsiders: people[chat.role]?.outsider ?? false, open: false };
    },
    resolveReference: async (reference) =>
      people
        .filter(
          ({ id, email, memberOf }) =>
            [id, ...memberOf].includes(reference) || email?.toLowerCase() === reference.toLowerCase(),
        )
        .map(({ id }) => id),
  };
}
