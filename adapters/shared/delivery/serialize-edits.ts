import type { Card } from '../../../cards/card.js';
import type { MessageRef } from '../../../src/store/payloads.js';
import type { ChatAdapter } from '../chat-adapter.js';

/**
 * Applies the edits of one message in request order, so that a slow progress update never overwrites the answer. A
 * queued progress update is skipped if a newer edit is waiting.
 */
export function serializeEdits(update: ChatAdapter['update']): ChatAdapter['update'] {
  const lastEdits = new Map<string, Promise<void>>();
  return (card: Card, message: MessageRef): Promise<void> => {
    const key = `${message.chatId}/${message.messageId}`;
    const apply = async (): Promise<void> => {
      try {
        if (card.tone !== 'progress' || lastEdits.get(key) === edit) await update(card, message);
      } finally {
        if (lastEdits.get(key) === edit) lastEdits.delete(key);
      }
    };
    const edit: Promise<void> = (lastEdits.get(key) ?? Promise.resolve()).then(apply, apply);
    lastEdits.set(key, edit);
    return edit;
  };
}
