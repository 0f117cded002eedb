import { randomId } from '../../../src/base/digest.js';
import type { ListedWebChat, WebChat, WebChatStore } from '../../../src/store/web-chats.js';
import type { PlaygroundMessageContent } from './messages.js';

export type PlaygroundChats = WebChatStore<PlaygroundMessageContent>;

/** Who talks to which agent. Each pair can have many chats. */
export interface ChatParticipants extends Pick<WebChat, 'personId' | 'agent'> {
  /** For an employee, the bot that offers the agent. */
  readonly bot?: string;
}

/** Older chats are kept, and return to the list when something is sent to them. */
export const maxListedChats = 200;

/** The id names the agent, because the core asks for a chat's agent without waiting for the store. */
export function parsePlaygroundChatId(chatId: string): { agent: string; bot?: string } | undefined {
  const [, bot, agent] = /^web:[\da-f]{32}(?:\/([^:]+))?:(.+)$/s.exec(chatId) ?? [];
  return agent ? { agent, bot } : undefined;
}

export async function createChat(chats: PlaygroundChats, { personId, agent, bot }: ChatParticipants): Promise<WebChat> {
  const chat = { id: `web:${randomId()}${bot ? `/${bot}` : ''}:${agent}`, personId, agent };
  await chats.create(chat);
  return chat;
}

export async function findLatestChat(
  chats: PlaygroundChats,
  { personId, agent }: Pick<ChatParticipants, 'personId' | 'agent'>,
): Promise<ListedWebChat | undefined> {
  return (await chats.list([personId], maxListedChats)).find((chat) => chat.agent === agent);
}
