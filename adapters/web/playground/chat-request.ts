import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { WebChat } from '../../../src/store/web-chats.js';
import type { ChatAdapterContext } from '../../shared/chat-adapter.js';
import { httpError } from '../http-error.js';
import type { ChatChanges } from './chat-changes.js';
import { type ChatParticipants, createChat, findLatestChat, type PlaygroundChats } from './chats.js';
import type { ChatViewer, PlaygroundOptions } from './options.js';

export interface PlaygroundRouteServices extends ChatAdapterContext, PlaygroundOptions {
  readonly chats: PlaygroundChats;
  readonly changes: ChatChanges;
}

/** The indexes are those of the viewer's own pickers, so they cannot name anyone else. `?chat=` picks a past chat. */
export const chatPath = '/playground/chats/:role/:agent';

const querySchema = z.object({ chat: z.string().max(191).optional() });

/** An employee's session takes priority over the operator's, as in the console. */
export async function findViewer(
  { authenticateEmployee, login, operator }: PlaygroundOptions,
  request: FastifyRequest,
): Promise<ChatViewer | undefined> {
  return (await authenticateEmployee(request)) ?? ((await login.isSignedIn(request)) ? operator : undefined);
}

/** Only for routes behind the login. */
export function viewerOf(request: FastifyRequest): ChatViewer {
  return request.getDecorator<ChatViewer>('viewer');
}

export function requestedChatId(request: FastifyRequest): string | undefined {
  return querySchema.parse(request.query).chat;
}

export function requireParticipants(request: FastifyRequest): ChatParticipants {
  const { roles, agents, bot } = viewerOf(request);
  const params = request.params as Record<string, string>;
  const [role, agent] = [roles[Number(params.role)], agents[Number(params.agent)]];
  if (!role || !agent) throw httpError(404);
  return { personId: role.person.id, agent, bot };
}

/** The chat that the request names, or else the latest one, or else a new one. */
export async function requireChat(chats: PlaygroundChats, request: FastifyRequest): Promise<WebChat> {
  const [participants, id] = [requireParticipants(request), requestedChatId(request)];
  if (!id) return (await findLatestChat(chats, participants)) ?? createChat(chats, participants);
  const chat = await chats.get(id);
  if (chat?.personId !== participants.personId) throw httpError(404);
  return chat;
}
