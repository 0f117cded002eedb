import { onTestFinished } from 'vitest';
import { digest, randomId } from '../../src/base/digest.js';
import type { ConversationPayloads } from '../../src/conversation/conversation-store.js';
import { openStore } from '../../src/store/store.js';
import type { storeBackends } from '../support/servers.js';

export type StoreKind = ReturnType<typeof storeBackends>[number];

export const me = { bots: ['bot'] };
export const other = { bots: ['bot'] };

export function question(thread: string, more: { text?: string; chatId?: string; key?: string } = {}) {
  const { text = 'revenue', chatId = 'chat', key = randomId() } = more;
  const event = { key, chatId, text, senderId: 'ana', at: 0, messageId: key, direct: true, addressed: true, files: [] };
  return { bot: 'bot', thread: digest(thread), event: { kind: 'message', ...event } as const };
}

/** An empty place for a store, and stores on it with a clock that stands still. All of it ends with the test. */
export async function placeFor(kind: StoreKind) {
  const { url, remove } = await kind.create();
  onTestFinished(remove);
  const clock = { now: 1_800_000_000_000 };
  async function open(at = url) {
    const store = await openStore<ConversationPayloads>(at, () => clock.now);
    onTestFinished(() => store.close());
    return store;
  }
  return { url, clock, open };
}

/** The store's own connection, for what its interface does not offer. */
export async function engineOn(url: string) {
  const { openStoreEngine } = await import(
    url.startsWith('sqlite:') ? '../../src/store/sqlite.ts' : '../../src/store/mysql.ts'
  );
  const engine = await openStoreEngine(url);
  onTestFinished(() => engine.db.destroy());
  return engine as import('../../src/store/tables.js').StoreEngine;
}
