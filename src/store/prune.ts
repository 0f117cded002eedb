import { setImmediate as breathe } from 'node:timers/promises';
import { type RawBuilder, sql } from 'kysely';
import type { Config } from '../config/config.js';
import type { Database, Tables } from './tables.js';

/** Small enough that no delete holds its locks, or SQLite's thread, for long. */
const batch = 200;
/** A question that was never answered outlives even a short `keep.threads`, in case of an outage. */
const unfinishedMs = 7 * 24 * 3_600_000;

/** Deletes what has outlived its time, a little at a time. */
export async function prune(db: Database, now: number, keep: Config['keep'], signal?: AbortSignal): Promise<void> {
  const old = now - keep.threads;

  async function clear(table: keyof Tables, column: string, where: RawBuilder<unknown>): Promise<void> {
    const [from, key] = [sql.table(table), sql.ref(column)];
    while (!signal?.aborted) {
      const page = sql<{ value: unknown }>`select ${key} as value from ${from} where ${where} limit ${sql.lit(batch)}`;
      const values = (await page.execute(db)).rows.map(({ value }) => value);
      if (values.length > 0)
        await sql`delete from ${from} where ${key} in (${sql.join(values)}) and ${where}`.execute(db);
      if (values.length < batch) return;
      await breathe();
    }
  }

  await clear('entries', 'name', sql`expires_at < ${now}`);
  await clear(
    'turns',
    'seq',
    sql`created_at < ${old} and due_at < ${old} and (status = 'done' or due_at < ${now - unfinishedMs})`,
  );
  await clear('outbox', 'turn_id', sql`not exists (select 1 from turns where turns.id = outbox.turn_id)`);
  await clear('messages', 'turn_id', sql`created_at < ${old}`);
  await clear('approvals', 'id', sql`created_at < ${old}`);
  await clear('audit', 'seq', sql`at < ${now - keep.audit}`);
}
