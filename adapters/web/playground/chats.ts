import { LRUCache } from 'lru-cache';
import type { TopLevelSpec } from 'vega-lite';
import { randomId } from '../../../src/base/digest.js';
import type { OutgoingFile } from '../../shared/chat-adapter.js';
import type { ChatSelection, PageEvent, PageMessage } from './page-event.js';

/** One role's conversation with one agent. All browser tabs that select the same pair show the same conversation. */
export interface PlaygroundChat extends ChatSelection {
  readonly id: string;
  readonly personId: string;
}

export interface PlaygroundMessage extends PageMessage {
  readonly chatId: string;
  /** Chart specs, keyed by the names used in the message's HTML. */
  readonly charts?: ReadonlyMap<string, TopLevelSpec>;
  readonly file?: OutgoingFile;
}

export interface PlaygroundChats {
  bySelection(selection: ChatSelection): PlaygroundChat | undefined;
  byId(chatId: string): PlaygroundChat | undefined;
  /** The conversation that this person had open last. */
  lastOpenedBy(personId: string): PlaygroundChat | undefined;
  message(id: string): PlaygroundMessage | undefined;
  /** Adds a message, or replaces the one with its id. */
  put(message: PlaygroundMessage): void;
  remove(id: string): void;
  /** Empties a conversation and gives it a new id, so that the bot's memory of it is gone too. */
  restart(chat: PlaygroundChat): void;
  /** Returns a function that unsubscribes. */
  watch(selection: ChatSelection, notify: (event: PageEvent) => void): () => void;
}

/** When either limit is exceeded, the oldest messages across all conversations are evicted. */
export const maxPlaygroundHistoryBytes = 64 * 2 ** 20;
const maxMessages = 500;

interface PlaygroundChatState {
  chat: PlaygroundChat;
  readonly messages: Map<string, PlaygroundMessage>;
  readonly watchers: Set<(event: PageEvent) => void>;
  unread: boolean;
  openOrder: number;
}

/** The agent that a playground chat talks to. */
export function agentFromPlaygroundChatId(chatId: string): string | undefined {
  return /^web:[\da-f]{32}:(.+)$/s.exec(chatId)?.[1];
}

export function createPlaygroundChats(personIds: readonly string[], agents: readonly string[]): PlaygroundChats {
  const newId = (agent: number): string => `web:${randomId()}:${agents[agent]}`;
  const states = personIds.flatMap((personId, role) =>
    agents.map((_, agent): PlaygroundChatState => {
      const chat = { id: newId(agent), personId, role, agent };
      return { chat, messages: new Map(), watchers: new Set(), unread: false, openOrder: 0 };
    }),
  );
  const stateBySelection = ({ role, agent }: ChatSelection): PlaygroundChatState | undefined =>
    states.find(({ chat }) => chat.role === role && chat.agent === agent);
  const stateByChatId = (chatId: string): PlaygroundChatState | undefined =>
    states.find(({ chat }) => chat.id === chatId);
  let openCount = 0;

  const messageCache = new LRUCache<string, PlaygroundMessage>({
    max: maxMessages,
    maxSize: maxPlaygroundHistoryBytes,
    sizeCalculation: ({ html, charts, file }) =>
      2 * (html.length + JSON.stringify([...(charts ?? [])]).length) + (file?.bytes.length ?? 0),
    noDisposeOnSet: true,
    dispose: ({ id, chatId }) => {
      const state = stateByChatId(chatId);
      if (state?.messages.delete(id)) notify(state, { kind: 'removed', id });
    },
  });

  function setUnread(state: PlaygroundChatState, unread: boolean): void {
    state.unread = unread;
    const seats = states.filter((other) => other.unread).map(({ chat: { role, agent } }) => ({ role, agent }));
    for (const other of states) notify(other, { kind: 'unread', seats });
  }

  return {
    bySelection: (selection) => stateBySelection(selection)?.chat,
    byId: (chatId) => stateByChatId(chatId)?.chat,
    lastOpenedBy: (personId) =>
      states.filter(({ chat }) => chat.personId === personId).sort((a, b) => b.openOrder - a.openOrder)[0]?.chat,
    message: (id) => messageCache.peek(id),
    remove: (id) => void messageCache.delete(id),
    put: (message) => {
      const state = stateByChatId(message.chatId);
      if (!state) return;
      state.messages.set(message.id, message);
      messageCache.set(message.id, message);
      notify(state, { kind: 'message', message: toPageMessage(message) });
      if (state.watchers.size === 0 && message.from === 'bot') setUnread(state, true);
    },
    restart: (chat) => {
      const state = stateBySelection(chat);
      if (!state) return;
      state.chat = { ...chat, id: newId(chat.agent) };
      for (const id of state.messages.keys()) messageCache.delete(id);
      state.messages.clear();
      notify(state, { kind: 'conversation', messages: [] });
    },
    watch: (selection, watcher) => {
      const state = stateBySelection(selection);
      if (!state) return () => {};
      state.watchers.add(watcher);
      state.openOrder = ++openCount;
      watcher({ kind: 'conversation', messages: [...state.messages.values()].map(toPageMessage) });
      setUnread(state, false);
      return () => void state.watchers.delete(watcher);
    },
  };
}

function notify(state: PlaygroundChatState, event: PageEvent): void {
  for (const watcher of state.watchers) watcher(event);
}

function toPageMessage({ id, from, html }: PlaygroundMessage): PageMessage {
  return { id, from, html };
}
