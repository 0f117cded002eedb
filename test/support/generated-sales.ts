import { createHash } from 'node:crypto';
import { type TestDatabase, type TestEngine, unguardedSql } from './databases.js';

/** The sales are those of the two years before this day. */
export const salesToday = '2026-07-01';

export const salesModel = {
  tables: {
    sales: {
      names: ['sales'],
      details: ['id', 'sold_on', 'amount'],
      time: 'sold_on',
      joins: { store_id: 'stores.id', product_id: 'products.id' },
    },
    stores: { key: ['id'] },
    products: { key: ['id'] },
    goals: { time: 'month', covers: 'month' },
  },
  metrics: {
    revenue: { table: 'sales', sql: 'sum(amount)', target: 'goal' },
    orders: { table: 'sales', sql: 'count(*)' },
    buyers: { table: 'sales', sql: 'count(distinct buyer_id)' },
    goal: { table: 'goals', sql: 'sum(amount)' },
  },
  dimensions: {
    region: { table: 'stores', sql: 'region' },
    category: { table: 'products', sql: 'category' },
    channel: { table: 'sales', sql: 'channel' },
    payment: { table: 'sales', sql: 'payment' },
    tier: { table: 'sales', sql: 'tier' },
  },
  overviews: { business: { metrics: ['revenue', 'orders'], by: ['region'] } },
  funnels: {
    repeat: {
      who: 'buyer_id',
      within: '30d',
      steps: [
        { names: ['first'], table: 'sales', filter: "channel = 'c0'" },
        { names: ['second'], table: 'sales', filter: "channel = 'c1'" },
      ],
    },
  },
};

const engines = {
  mysql: {
    numbers: (count) => `(SELECT CAST(seq AS SIGNED) AS n FROM seq_0_to_${count - 1}) numbers`,
    whole: (value, by) => `(${value} DIV ${by})`,
    day: (days) => `DATE '2024-07-01' + INTERVAL ${days} DAY`,
    month: (months) => `DATE '2024-07-01' + INTERVAL ${months} MONTH`,
    hash: (salt) => `CONV(SUBSTR(MD5(n), ${salt * 4 + 1}, 4), 16, 10)`,
    finish: ['ANALYZE TABLE sales, stores, products, goals'],
  },
  postgres: {
    numbers: (count) => `generate_series(0::bigint, ${count - 1}) n`,
    whole: (value, by) => `(${value} / ${by})`,
    day: (days) => `DATE '2024-07-01' + ${days}::int`,
    month: (months) => `DATE '2024-07-01' + ${months} * INTERVAL '1 month'`,
    hash: (salt) => `(hashint8extended(n, ${salt}) & 65535)`,
    finish: ['ANALYZE'],
  },
  clickhouse: {
    numbers: (count) => `(SELECT number AS n FROM numbers(${count}))`,
    whole: (value, by) => `intDiv(${value}, ${by})`,
    day: (days) => `addDays(toDate('2024-07-01'), ${days})`,
    month: (months) => `addMonths(toDate('2024-07-01'), ${months})`,
    hash: (salt) => `(sipHash64(n, ${salt}) % 65536)`,
    finish: [],
  },
};

/**
 * Makes the rows inside the engine. Only the ids are indexed. In the last month, the region r1 sells for a tenth of the
 * price in the channel c1, and for half in the others.
 */
function salesStatements(engine: TestEngine, rows: number): string[] {
  const { numbers, whole, day, month, hash, finish } = engines[engine.name];
  const create = (name: string, columns: string) =>
    engine.isWarehouse
      ? `CREATE TABLE ${name} (id INTEGER, ${columns}) ENGINE MergeTree ORDER BY id`
      : `CREATE TABLE ${name} (id INTEGER PRIMARY KEY, ${columns})`;
  const label = (prefix: string, number: string) => `concat('${prefix}', ${number})`;
  const [store, channel, days] = [`${hash(0)} % 60`, `${hash(2)} % 4`, whole('n * 730', rows)];
  const price = `CASE WHEN ${days} < 700 OR ${store} % 6 <> 1 THEN 10 WHEN ${channel} = 1 THEN 1 ELSE 5 END`;
  const text = 'VARCHAR(20)';
  return [
    create('stores', `region ${text}`),
    create('products', `category ${text}`),
    create('goals', 'month DATE, amount DECIMAL(14, 2)'),
    create(
      'sales',
      `sold_on DATE, store_id INTEGER, product_id INTEGER, buyer_id INTEGER, channel ${text}, payment ${text}, tier ${text}, amount DECIMAL(12, 2)`,
    ),
    `INSERT INTO stores SELECT n, ${label('r', 'n % 6')} FROM ${numbers(60)}`,
    `INSERT INTO products SELECT n, ${label('k', 'n % 8')} FROM ${numbers(200)}`,
    `INSERT INTO goals SELECT n, ${month('n')}, ${rows * 5} FROM ${numbers(30)}`,
    `INSERT INTO sales SELECT n, ${day(days)}, ${store}, ${hash(1)} % 200, ${hash(5)} % ${Math.ceil(rows / 100)},
      ${label('c', channel)}, ${label('p', `${hash(3)} % 3`)}, ${label('t', `${hash(4)} % 5`)},
      (10 + ${hash(6)} % 5) * ${price} FROM ${numbers(rows)}`,
    ...finish,
  ];
}

export type SalesDatabase = Pick<TestDatabase, 'url' | 'driver' | 'raw' | 'drop'>;

const settings = { timeoutMs: 600_000 };

export async function generateSales(engine: TestEngine, rows: number): Promise<SalesDatabase> {
  const database = await engine.create('', settings);
  for (const sql of salesStatements(engine, rows)) await engine.execute(database.url, sql);
  return database;
}

/** As `generateSales`, but the database stays in the server for the next run. Its name changes with its statements. */
export async function keptSales(engine: TestEngine, rows: number): Promise<SalesDatabase> {
  const statements = salesStatements(engine, rows);
  const name = `bench_${rows}_${createHash('sha1').update(statements.join()).digest('hex').slice(0, 8)}`;
  const url = `${engine.server}/${name}`;
  const earlier = await engine.open(url, settings);
  const counted = await earlier.query(unguardedSql('SELECT count(*) FROM sales')).catch(() => undefined);
  await earlier.close();
  if (Number(counted?.rows[0][0]) !== rows) {
    for (const sql of [`DROP DATABASE IF EXISTS ${name}`, `CREATE DATABASE ${name}`])
      await engine.execute(engine.server, sql);
    for (const sql of statements) await engine.execute(url, sql);
  }
  const driver = await engine.open(url, settings);
  return { url, driver, raw: (sql, options) => driver.query(unguardedSql(sql), options), drop: () => driver.close() };
}
