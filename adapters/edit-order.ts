import type { Card } from '../cards/card.js';
import type { Sent } from '../src/conversation/place.js';
import type { Surface } from './surface.js';

/**
 * Makes the edits of one message land in the order they were asked for, so that slow progress never
 * overwrites the answer. Progress that a newer edit has overtaken in the queue is skipped.
 */
export function inEditOrder(update: Surface['update']): Surface['update'] {
  const latest = new Map<string, Promise<void>>();
  return (card: Card, message: Sent): Promise<void> => {
    const key = `${message.chatId}/${message.messageId}`;
    const apply = async (): Promise<void> => {
      try {
        if (card.tone !== 'progress' || latest.get(key) === edit) await update(card, message);
      } finally {
        if (latest.get(key) === edit) latest.delete(key);
      }
    };
    const edit: Promise<void> = (latest.get(key) ?? Promise.resolve()).then(apply, apply);
    latest.set(key, edit);
    return edit;
  };
}
