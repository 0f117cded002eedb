import { randomId } from '../base/digest.js';
import type { Store } from './store.js';

/** Larger than the free space in a database page. A small write could succeed there even when the disk is full. */
const filler = 'x'.repeat(64 * 1024);
const rollbackSignal = new Error('The trial write is rolled back.');

/** Rejects unless an event could be stored now. */
export async function probeStoreWrite(store: Store): Promise<void> {
  // MySQL allocates space per table, so write to the real turns table. The rollback keeps the large row out of the
  // binary log.
  await store
    .transaction(async ({ turns }) => {
      const key = randomId();
      const event = { kind: 'click', key, chatId: '', senderId: '', messageId: '', at: 0, value: filler } as const;
      await turns.add({ bot: '', thread: key, event });
      throw rollbackSignal;
    })
    .catch((error: unknown) => error === rollbackSignal || Promise.reject(error));
  // Also commit a small write, because only a commit reaches SQLite's file or MySQL's binary log.
  await store.entries.set('trial-write', randomId(), 60_000);
}
