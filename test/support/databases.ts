import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { filePathFromUrl } from '../../src/datasources/connection/database-file.js';
import type { Driver, DriverSettings, QueryOptions } from '../../src/datasources/driver.js';
import { duckdbDialect } from '../../src/datasources/duckdb/dialect.js';
import { mysqlDialect } from '../../src/datasources/mysql/dialect.js';
import { mysql57Variant } from '../../src/datasources/mysql/variants/mysql-57.js';
import { oceanbaseVariant } from '../../src/datasources/mysql/variants/oceanbase.js';
import { postgresDialect } from '../../src/datasources/postgres/dialect.js';
import { sqliteDialect } from '../../src/datasources/sqlite/dialect.js';
import type { GuardedSql } from '../../src/guard/guarded-sql.js';
import type { Dialect } from '../../src/sql/dialect.js';
import type { Result } from '../../src/sql/result.js';
import { isPrerequisiteMissing } from './prerequisites.js';
import { clickhouse } from './warehouses/clickhouse.js';
import { hive } from './warehouses/hive.js';
import { trino } from './warehouses/trino.js';
import { createOnWarehouse, withFixtureKeys } from './warehouses/warehouse-engine.js';

const warehouses = { clickhouse, trino, hive };

export type TestEngineName = 'sqlite' | 'mysql' | 'postgres' | 'duckdb' | keyof typeof warehouses;

export interface TestDatabase {
  readonly url: string;
  readonly driver: Driver;
  /** Runs any number of statements on a connection that may write. */
  exec(sql: string): Promise<void>;
  /** On a warehouse, where `exec` takes DuckDB's SQL: runs statements in the warehouse's own. */
  native?(...statements: string[]): Promise<void>;
  /** `driver.query` with no guard. */
  raw(sql: string, options?: QueryOptions): Promise<Result>;
  drop(): Promise<void>;
}

export interface TestEngine {
  /** How many random cases to try on this engine, of those that a database gets. */
  runs(count: number): number;
  readonly name: TestEngineName;
  /** The server that stands in for it, such as `mysql57`. */
  readonly variant?: string;
  readonly missing: boolean;
  /** The URL of its server, with no database. */
  readonly server?: string;
  /** Runs a statement in the engine's own SQL, with the right to write. */
  execute(url: string, sql: string): Promise<void>;
  /** Its fixtures are written for DuckDB, and copied. */
  readonly isWarehouse?: boolean;
  /** Every statement takes it a tenth of a second or more, so suites send it fewer. */
  readonly isSlow?: boolean;
  /** The dialect of the SQL that `create` and `exec` take. */
  readonly fixtureDialect: Dialect;
  readonly dialect: Dialect;
  /** `catalog` is for Trino, whose other catalogs are `hive` and `postgres`. */
  create(setupSql?: string, settings?: Partial<DriverSettings>, catalog?: string): Promise<TestDatabase>;
  /** A driver of the caller's own, to close when done. */
  open(url: string, settings?: Partial<DriverSettings>): Promise<Driver>;
}

/** A server with MySQL's or PostgreSQL's protocol takes that engine's place when its TEST_…_URL is set. */
const variants = [
  { name: 'mysql57', of: 'mysql', dialect: mysql57Variant.dialect },
  { name: 'oceanbase', of: 'mysql', dialect: oceanbaseVariant.dialect },
  { name: 'postgres11', of: 'postgres', dialect: postgresDialect },
].map((variant) => ({ ...variant, url: process.env[`TEST_${variant.name.toUpperCase()}_URL`] }));
const variantOf = (name: string) => variants.find(({ of, url }) => of === name && url);

const TEST_MYSQL_URL = variantOf('mysql')?.url ?? process.env.TEST_MYSQL_URL;
const TEST_POSTGRES_URL = variantOf('postgres')?.url ?? process.env.TEST_POSTGRES_URL;

const duckdb = engine('duckdb', duckdbDialect, false);

/** A warehouse is among them only when its TEST_…_URL is set, as `.ci/warehouses` does. */
export const testEngines: readonly TestEngine[] = [
  engine('sqlite', sqliteDialect, false),
  engine(
    'mysql',
    mysqlDialect,
    isPrerequisiteMissing(TEST_MYSQL_URL, 'TEST_MYSQL_URL names no MySQL or MariaDB server'),
  ),
  engine(
    'postgres',
    postgresDialect,
    isPrerequisiteMissing(TEST_POSTGRES_URL, 'TEST_POSTGRES_URL names no PostgreSQL server'),
  ),
  duckdb,
  ...Object.entries(warehouses).flatMap(([name, warehouse]) => {
    const server = process.env[`TEST_${name.toUpperCase()}_URL`];
    const base = engine(name as TestEngineName, warehouse.dialect, false);
    return server
      ? {
          ...base,
          server,
          execute: warehouse.execute,
          isWarehouse: true,
          runs: (count) => Math.ceil(count / (name === 'clickhouse' ? 3 : 12)),
          isSlow: name !== 'clickhouse',
          fixtureDialect: duckdbDialect,
          create: createOnWarehouse(warehouse, server, duckdb, base.open),
        }
      : [];
  }),
];

export const warehouseEngines = testEngines.filter(({ isWarehouse }) => isWarehouse);
export const databaseEngines = testEngines.filter(({ isWarehouse }) => !isWarehouse);

export async function openTestDriver(settings: DriverSettings) {
  const { openDriver } = await import(`../../src/datasources/${settings.url.split(':')[0]}/driver.ts`);
  return withFixtureKeys(openDriver(settings), settings.url);
}

/** With a CTE, or with a subquery on an engine that has none. */
export const selectFromQuery = ({ dialect }: TestEngine, list: string, query: string) =>
  dialect.grammar.lacks?.includes('WITH')
    ? `SELECT ${list} FROM (${query}) t`
    : `WITH t AS (${query}) SELECT ${list} FROM t`;

export const unguardedSql = (text: string, source = text) =>
  ({ text, source, tables: [], limitedTables: [], columns: [], masked: [], revealed: [] }) as unknown as GuardedSql;

function engine(name: TestEngineName, usual: Dialect, missing: boolean): TestEngine {
  const { name: variant, dialect = usual } = variantOf(name) ?? {};
  const open: TestEngine['open'] = (url, settings) =>
    openTestDriver({
      url,
      timeoutMs: name in warehouses ? 60_000 : 10_000,
      maxRows: 2000,
      timezone: 'UTC',
      concurrency: 4,
      ...settings,
    });
  const create: TestEngine['create'] = async (setupSql, settings) => {
    const { url, remove } = await (name === 'mysql' || name === 'postgres' ? onServer(name) : inFolder(name));
    try {
      await execute[name](url, setupSql || 'SELECT 1');
    } catch (error) {
      await remove();
      throw error;
    }
    let current = await open(url, settings);
    const driver: Driver = {
      dialect,
      introspect: () => current.introspect(),
      query: (sql, options) => current.query(sql, options),
      estimate: (sql) => current.estimate(sql),
      tryStopping: current.tryStopping,
      close: () => current.close(),
    };
    return {
      url,
      driver,
      async exec(sql) {
        if (name !== 'duckdb') return execute[name](url, sql);
        // A DuckDB file has readers or one writer, never both.
        await current.close();
        current = await open(url, settings);
        await execute.duckdb(url, sql);
      },
      raw: (sql, options) => driver.query(unguardedSql(sql), options),
      drop: () => driver.close().then(remove),
    };
  };
  return {
    name,
    variant,
    runs: (count) => (variant ? Math.ceil(count / 2) : count),
    missing,
    server: { mysql: TEST_MYSQL_URL, postgres: TEST_POSTGRES_URL }[name],
    execute: (url, sql) => execute[name](url, sql),
    dialect,
    fixtureDialect: dialect,
    create,
    open,
  };
}

async function inFolder(name: TestEngineName) {
  const folder = mkdtempSync(join(tmpdir(), 'tabletalk-'));
  const remove = async () => rmSync(folder, { recursive: true, force: true });
  return { url: `${name}:${join(folder, `test.${name}`)}`, remove };
}

async function onServer(name: 'mysql' | 'postgres') {
  const server = (name === 'mysql' ? TEST_MYSQL_URL : TEST_POSTGRES_URL) ?? '';
  const database = `tt_${randomBytes(6).toString('hex')}`;
  await execute[name](server, `CREATE DATABASE ${database}${name === 'mysql' ? ' CHARACTER SET utf8mb4' : ''}`);
  const url = new URL(server);
  url.pathname = `/${database}`;
  const remove = async () => {
    // PostgreSQL 11 has no DROP DATABASE … WITH (FORCE).
    const disconnect = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '${database}'`;
    if (name === 'postgres') await execute.postgres(server, disconnect);
    await execute[name](server, `DROP DATABASE ${database}`);
  };
  return { url: url.href, remove };
}

const execute: Record<string, (url: string, sql: string) => Promise<void>> = {
  async sqlite(url, sql) {
    const { default: Database } = await import('libsql');
    const database = new Database(filePathFromUrl(url));
    try {
      database.exec('PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF; PRAGMA busy_timeout = 5000');
      database.exec(sql);
    } finally {
      database.close();
    }
  },
  async mysql(url, sql) {
    const { createConnection } = await import('mysql2/promise');
    const connection = await createConnection({ uri: url, multipleStatements: true, charset: 'utf8mb4' });
    await connection.query(sql).finally(() => connection.end());
  },
  async postgres(url, sql) {
    const { default: pg } = await import('pg');
    const client = new pg.Client(url);
    await client.connect();
    await client.query(sql).finally(() => client.end());
  },
  async duckdb(url, sql) {
    const { DuckDBInstance } = await import('@duckdb/node-api');
    const instance = await DuckDBInstance.create(filePathFromUrl(url));
    const connection = await instance.connect();
    await connection.run(sql).finally(() => {
      connection.closeSync();
      instance.closeSync();
    });
  },
};
