import { Kysely, MysqlAdapter, MysqlDialect, MysqlIntrospector, type MysqlPool, MysqlQueryCompiler, sql } from 'kysely';
import { createPool } from 'mysql2';
import { type ConnectionOptions, createConnection } from 'mysql2/promise';
import { digest } from '../base/digest.js';
import { Problem } from '../base/problem.js';
import { preferTls } from '../datasources/connection/prefer-tls.js';
import { parseServerUrl } from '../datasources/connection/server-url.js';
import { connectionOptions } from '../datasources/mysql/connection-options.js';
import { mysqlErrorToProblem } from '../datasources/mysql/problems.js';
import { createRetryingDriver, retryTransientMysql } from './mysql-driver.js';
import type { StoreDatabase, StoreEngine, StoreTables } from './tables.js';

/** A table, a column or an index of that name is there already; a column or an index to drop or rename is not. */
const alreadyAppliedErrorCodes = [1050, 1054, 1060, 1061, 1091];

export async function openStoreEngine(text: string): Promise<StoreEngine> {
  const options = await resolveConnectionOptions(text);
  const db = new Kysely<StoreTables>({
    dialect: {
      createDriver: () => createRetryingDriver(options),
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
    isAlreadyApplied: (error) => alreadyAppliedErrorCodes.includes((error as { errno: number }).errno),
    transaction(work) {
      // A commit whose response was lost may have succeeded, so it is never retried.
      let committing = false;
      const attempt = async (transaction: StoreDatabase): ReturnType<typeof work> => {
        const result = await work(transaction);
        committing = true;
        return result;
      };
      return retryTransientMysql(
        () => db.transaction().execute(attempt),
        () => !committing,
      );
    },
    withExclusiveLock: (work) => withMigrationLock(options, work),
    writeBatch: (locked, work) => locked.transaction().execute(work),
  };
}

async function resolveConnectionOptions(text: string): Promise<ConnectionOptions> {
  const url = parseServerUrl(text);
  if (!url.database) throw new Problem('store_url_has_no_database');
  const connect = preferTls(url, async (chosen) => {
    await (await createConnection(connectionOptions(chosen))).end();
    return connectionOptions(chosen);
  });
  return connect().catch((error: Error) => Promise.reject(mysqlErrorToProblem(error, '', url.database)));
}

/** On a connection of its own with no time limit: the lock ends with it, and indexing a large table takes long. */
async function withMigrationLock(
  options: ConnectionOptions,
  work: (db: StoreDatabase) => Promise<void>,
): Promise<void> {
  const pool = createPool(options) as unknown as MysqlPool;
  const db = new Kysely<StoreTables>({ dialect: new MysqlDialect({ pool }) });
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
