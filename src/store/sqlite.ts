import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Kysely, type SqliteDatabase, SqliteDialect, type SqliteStatement, sql } from 'kysely';
import Sqlite from 'libsql';
import { LRUCache } from 'lru-cache';
import type { StoreEngine, StoreTables } from './tables.js';

const busyTimeoutMs = 10_000;

export async function openStoreEngine(url: string): Promise<StoreEngine> {
  const file = url.slice('sqlite:'.length);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const database = new Sqlite(file);
  await configure(database);
  // A statement holds native memory that the garbage collector does not see, so each is made once.
  const statements = new LRUCache<string, SqliteStatement>({
    max: 500,
    memoMethod: (text) => database.prepare(text) as SqliteStatement,
  });
  const prepared: SqliteDatabase = { prepare: (text) => statements.memo(text), close: () => database.close() };
  const db = new Kysely<StoreTables>({ dialect: new SqliteDialect({ database: prepared }) });

  // Take the write lock first, which waits for other processes. Upgrading a read lock later would fail at once.
  const transaction: StoreEngine['transaction'] = (work) =>
    db.connection().execute(async (connection) => {
      await sql`begin immediate`.execute(connection);
      try {
        const result = await work(connection);
        await sql`commit`.execute(connection);
        return result;
      } finally {
        if (database.inTransaction) await sql`rollback`.execute(connection);
      }
    });
  return {
    db,
    ddl: { serial: 'integer primary key autoincrement', text: 'text', options: '' },
    isAlreadyApplied: () => false,
    transaction,
    withExclusiveLock: transaction,
    // The lock is itself a transaction.
    writeBatch: (locked, work) => work(locked),
  };
}

/** The switch to WAL ignores the busy timeout when two processes make it at once. */
async function configure(database: Sqlite.Database): Promise<void> {
  for (const giveUpAt = performance.now() + busyTimeoutMs; ; await sleep(20 * Math.random())) {
    try {
      // NORMAL survives a killed process without a disk flush for every write.
      database.exec(`PRAGMA busy_timeout = ${busyTimeoutMs}; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL`);
      return;
    } catch (error) {
      if ((error as { code?: string }).code === 'SQLITE_BUSY' && performance.now() < giveUpAt) continue;
      database.close();
      throw error;
    }
  }
}
