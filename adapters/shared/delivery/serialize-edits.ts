import type { Card } from '../../../cards/card.js';
import { createKeyedLock } from '../../../src/base/lock.js';
import type { MessageRef } from '../../../src/store/payloads.js';
import type { ChatAdapter } from '../chat-adapter.js';

/**
 * Applies the edits of one message in request order, so that a slow progress update never overwrites the answer. A
 * queued progress update is skipped if a newer edit is waiting.
 */
export function serializeEdits(update: ChatAdapter['update']): ChatAdapter['update'] {
  const runExclusive = createKeyedLock();
  const newestEdits = new Map<string, symbol>();
  return (card: Card, message: MessageRef): Promise<void> => {
    const key = `${message.chatId}/${message.messageId}`;
    const edit = Symbol();
    newestEdits.set(key, edit);
    return runExclusive(key, async () => {
      const isNewest = newestEdits.get(key) === edit;
      if (isNewest) newestEdits.delete(key);
      if (isNewest || card.tone !== 'progress') await update(card, message);
    });
  };
}
