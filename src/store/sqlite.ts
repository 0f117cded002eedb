import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { Kysely, type SqliteDatabase, SqliteDialect, sql } from 'kysely';
import Sqlite from 'libsql';
import type { StoreEngine, Tables } from './tables.js';

export function openEngine(url: string): StoreEngine {
  const file = url.slice('sqlite:'.length);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const database = new Sqlite(file);
  // NORMAL survives a killed process without a disk flush for every write.
  database.exec('PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
  const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database: database as SqliteDatabase }) });
  return {
    db,
    ddl: { serial: 'integer primary key autoincrement', text: 'text', options: '' },
    alone: (work) =>
      db.connection().execute(async (connection) => {
        await sql`begin immediate`.execute(connection);
        try {
          await work(connection);
          await sql`commit`.execute(connection);
        } catch (error) {
          await sql`rollback`.execute(connection);
          throw error;
        }
      }),
  };
}
