import type { Directory } from '../../src/access/directory.js';
import type { Person } from '../../src/access/person.js';
import { type Place, type Sent, Undeliverable } from '../../src/conversation/place.js';
import { digest } from '../../src/digest.js';
import type { Surface, SurfaceContext } from '../surface.js';
import { type Chats, createChats, maxBytes } from './chats.js';
import { cardMessage, fileMessage } from './messages.js';
import type { PlaygroundOptions } from './options.js';
import { playgroundRoutes } from './routes.js';
import { createUploads } from './uploads.js';

/** A chat page that stands in for a platform: each role has a direct chat with each agent, kept in memory. */
export function playgroundSurface(context: SurfaceContext, options: PlaygroundOptions): Surface {
  const people = options.roles.map(({ person }) => person);
  const chats = createChats(
    people.map(({ id }) => id),
    options.agents,
  );
  const uploads = createUploads();

  function addressed(place: Place, key: string): Sent {
    const chat = place.kind === 'chat' ? chats.withId(place.chatId) : chats.of(place.personId);
    if (!chat) throw new Undeliverable('The playground has no such conversation.');
    const messageId = digest('bot', key);
    return { chatId: chats.message(messageId)?.chatId ?? chat.id, messageId };
  }

  return {
    directory: directoryOf(people, chats),
    routes: playgroundRoutes(context, options, chats, uploads),
    start: async () => {},
    stop: async () => {},
    connected: () => true,
    send: async (card, place, { key }) => {
      const sent = addressed(place, key);
      if (!chats.message(sent.messageId)) chats.put(cardMessage(card, sent));
      return sent;
    },
    update: async (card, sent) => {
      if (chats.message(sent.messageId)?.chatId !== sent.chatId) throw new Undeliverable('The message is gone.');
      chats.put(cardMessage(card, sent));
    },
    sendFile: async (file, place, { key }) => {
      if (file.bytes.length > maxBytes / 2) throw new Undeliverable('The file is too large for the playground.');
      chats.put(fileMessage(file, addressed(place, key)));
    },
    download: uploads.download,
  };
}

function directoryOf(people: readonly Person[], chats: Chats): Directory {
  return {
    person: async (id) => {
      const person = people.find((candidate) => candidate.id === id);
      if (!person) throw new Error(`The playground has no role for ${id}.`);
      return person;
    },
    chat: async (chatId) => {
      const chat = chats.withId(chatId);
      if (!chat) throw new Error('The playground has no such conversation.');
      return { members: [chat.personId], hasOutsiders: people[chat.role]?.outsider ?? false, open: false };
    },
    peopleIn: async (reference) =>
      people
        .filter(
          ({ id, email, memberOf }) =>
            [id, ...memberOf].includes(reference) || email?.toLowerCase() === reference.toLowerCase(),
        )
        .map(({ id }) => id),
  };
}
