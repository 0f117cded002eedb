import { Kysely, MysqlDialect, type MysqlPool, sql } from 'kysely';
import { createPool } from 'mysql2';
import type { StoreEngine, Tables } from './tables.js';

export function openEngine(url: string): StoreEngine {
  const pool = createPool({ uri: url, connectionLimit: 10, charset: 'utf8mb4' });
  const db = new Kysely<Tables>({ dialect: new MysqlDialect({ pool: pool as unknown as MysqlPool }) });
  return {
    db,
    // Platform ids differ by case alone, so comparisons are binary.
    ddl: {
      serial: 'bigint primary key auto_increment',
      text: 'longtext',
      options: 'charset utf8mb4 collate utf8mb4_bin',
    },
    alone: (work) =>
      db.connection().execute(async (connection) => {
        const { rows } = await sql<{ held: number }>`select get_lock('tabletalk_store', 120) as held`.execute(
          connection,
        );
        if (rows[0]?.held !== 1) throw new Error('Another process has been upgrading the store for two minutes.');
        try {
          await work(connection);
        } finally {
          await sql`do release_lock('tabletalk_store')`.execute(connection);
        }
      }),
  };
}
