import { randomId } from '../digest.js';
import type { Store } from './store.js';

/** More than fits in the free part of a page, where a small write succeeds even on a full disk. */
const filler = 'x'.repeat(64 * 1024);
const rollBack = new Error('The trial write is rolled back.');

/** Rejects unless an event could be stored now. */
export async function tryWrite(store: Store): Promise<void> {
  // MySQL gives each table its own space. What is rolled back stays out of its binary log.
  await store
    .together(async ({ turns }) => {
      const key = randomId();
      const event = { kind: 'click', key, chatId: '', senderId: '', messageId: '', at: 0, value: filler } as const;
      await turns.add({ bot: '', thread: key, event });
      throw rollBack;
    })
    .catch((error: unknown) => error === rollBack || Promise.reject(error));
  // Only a commit reaches SQLite's disk, or that log.
  await store.entries.set('trial-write', randomId(), 60_000);
}
