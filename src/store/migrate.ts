import { sql } from 'kysely';
import { format1 } from './migrations/format-1.js';
import { format2 } from './migrations/format-2.js';
import { format3 } from './migrations/format-3.js';
import { format4 } from './migrations/format-4.js';
import { type Migration, rewriteRows } from './migrations/migration.js';
import type { StoreDatabase, StoreEngine } from './tables.js';

/**
 * Entry N upgrades a store from format N to format N + 1. A released entry never changes. MySQL cannot roll DDL back,
 * so each entry must be safe to run again after an interrupted upgrade.
 */
const migrations: readonly Migration[] = [format1, format2, format3, format4];

export const storeFormat = migrations.length;

export class NewerStoreError extends Error {
  override readonly name = 'NewerStoreError';
}

/** Brings a store up to this release's format. Safe when several processes start at once. */
export async function migrate(engine: StoreEngine, upTo: number = storeFormat): Promise<void> {
  // A store that is up to date needs no lock, and no right to create tables.
  if ((await readStoreFormat(engine.db).catch(() => 0)) === upTo) return;
  await engine.withExclusiveLock(async (db) => {
    await sql`create table if not exists store_format (version integer primary key)`.execute(db);
    const current = await readStoreFormat(db);
    for (const [index, { statements, rewrites = [] }] of migrations.slice(current, upTo).entries()) {
      for (const statement of statements(engine.ddl)) {
        await sql
          .raw(statement)
          .execute(db)
          .catch((error: unknown) => engine.isAlreadyApplied(error) || Promise.reject(error));
      }
      for (const rewrite of rewrites) await rewriteRows(engine, db, rewrite);
      await db
        .insertInto('store_format')
        .values({ version: current + index + 1 })
        .execute();
    }
  });
}

async function readStoreFormat(db: StoreDatabase): Promise<number> {
  const row = await db.selectFrom('store_format').select('version').orderBy('version', 'desc').executeTakeFirst();
  const format = row?.version ?? 0;
  if (format <= storeFormat) return format;
  throw new NewerStoreError(
    `The store has format ${format}, from a newer release; this one reads up to ${storeFormat}. Upgrade Tabletalk.`,
  );
}
