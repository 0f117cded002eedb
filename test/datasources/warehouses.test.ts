import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { datasourceSchema, queryTimeoutMs } from '../../src/datasources/datasource-config.js';
import { unknownRowCount } from '../../src/datasources/driver.js';
import { modelled } from '../semantic/modelled.js';
import { createTestReader } from '../support/data-reader.js';
import { type TestDatabase, unguardedSql, warehouseEngines } from '../support/databases.js';
import { findFreePort } from '../support/servers.js';
import { startTlsRelay } from '../support/tls-relay.js';

/** Ten days. The channel `fax` is only in the first. */
const sales = Array.from(
  { length: 10 },
  (_, at) => `(${(at % 2) + 1}, '${at ? 'web' : 'fax'}', ${at + 1}, '${20250301 + at}')`,
);
const insertSales = `INSERT INTO sales VALUES ${sales}`;

const partitioned = {
  clickhouse: [
    'CREATE TABLE sales (shop_id Int32, channel String, amount Int32, dt String) ENGINE MergeTree PARTITION BY (shop_id % 2, dt) ORDER BY shop_id',
    insertSales,
  ],
  hive: [
    'CREATE TABLE sales (shop_id int, channel string, amount int, dt string) USING parquet PARTITIONED BY (dt)',
    insertSales,
    'ANALYZE TABLE sales COMPUTE STATISTICS',
    'ANALYZE TABLE sales PARTITION (dt) COMPUTE STATISTICS',
  ],
  trino: [
    "CREATE TABLE sales (shop_id int, channel varchar, amount int, dt varchar) WITH (partitioned_by = ARRAY['dt'])",
    insertSales,
  ],
};
/** Tables whose size the planner cannot know. */
const unmeasured = {
  hive: ['CREATE VIEW loose AS SELECT a.id AS i FROM shops a, shops b'],
  trino: ['CREATE VIEW loose AS SELECT ordinal_position AS i FROM information_schema.columns'],
  clickhouse: ['CREATE TABLE loose (i Int32) ENGINE Memory', 'INSERT INTO loose VALUES (1)'],
};

const model = `
tables:
  shops: { key: id }
  sales: { time: dt, joins: { shop_id: shops.id } }
metrics:
  revenue: { table: sales, sql: sum(amount) }
dimensions:
  city: { table: shops, sql: city }`;

it('gives warehouses a longer timeout, unless one is set', () => {
  const timeout = (url: string, more = {}) => queryTimeoutMs(datasourceSchema.parse({ url, ...more }));
  expect([timeout('mysql://a/b'), timeout('clickhouse://a/b'), timeout('clickhouse://a/b', { timeout: '5s' })]).toEqual(
    [10_000, 60_000, 5000],
  );
});

for (const engine of warehouseEngines) {
  describe(`the warehouse ${engine.name}`, () => {
    let db: TestDatabase;
    beforeAll(async () => {
      db = await engine.create(
        `CREATE TABLE shops (id INT NOT NULL, city VARCHAR(9) NOT NULL);
        INSERT INTO shops VALUES (1, 'Oslo'), (2, 'Lima'), (3, 'Rome');
        CREATE TABLE staff (id INT, salary INT); CREATE VIEW pay AS SELECT id, salary * 12 AS yearly FROM staff`,
        {},
        engine.name === 'trino' ? 'hive' : undefined,
      );
      await db.native(...partitioned[engine.name], ...unmeasured[engine.name]);
    });
    afterAll(() => db.drop());
    const selectOne = async (url: string) => {
      const driver = await engine.open(url);
      onTestFinished(() => driver.close());
      return driver.query(unguardedSql('SELECT 1')).then(
        ({ rows }) => rows[0][0],
        ({ detail }) => detail.code,
      );
    };

    it('runs a query on a partitioned table only if it bounds the partition column', async () => {
      const { read, schema } = await createTestReader(db);
      expect(schema.tables.find(({ name }) => name === 'sales').partitioning).toEqual({
        column: 'dt',
        recentFrom: '20250304',
      });
      for (const rest of [
        '',
        "WHERE dt < '20250305'",
        "WHERE dt >= '20250305' OR amount > 0",
        "WHERE substr(dt, 1, 6) = '202503'",
        "WHERE dt NOT IN ('20250305')",
        'WHERE dt >= channel',
        "s LEFT JOIN shops ON id = shop_id AND dt = '20250305'",
        "WHERE dt = '20250305' AND shop_id IN (SELECT shop_id FROM sales)",
      ])
        await expect(read(`SELECT sum(amount) FROM sales ${rest}`), rest).rejects.toThrow('sales is partitioned by dt');
      for (const rest of [
        "WHERE dt >= '20250310'",
        "WHERE (dt = '20250310' OR dt BETWEEN '20260101' AND '20260102') AND amount > 0",
        'WHERE dt = (SELECT max(dt) FROM sales)',
        "s JOIN shops ON id = shop_id AND s.dt IN ('20250310')",
      ])
        expect((await read(`SELECT sum(amount) FROM sales ${rest}`)).rows, rest).toEqual([['10']]);
    });

    it('samples the latest partitions, and does not call the sample complete', async () => {
      const { read } = await createTestReader(db);
      const sample = await read('SELECT DISTINCT channel FROM sales', { sample: true });
      expect(sample).toMatchObject({ rows: [['web']], truncated: true });
    });

    it('answers metrics through declared keys, under a row rule, and only for a period', async () => {
      const grants = [{ who: 'everyone', tables: '*', rows: { shops: 'id = :shop' } }];
      const query = { metrics: ['revenue'], by: ['city'], period: { start: '2025-03-02', end: '2025-03-06' } };
      const all = await modelled(db, model);
      expect(await all.rows(query)).toEqual([
        ['Oslo', 8],
        ['Lima', 6],
      ]);
      await expect(all.rows({ metrics: ['revenue'] })).rejects.toThrow('Name a period');
      const identity = { groups: { keepers: { shop: ['2'] } } };
      const one = await modelled(db, model, { grants: [{ ...grants[0], who: 'keepers' }], identity });
      expect(await one.rows({ ...query, grain: 'month' })).toEqual([['2025-03-01', 'Lima', 6]]);
    });

    it("takes a table's filter for the bound of a daily snapshot", async () => {
      const snapshot = model.replace('time: dt', 'filter: dt = (SELECT max(dt) FROM sales)');
      expect(await (await modelled(db, snapshot)).rows({ metrics: ['revenue'] })).toEqual([[10]]);
    });

    it('gives NULL, aliases and unions their standard meaning', async () => {
      const { read } = await createTestReader(db);
      const cells = async (sql: string) => (await read(sql)).rows.flat();
      expect(await cells('SELECT b.city FROM shops a LEFT JOIN shops b ON b.id = a.id + 2 ORDER BY a.id')).toEqual([
        'Rome',
        null,
        null,
      ]);
      expect(await cells('SELECT max(id), count(*) FROM shops WHERE id > 9')).toEqual([null, '0']);
      expect(await cells('SELECT lag(id) OVER (ORDER BY id) FROM shops ORDER BY id')).toEqual([null, '1', '2']);
      expect(await cells('SELECT -id AS id FROM shops WHERE id > 1 ORDER BY id')).toEqual(['-3', '-2']);
      expect(await cells('SELECT id FROM shops UNION SELECT id + 1 FROM shops ORDER BY id DESC LIMIT 3')).toEqual([
        '4',
        '3',
        '2',
      ]);
    });

    it('divides and averages decimals without rounding to their own decimals', async () => {
      const { read } = await createTestReader(db);
      const { rows } = await read(
        'SELECT max(p) / 7, avg(p), count(*) * 1.0 / 7 FROM (SELECT CAST(id * id AS DECIMAL(9, 2)) AS p FROM shops) s',
      );
      expect(rows[0].map(Number)).toEqual([9 / 7, 14 / 3, 3 / 7].map((exact) => expect.closeTo(exact, 5)));
    });

    it('masks what a view computes from a masked column', async () => {
      const { schema } = await createTestReader(db);
      expect(schema.tables.find(({ name }) => name === 'pay').columns.map(({ masked }) => !!masked)).toEqual([
        false,
        true,
      ]);
    });

    it('estimates the rows read, and calls the cost unknown where the plan does not tell', async () => {
      const estimate = (sql: string) => db.driver.estimate(unguardedSql(sql));
      // Spark counts every partition.
      expect(await estimate("SELECT sum(amount) FROM sales WHERE dt >= '20250307'")).toBe(
        engine.name === 'hive' ? 10 : 4,
      );
      expect(await estimate('SELECT sum(i) FROM loose')).toBe(unknownRowCount);
      expect(await estimate('SELECT sum(a.amount + b.amount) FROM sales a, sales b')).toBeGreaterThanOrEqual(100);
      await expect(estimate('SELECT nope FROM shops')).rejects.toMatchObject({ code: 'query_failed' });
    });

    it('uses TLS where it is offered, and checks it as the URL says', async () => {
      const { url, cert } = await startTlsRelay(db.url);
      expect(await selectOne(url)).toBe('1');
      expect(await selectOne(`${url}?sslrootcert=${cert}`)).toBe('1');
      expect(await selectOne(`${url}?sslmode=verify-full`)).toBe('tls_certificate_invalid');
      expect(await selectOne(`${db.url}?sslmode=require`)).toMatch(/^tls_/);
    });

    it('says that the login failed, or that the server is down', async () => {
      expect(await selectOne(Object.assign(new URL(db.url), { username: 'reader', password: 'wrong' }).href)).toBe(
        'login_refused',
      );
      expect(await selectOne(Object.assign(new URL(db.url), { port: await findFreePort() }).href)).toBe(
        'connection_refused',
      );
    });
  });
}
