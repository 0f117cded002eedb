import { LRUCache } from 'lru-cache';
import type { TopLevelSpec } from 'vega-lite';
import { randomId } from '../../src/digest.js';
import type { OutgoingFile } from '../surface.js';
import type { PageEvent, Seat, ShownMessage } from './page-event.js';

/** One role's conversation with one agent. Every tab that picks the pair shows the same one. */
export interface Chat extends Seat {
  readonly id: string;
  readonly personId: string;
}

export interface Message extends ShownMessage {
  readonly chatId: string;
  /** By the names that its HTML gives them. */
  readonly charts?: ReadonlyMap<string, TopLevelSpec>;
  readonly file?: OutgoingFile;
}

export interface Chats {
  at(seat: Seat): Chat | undefined;
  withId(chatId: string): Chat | undefined;
  /** The conversation that this person had open last. */
  of(personId: string): Chat | undefined;
  message(id: string): Message | undefined;
  /** Adds a message, or replaces the one with its id. */
  put(message: Message): void;
  remove(id: string): void;
  /** Empties a conversation and gives it a new id, so that the bot's memory of it is gone too. */
  restart(chat: Chat): void;
  /** Returns the way to stop watching. */
  watch(seat: Seat, tell: (event: PageEvent) => void): () => void;
}

/** Past either limit the oldest messages go, whichever conversation they are in. */
export const maxBytes = 64 * 2 ** 20;
const maxMessages = 500;

interface Room {
  chat: Chat;
  readonly messages: Map<string, Message>;
  readonly watchers: Set<(event: PageEvent) => void>;
  unread: boolean;
  opened: number;
}

/** The agent that a playground chat talks to. */
export function agentOfChat(chatId: string): string | undefined {
  return /^web:[\da-f]{32}:(.+)$/s.exec(chatId)?.[1];
}

export function createChats(personIds: readonly string[], agents: readonly string[]): Chats {
  const newId = (agent: number): string => `web:${randomId()}:${agents[agent]}`;
  const rooms = personIds.flatMap((personId, role) =>
    agents.map((_, agent): Room => {
      const chat = { id: newId(agent), personId, role, agent };
      return { chat, messages: new Map(), watchers: new Set(), unread: false, opened: 0 };
    }),
  );
  const roomAt = ({ role, agent }: Seat): Room | undefined =>
    rooms.find(({ chat }) => chat.role === role && chat.agent === agent);
  const roomOf = (chatId: string): Room | undefined => rooms.find(({ chat }) => chat.id === chatId);
  let openings = 0;

  const kept = new LRUCache<string, Message>({
    max: maxMessages,
    maxSize: maxBytes,
    sizeCalculation: ({ html, charts, file }) =>
      2 * (html.length + JSON.stringify([...(charts ?? [])]).length) + (file?.bytes.length ?? 0),
    noDisposeOnSet: true,
    dispose: ({ id, chatId }) => {
      const room = roomOf(chatId);
      if (room?.messages.delete(id)) tell(room, { kind: 'removed', id });
    },
  });

  function setUnread(room: Room, unread: boolean): void {
    room.unread = unread;
    const seats = rooms.filter((other) => other.unread).map(({ chat: { role, agent } }) => ({ role, agent }));
    for (const other of rooms) tell(other, { kind: 'unread', seats });
  }

  return {
    at: (seat) => roomAt(seat)?.chat,
    withId: (chatId) => roomOf(chatId)?.chat,
    of: (personId) =>
      rooms.filter(({ chat }) => chat.personId === personId).sort((a, b) => b.opened - a.opened)[0]?.chat,
    message: (id) => kept.peek(id),
    remove: (id) => void kept.delete(id),
    put: (message) => {
      const room = roomOf(message.chatId);
      if (!room) return;
      room.messages.set(message.id, message);
      kept.set(message.id, message);
      tell(room, { kind: 'message', message: shown(message) });
      if (room.watchers.size === 0 && message.from === 'bot') setUnread(room, true);
    },
    restart: (chat) => {
      const room = roomAt(chat);
      if (!room) return;
      room.chat = { ...chat, id: newId(chat.agent) };
      for (const id of room.messages.keys()) kept.delete(id);
      room.messages.clear();
      tell(room, { kind: 'conversation', messages: [] });
    },
    watch: (seat, watcher) => {
      const room = roomAt(seat);
      if (!room) return () => {};
      room.watchers.add(watcher);
      room.opened = ++openings;
      watcher({ kind: 'conversation', messages: [...room.messages.values()].map(shown) });
      setUnread(room, false);
      return () => void room.watchers.delete(watcher);
    },
  };
}

function tell(room: Room, event: PageEvent): void {
  for (const watcher of room.watchers) watcher(event);
}

function shown({ id, from, html }: Message): ShownMessage {
  return { id, from, html };
}
