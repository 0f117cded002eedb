import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { type RawBuilder, sql } from 'kysely';
import type { RetentionConfig } from './store-config.js';
import type { StoreDatabase, StoreTables } from './tables.js';

/** Small enough that no delete holds its locks, or SQLite's thread, for long. */
const batchSize = 200;
/** Each of these may be many megabytes. */
const fileBatchSize = 4;
/** A question that was never answered outlives even a short `keep.threads`, in case of an outage. */
const unfinishedRetentionMs = 7 * 24 * 3_600_000;

/** Deletes expired rows in small batches. */
export async function pruneStore(
  db: StoreDatabase,
  now: number,
  keep: RetentionConfig,
  signal?: AbortSignal,
): Promise<void> {
  const cutoff = now - keep.threads;

  async function deleteInBatches(
    table: keyof StoreTables,
    column: string,
    where: RawBuilder<unknown>,
    size: number = batchSize,
  ): Promise<void> {
    const [from, key] = [sql.table(table), sql.ref(column)];
    while (!signal?.aborted) {
      const page = sql<{
        value: unknown;
      }>`select ${key} as value from ${from} where ${where} limit ${sql.lit(size)}`;
      const values = (await page.execute(db)).rows.map(({ value }) => value);
      if (values.length > 0)
        await sql`delete from ${from} where ${key} in (${sql.join(values)}) and ${where}`.execute(db);
      if (values.length < size) return;
      await yieldToEventLoop();
    }
  }

  await deleteInBatches('entries', 'name', sql`expires_at < ${now}`);
  await deleteInBatches(
    'turns',
    'seq',
    sql`created_at < ${cutoff} and due_at < ${cutoff} and (status = 'done' or due_at < ${now - unfinishedRetentionMs})`,
  );
  await deleteInBatches('outbox', 'turn_id', sql`not exists (select 1 from turns where turns.id = outbox.turn_id)`);
  await deleteInBatches('messages', 'turn_id', sql`created_at < ${cutoff}`);
  await deleteInBatches(
    'web_files',
    'id',
    sql`created_at < ${now - Math.min(keep.results, keep.threads)}`,
    fileBatchSize,
  );
  await deleteInBatches('web_messages', 'seq', sql`created_at < ${cutoff}`);
  await deleteInBatches('web_chats', 'id', sql`updated_at < ${cutoff}`);
  await deleteInBatches('approvals', 'id', sql`created_at < ${cutoff}`);
  await deleteInBatches('audit', 'seq', sql`at < ${now - keep.audit}`);
}
