import { Kysely, MysqlAdapter, MysqlDialect, MysqlIntrospector, type MysqlPool, MysqlQueryCompiler, sql } from 'kysely';
import { createPool } from 'mysql2';
import { type ConnectionOptions, createConnection } from 'mysql2/promise';
import { connectionOptions } from '../datasources/mysql/connection-options.js';
import { problemOf } from '../datasources/mysql/problems.js';
import { preferTls } from '../datasources/prefer-tls.js';
import { parseServerUrl } from '../datasources/server-url.js';
import { digest } from '../digest.js';
import { Problem } from '../problem.js';
import { patientDriver, patiently } from './mysql-driver.js';
import type { Database, StoreEngine, Tables } from './tables.js';

/** A table, a column or an index of that name is there already; a column or an index to drop is not. */
const doneBefore = [1050, 1060, 1061, 1091];

export async function openEngine(text: string): Promise<StoreEngine> {
  const options = await workingOptions(text);
  const db = new Kysely<Tables>({
    dialect: {
      createDriver: () => patientDriver(options),
      createAdapter: () => new MysqlAdapter(),
      createIntrospector: (of) => new MysqlIntrospector(of),
      createQueryCompiler: () => new MysqlQueryCompiler(),
    },
  });
  return {
    db,
    // Platform ids differ by case alone, so comparisons are binary.
    ddl: {
      serial: 'bigint primary key auto_increment',
      text: 'longtext',
      options: 'engine InnoDB charset utf8mb4 collate utf8mb4_bin',
    },
    ranBefore: (error) => doneBefore.includes((error as { errno: number }).errno),
    together(work) {
      // A commit whose answer was lost may have landed, so it is the one thing that is not tried again.
      let committing = false;
      const attempt = async (transaction: Database): ReturnType<typeof work> => {
        const result = await work(transaction);
        committing = true;
        return result;
      };
      return patiently(
        () => db.transaction().execute(attempt),
        () => !committing,
      );
    },
    alone: (work) => withLock(options, work),
  };
}

async function workingOptions(text: string): Promise<ConnectionOptions> {
  const url = parseServerUrl(text);
  if (!url.database) throw new Problem('database_missing', 'The URL names no database.');
  const connect = preferTls(url, async (chosen) => {
    await (await createConnection(connectionOptions(chosen))).end();
    return connectionOptions(chosen);
  });
  return connect().catch((error: Error) => Promise.reject(problemOf(error, '', url.database)));
}

/** On a connection of its own with no time limit: the lock ends with it, and indexing a large table takes long. */
async function withLock(options: ConnectionOptions, work: (db: Database) => Promise<void>): Promise<void> {
  const pool = createPool(options) as unknown as MysqlPool;
  const db = new Kysely<Tables>({ dialect: new MysqlDialect({ pool }) });
  try {
    await db.connection().execute(async (connection) => {
      const lock = sql<{ held: number }>`select get_lock(${`tabletalk ${digest(options.database)}`}, 120) as held`;
      const { rows } = await lock.execute(connection);
      if (rows[0]?.held !== 1) throw new Error('Another process has been upgrading it for two minutes.');
      await work(connection);
    });
  } finally {
    await db.destroy();
  }
}
