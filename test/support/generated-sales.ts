import type { TestEngine } from './databases.js';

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
export async function generateSales(engine: TestEngine, rows: number) {
  const { numbers, whole, day, month, hash, finish } = engines[engine.name];
  const create = (name: string, columns: string) =>
    engine.isWarehouse
      ? `CREATE TABLE ${name} (id INTEGER, ${columns}) ENGINE MergeTree ORDER BY id`
      : `CREATE TABLE ${name} (id INTEGER PRIMARY KEY, ${columns})`;
  const label = (prefix: string, number: string) => `concat('${prefix}', ${number})`;
  const [store, channel, days] = [`${hash(0)} % 60`, `${hash(2)} % 4`, whole('n * 730', rows)];
  const price = `CASE WHEN ${days} < 700 OR ${store} % 6 <> 1 THEN 10 WHEN ${channel} = 1 THEN 1 ELSE 5 END`;
  const text = 'VARCHAR(20)';
  const statements = [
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
  const database = await engine.create('', { timeoutMs: 600_000 });
  await (database.native ? database.native(...statements) : database.exec(statements.join(';')));
  return database;
}
