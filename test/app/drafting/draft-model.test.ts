import { describe, expect, it } from 'vitest';
import { testEngines } from '../../support/databases.js';
import { databaseOn, drafted } from './drafted.js';

const [sqlite] = testEngines;

const keyless = `
  CREATE TABLE t_customer (id integer, name varchar(20), contact varchar(40), city varchar(20), created_at timestamp NULL);
  CREATE TABLE t_product (id integer, name varchar(20), price decimal(8,2), stock_qty integer);
  CREATE TABLE t_store (id integer, name varchar(20), city varchar(20));
  CREATE TABLE t_order (id integer, customer_id integer, store_id integer, status varchar(10), amount decimal(8,2),
    is_deleted integer, order_date date, updated_at timestamp NULL);
  CREATE TABLE t_order_item (id integer, order_id integer, product_id integer, store_id integer, unit_price decimal(8,2), quantity integer);
  INSERT INTO t_customer VALUES (1, 'Ana', 'a@example.com', 'Oslo', '2025-01-01 10:00:00'), (2, 'Ana', 'b@example.com', 'Rome', '2025-02-01 10:00:00');
  INSERT INTO t_product VALUES (1, 'Tea', 5, 100), (2, 'Pot', 20, 3);
  INSERT INTO t_store VALUES (1, 'North', 'Oslo');
  INSERT INTO t_order VALUES (1, 1, 1, 'paid', 30, 0, '2025-01-05', NULL), (2, 2, 1, 'paid', 15, NULL, '2025-02-05', NULL),
    (3, 2, 1, 'cancelled', 40, 0, '2025-02-06', NULL), (4, 1, 1, 'paid', 500, 1, '2025-02-07', NULL);
  INSERT INTO t_order_item VALUES (1, 1, 1, 77, 5, 2), (2, 1, 2, 78, 20, 1), (3, 2, 1, 79, 5, 3), (4, 3, 2, 80, 20, 2), (5, 4, 2, 81, 20, 25);`;

for (const engine of testEngines) {
  it.skipIf(engine.missing)(`drafts right numbers from a database with no keys on ${engine.name}`, async () => {
    const { draft, names, rows } = await drafted(await databaseOn(engine, keyless));
    // Paid and not deleted, on the lines, which add up to the orders.
    expect(await rows({ metrics: ['revenue'], by: ['product'] })).toEqual([
      ['Tea', 25],
      ['Pot', 20],
    ]);
    expect(await rows({ metrics: ['revenue', 'order_count', 'order_amount'], grain: 'month' })).toEqual([
      ['2025-01-01', 30, 1, 30],
      ['2025-02-01', 15, 1, 15],
    ]);
    expect(await rows({ metrics: ['revenue'], by: ['customer'] })).toEqual([
      ['Ana #1', 30],
      ['Ana #2', 15],
    ]);
    expect(await rows({ metrics: ['new_customer_count'], period: { start: '2025-02-01', end: null } })).toEqual([[1]]);
    expect(draft.tables.t_customer).toMatchObject({ time: 'created_at', columns: { contact: { sensitive: true } } });
    // The lines' store_id is named like a join, but matches no store.
    expect(draft.tables.t_order_item.joins).toEqual({ order_id: 't_order.id', product_id: 't_product.id' });
    expect(
      Object.values(draft.metrics)
        .map(({ sql }) => sql)
        .join(),
    ).not.toMatch(/sum\((\w*id|\w*price|stock_qty)\)/);
    expect(names).toEqual(expect.arrayContaining(['customer city', 'store city', 'status']));
    expect(names).not.toContain('city');
  });
}

describe('what would mislead is not drafted', () => {
  const metricsFrom = async (sql: string) => Object.keys((await drafted(await databaseOn(sqlite, sql))).draft.metrics);
  const orders = (columns: string, ...rows: string[]) =>
    `CREATE TABLE orders (id integer PRIMARY KEY, created_at datetime, ${columns});
     INSERT INTO orders VALUES ${rows.map((row, at) => `(${at + 1}, '2025-01-01 10:00:00', ${row})`)}`;

  it('adds no money in several currencies', async () => {
    expect(await metricsFrom(orders('amount real, currency text', "1, 'USD'", "2, 'JPY'"))).toEqual(['order_count']);
    expect(await metricsFrom(orders('amount real, currency text', "1, 'USD'", "2, 'USD'"))).toContain('revenue');
  });

  it('calls nothing revenue when a status is not understood, or the orders are purchases', async () => {
    for (const sql of [
      orders('amount real, status integer', '1, 2'),
      orders('amount real, status text', "1, 'paid'", "1, 'refunded'"),
      orders('amount real, supplier_id integer', '1, 2'),
    ])
      expect(await metricsFrom(sql)).toEqual(['order_count', 'order_amount', 'average_order_amount']);
  });

  it('sums no limit, rate, year, code or pay', async () => {
    const columns =
      'max_amount real, tax_rate real, year integer, zip_code integer, salary real, unit_cost real, balance real';
    expect(await metricsFrom(orders(columns, '1, 1, 1, 1, 1, 1, 1'))).toEqual([
      'order_count',
      'average_order_unit_cost',
    ]);
  });

  it('reads cents as hundredths', async () => {
    const { rows } = await drafted(await databaseOn(sqlite, orders('total_cents integer', '150', '275')));
    expect(await rows({ metrics: ['revenue'] })).toEqual([[4.25]]);
  });

  it('takes the last day of a snapshot, and does not count its rows', async () => {
    const { draft, rows } = await drafted(
      await databaseOn(
        sqlite,
        `CREATE TABLE stock_snapshots (day date, sku text, quantity integer, PRIMARY KEY (day, sku));
        INSERT INTO stock_snapshots VALUES ('2025-01-01', 'a', 5), ('2025-01-02', 'a', 3), ('2025-01-02', 'b', 4)`,
      ),
    );
    expect(await rows({ metrics: Object.keys(draft.metrics) })).toEqual([[7]]);
  });

  it('does not count rows that repeat the thing', async () => {
    const sql = `CREATE TABLE river (river_name text, crosses text); CREATE TABLE lake (lake_name text);
      INSERT INTO river VALUES ('Nile', 'Egypt'), ('Nile', 'Sudan'); INSERT INTO lake VALUES ('Chad'), ('Tana')`;
    expect(await metricsFrom(sql)).toEqual(['lake_count']);
  });

  it('takes the first of two equal dates, and names the other', async () => {
    const { draft } = await drafted(
      await databaseOn(sqlite, 'CREATE TABLE bookings (id integer, arrives date, pays date)'),
    );
    expect(draft.tables.bookings).toMatchObject({
      time: 'arrives',
      note: expect.stringContaining('pays'),
    });
  });
});

it('reads Chinese names, and names that need quotes', async () => {
  const { rows, names } = await drafted(
    await databaseOn(
      sqlite,
      `CREATE TABLE 客户 (编号 integer PRIMARY KEY, 姓名 text, 手机号 text, "group type" text, note text);
      CREATE TABLE 订单 (编号 integer PRIMARY KEY, 客户编号 integer, 金额 real, 下单时间 integer);
      INSERT INTO 客户 VALUES (1, '张三', '1', 'a', 'x@example.com'), (2, '李四', '2', 'b', 'y@example.com');
      INSERT INTO 订单 VALUES (1, 1, 10, 1736000000), (2, 2, 5, 1739000000), (3, 1, 7, 1739000000)`,
    ),
  );
  expect(names).toEqual(expect.arrayContaining(['销售额', '订单数', '客户', 'group type']));
  expect(await rows({ metrics: ['revenue'], by: ['客户'], period: { start: '2025-02-01', end: null } })).toEqual([
    ['张三', 7],
    ['李四', 5],
  ]);
});
