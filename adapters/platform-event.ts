import type { ChatEvent } from '../src/conversation/chat-event.js';
import { type DroppedEvent, reportDropped } from './dropped-event.js';
import type { SurfaceContext } from './surface.js';

/** Someone joined or left a chat, or it changed who can read it. */
export interface MembersChanged {
  readonly kind: 'members_changed';
  readonly chatId: string;
}

/** Hands an event to the core. The platform's delivery may be acknowledged once this resolves. */
export async function dispatchEvent(
  event: ChatEvent | MembersChanged | DroppedEvent,
  context: SurfaceContext,
): Promise<void> {
  if (event.kind === 'dropped') return reportDropped(event, context.name, context.log);
  // The bot was not told of changes while it was out of the chat.
  if (event.kind === 'members_changed' || (event.kind === 'join' && !event.direct))
    context.membersChanged?.(event.chatId);
  if (event.kind !== 'members_changed') await context.receive(event);
}
