import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { planAttribution } from '../../src/analysis/built-in/attribution/attribution-plan.js';
import { matchDirect } from '../../src/matcher/questions/match.js';
import { compileMetricQuery } from '../../src/semantic/compiler/compile.js';
import { canGroupBy } from '../../src/semantic/metrics/metric-capabilities.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { type Modelled, modelFrom, modelled } from './modelled.js';

const shopSql = `
  CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(9), joined_on DATE);
  CREATE TABLE orders (id INT PRIMARY KEY, customer_id INT, amount INT, paid_on DATE);
  CREATE TABLE order_lines (order_id INT, product VARCHAR(9), amount INT);
  CREATE TABLE invoices (customer_id INT, amount INT, issued INT, due INT, settled INT);
  INSERT INTO customers VALUES (1, 'Ana', '2025-01-05'), (2, 'Bo', '2025-02-02'), (3, 'Cy', '2025-02-03'), (4, 'Di', '2025-03-02');
  INSERT INTO orders VALUES (1, 1, 1000, '2025-02-20'), (2, 1, 3000, '2025-03-01'), (3, 1, 500, '2025-03-03'), (4, 2, 2100, '2025-03-03'), (5, 2, 900, '2025-03-12');
  INSERT INTO order_lines VALUES (1, 'tea', 1000), (2, 'tea', 1000), (2, 'cup', 2000), (3, 'cup', 500), (4, 'tea', 2100), (5, 'cup', 900);
  INSERT INTO invoices VALUES (1, 10, 20241101, 20241130, 0), (1, 20, 20250110, 20250129, 20250301), (2, 40, 20250201, 20250228, 20250228), (2, 80, 20250220, 20250320, NULL);`;

const shopModel = `
tables:
  customers: { key: id, time: joined_on }
  orders: { key: id, time: paid_on, joins: { customer_id: customers.id } }
  order_lines: { joins: { order_id: orders.id } }
  invoices: { joins: { customer_id: customers.id } }
metrics:
  revenue: { names: [revenue, 销售额], table: orders, sql: sum(amount) / 100, alsoFrom: [line_revenue] }
  line_revenue: { table: order_lines, sql: sum(amount) / 100 }
  orders: { table: orders, sql: count(*), alsoFrom: [line_orders] }
  line_orders: { table: order_lines, sql: count(distinct order_id) }
  order_value: { formula: revenue / orders }
  typical_order: { table: orders, sql: "round(median(amount) / 100, 1)" }
  customers: { table: customers, sql: count(*) }
  buyers: { table: orders, sql: count(distinct customer_id), explainBy: [payday] }
  repeat_buyers: { table: orders, per: customer_id, sql: count(*), having: ">= 2" }
  repeat_rate: { formula: repeat_buyers / buyers }
  daily_buyers: { table: orders, sql: count(distinct customer_id), overTime: average }
  receivables: { table: invoices, sql: sum(amount), between: [issued, settled], better: lower }
dimensions:
  customer: { table: customers, sql: name }
  product: { table: order_lines, sql: product }
  payday: { table: orders, sql: paid_on }
  ageing: { table: invoices, daysSince: due }
  standing: { table: orders, firstTime: customer_id }
`;

const noValues = { ofDimension: async () => ({ values: [], complete: true }) };
const february = { start: '2025-02-01', end: '2025-03-01' };
const march = { start: '2025-03-01', end: '2025-04-01' };
const near = (value: number) => expect.closeTo(value, 6);

describe.each(testEngines.filter(({ missing }) => !missing))('on $name', (engine) => {
  let database: TestDatabase;
  let shop: Modelled;
  beforeAll(async () => {
    database = await engine.create(shopSql);
    shop = await modelled(database, shopModel);
  });
  afterAll(() => database?.drop());

  it('averages over the days that are loaded and complete, and leaves a rate as it is', async () => {
    const query = { metrics: ['revenue', 'order_value', 'daily_buyers'], period: march, perDay: true };
    expect(await shop.rows(query)).toEqual([[near(56 / 11), 16.25, near(3 / 11)]]);
    expect(await shop.rows(query, { completeUntil: '2025-03-05' })).toEqual([[14, 16.25, 0.75]]);
    const sinceLaunch = { metrics: ['revenue'], period: february, perDay: true };
    expect(await shop.rows(sinceLaunch, { firstDay: '2025-02-20' })).toEqual([[near(10 / 9)]]);
    expect(await shop.rows(sinceLaunch, { firstDay: '2025-03-01' })).toEqual([[null]]);
    expect(await shop.rows({ metrics: ['daily_buyers'], period: { start: '2025-03-12', end: '2025-03-13' } })).toEqual([
      [1],
    ]);
  });

  it('takes a metric from its finer table only when a dimension needs that', async () => {
    const metrics = ['revenue', 'orders'];
    const result = await shop.ask({ metrics, by: ['product'], period: march });
    expect(result.rows.map((row) => row.slice(1).map(Number))).toEqual([
      [34, 3],
      [31, 2],
    ]);
    expect(result.columns.map(({ additive }) => additive)).toEqual([undefined, true, false]);
    expect(await shop.rows({ metrics, filters: [{ field: 'product', op: 'in', values: ['tea'] }] })).toEqual([[41, 3]]);
    expect(compileMetricQuery({ metrics, by: ['customer'] }, shop.context()).tables).toEqual(['orders', 'customers']);
  });

  it('ages what is open on the closing day, where 0 and NULL both mean not settled', async () => {
    const query = { metrics: ['receivables'], by: ['ageing'] };
    expect(await shop.rows({ ...query, period: february })).toEqual([
      ['≤ 0', 80],
      ['1–30', 20],
      ['61–90', 10],
    ]);
    expect(await shop.rows(query)).toEqual([
      ['≤ 0', 80],
      ['> 90', 10],
    ]);
    const overdue = { metrics: ['receivables'], filters: [{ field: 'ageing', op: '>', values: [0] }] };
    expect(await shop.rows({ ...overdue, grain: 'month', period: { start: '2025-01-01', end: null } })).toEqual([
      ['2025-01-01', 30],
      ['2025-02-01', 30],
      ['2025-03-01', 10],
    ]);
  });

  it('tells new from returning, and finds those who did not buy', async () => {
    expect(await shop.rows({ metrics: ['revenue', 'buyers'], by: ['standing'], period: march, share: true })).toEqual([
      ['returning', 35, near(35 / 65), 1],
      ['new', 30, near(30 / 65), 1],
    ]);
    const who = { metrics: ['customers'], by: ['customer'], period: february };
    expect(await shop.rows({ ...who, without: ['orders'] })).toEqual([
      ['Bo', 1],
      ['Cy', 1],
      ['Di', 1],
    ]);
    expect(await shop.rows({ ...who, never: ['orders'] })).toEqual([['Cy', 1]]);
  });

  it('ranks, filters and compares a median and a repeat rate', async () => {
    const filters = [{ field: 'typical_order', op: '>', values: [5] }];
    expect(await shop.rows({ metrics: ['typical_order'], by: ['customer'], filters, limit: 1 })).toEqual([['Bo', 15]]);
    expect(await shop.rows({ metrics: ['repeat_rate'], period: march, compare: 'previous' })).toEqual([
      [1, null, null, null],
    ]);
    expect(compileMetricQuery({ metrics: ['repeat_rate'] }, shop.context()).sql.match(/FROM orders/g)).toHaveLength(1);
  });
});

describe('on one engine', () => {
  let database: TestDatabase;
  let shop: Modelled;
  beforeAll(async () => {
    database = await testEngines[0].create(shopSql);
    shop = await modelled(database, shopModel);
  });
  afterAll(() => database?.drop());

  it.each([
    [{ metrics: ['receivables'], perDay: true }, 'period_needs_start'],
    [{ metrics: ['typical_order'], perDay: true }, 'per_day_unavailable'],
    [{ metrics: ['daily_buyers'] }, 'period_needs_start'],
    [{ metrics: ['daily_buyers'], by: ['payday'], period: march }, 'dimension_picks_days'],
    [{ metrics: ['repeat_buyers'], by: ['customer'], share: true }, 'share_not_additive'],
    [{ metrics: ['receivables'], grain: 'month', period: march, running: true }, 'running_total_not_additive'],
    [{ metrics: ['receivables'], period: { start: '2025-04-01', end: '2025-05-01' } }, 'period_not_begun'],
    [{ metrics: ['receivables'], grain: 'day', period: { start: '2020-01-01', end: null } }, 'too_many_closing_days'],
    [{ metrics: ['customers'], without: ['orders'], grain: 'month' }, 'absence_has_no_buckets'],
    [{ metrics: ['buyers'], never: ['customers'] }, 'absence_unrelated'],
    [
      { metrics: ['customers'], filters: [{ field: 'standing', op: 'in', values: ['new'] }] },
      'dimension_needs_own_rows',
    ],
  ])('%j', async (query, code) => {
    await expect(shop.rows(query)).rejects.toMatchObject({ detail: { code } });
  });

  it('tries only the dimensions of explainBy, and never a relative one', () => {
    const request = { kind: 'why', period: february };
    const tried = (metric) => planAttribution({ ...request, metric }, shop.context()).dimensions;
    expect([tried('revenue'), tried('buyers')]).toEqual([['customer', 'product', 'payday'], ['payday']]);
  });

  it('ranks the best from the lowest up where lower is better', async () => {
    const match = await matchDirect('best customer by receivables', { ...shop.context(), values: noValues });
    expect(match.query.order).toEqual({ by: 'receivables', direction: 'asc' });
  });

  it('reads a level on each day of a year', async () => {
    const period = { start: '2024-03-12', end: null };
    expect(await shop.rows({ metrics: ['receivables'], grain: 'day', period })).toHaveLength(132);
  });

  it('gives no median, repeat count or daily distinct count where small groups are withheld', async () => {
    const limited = await modelled(database, shopModel, { minGroupSize: 2 });
    for (const name of ['typical_order', 'repeat_rate', 'daily_buyers'])
      await expect(limited.rows({ metrics: [name], period: march })).rejects.toMatchObject({
        detail: { code: 'metric_needs_single_rows' },
      });
    expect(await limited.rows({ metrics: ['revenue'], period: march, perDay: true })).toEqual([[near(56 / 11)]]);
  });

  it('follows grants: row rules narrow each step, and a hidden column takes its metrics away', async () => {
    const grants = [
      {
        who: 'everyone',
        tables: ['customers', 'orders', 'invoices'],
        rows: { orders: 'amount > 600' },
        allRows: ['customers', 'invoices'],
        hide: ['invoices.settled'],
      },
    ];
    const narrow = await modelled(database, shopModel, { grants });
    const { model } = narrow.reader;
    expect(await narrow.rows({ metrics: ['repeat_buyers', 'typical_order'], period: march })).toEqual([[1, 21]]);
    expect(model.metrics.map(({ name }) => name)).not.toContain('receivables');
    expect(canGroupBy(shop.reader.model, shop.reader.model.metrics[0], shop.reader.model.dimensions[1])).toBe(true);
    await expect(narrow.rows({ metrics: ['revenue'], by: ['product'] })).rejects.toMatchObject({
      detail: { code: 'dimension_unknown' },
    });
  });

  it.each([
    ['metrics: { a: { table: orders, sql: "percentile(amount, 90)" } }', 'number from 0 to 1'],
    ['metrics: { a: { table: orders, sql: count(*), per: customer_id } }', 'per and having go together'],
    ['metrics: { a: { table: orders, sql: count(*), per: customer_id, having: "> 1 or true" } }', 'per and having'],
    ['metrics: { a: { table: orders, sql: count(*), overTime: average } }', 'needs a time'],
    ['metrics: { a: { table: invoices, sql: count(*), between: [issued, setled] } }', 'settled'],
    ['metrics: { a: { table: invoices, sql: count(*), between: [issued], time: due } }', 'has no time'],
    [
      'metrics: { a: { table: orders, sql: count(*), alsoFrom: [b] }, b: { formula: a * 2 } }',
      'another metric on a table',
    ],
    ['metrics: { a: { table: orders, sql: count(*), explainBy: [region] } }', 'no dimension "region"'],
    ['dimensions: { a: { table: orders, sql: amount, daysSince: paid_on } }', 'needs one of'],
    ['dimensions: { a: { table: orders, firstTime: customer_id } }', 'needs a time on the table'],
  ])('reports the mistake in %s', async (yaml, message) => {
    const schema = await database.driver.introspect();
    expect(() => modelFrom(yaml, schema, database.driver.dialect)).toThrow(message);
  });
});
