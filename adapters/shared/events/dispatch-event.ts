import type { ChatEvent } from '../../../src/conversation/chat-event.js';
import type { ChatAdapterContext } from '../chat-adapter.js';
import { type DroppedEvent, reportDroppedEvent } from './dropped-event.js';

/** Someone joined or left a chat, or it changed who can read it. */
export interface MembersChangedEvent {
  readonly kind: 'members_changed';
  readonly chatId: string;
}

/** Hands an event to the core. The platform's delivery may be acknowledged once this resolves. */
export async function dispatchEvent(
  event: ChatEvent | MembersChangedEvent | DroppedEvent,
  context: ChatAdapterContext,
): Promise<void> {
  if (event.kind === 'dropped') return reportDroppedEvent(event, context.name, context.log);
  // A join also counts as a membership change, because the bot received no events while it was outside the chat.
  if (event.kind === 'members_changed' || (event.kind === 'join' && !event.direct))
    context.membersChanged?.(event.chatId);
  if (event.kind !== 'members_changed') await context.receive(event);
}
