import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { compileMetricQuery } from '../../src/semantic/compiler/compile.js';
import { funnelCompiler } from '../../src/semantic/sequences/funnel-compiler.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { type Modelled, modelled } from './modelled.js';

const shopSql = `
  CREATE TABLE stores (id INT PRIMARY KEY, name VARCHAR(9), phone VARCHAR(20));
  CREATE TABLE orders (id INT PRIMARY KEY, store_id INT, buyer INT, fen INT, tip INT, guests INT, status VARCHAR(9), paid_on DATE);
  CREATE TABLE visits (buyer INT, seen_on DATE);
  CREATE TABLE reviews (buyer INT, tone VARCHAR(9), written_on DATE);
  CREATE TABLE stock (item VARCHAR(9), units INT, counted_on DATE);
  CREATE TABLE loans (item VARCHAR(9), amount INT, opened DATE, closed DATE);
  INSERT INTO stores VALUES (1, 'Mall', '13800000001'), (2, 'Mall', '13800000002'), (3, 'Park', '13800000003'), (4, 'Idle', '13800000004');
  INSERT INTO orders VALUES (1, 1, 1, 1000, 50, 1, 'paid', '2025-02-03'), (2, 2, 2, 2000, 0, 3, 'paid', '2025-02-11'),
    (3, 3, 1, 6000, 250, 2, 'paid', '2025-02-28'), (4, 4, 3, 9000, 0, 1, 'void', '2025-02-12'),
    (5, 1, 4, 1000, 0, 1, 'paid', '2025-01-01'), (6, 1, 4, 3000, 0, 1, 'paid', '2025-01-30');
  INSERT INTO visits VALUES (1, '2025-02-01'), (2, '2025-02-01'), (3, '2025-02-01'), (5, '2025-02-01');
  INSERT INTO reviews VALUES (1, 'good', '2025-02-20');
  INSERT INTO stock VALUES ('tea', 9, '2025-01-31'), ('tea', 10, '2025-02-01'), ('tea', 20, '2025-02-02'), ('tea', 30, '2025-02-04'), ('cup', 6, '2025-02-04');
  INSERT INTO loans VALUES ('tea', 28, '2025-01-22', '2025-02-08'), ('cup', 56, '2025-02-15', NULL);`;

const shopModel = `
tables:
  stores: { key: id, title: name }
  orders:
    key: id
    time: paid_on
    joins: { store_id: stores.id }
    columns: { fen: { format: currency, unit: CNY, scale: 0.01 } }
  visits: { time: seen_on }
  reviews: { time: written_on }
  stock: { time: counted_on }
metrics:
  revenue: { names: [revenue, 销售额], table: orders, sql: sum(fen) / 100, filter: "status = 'paid'", format: currency, unit: CNY }
  orders: { table: orders, sql: count(*), filter: "status = 'paid'" }
  order_value: { formula: revenue / orders }
  units: { table: stock, sql: sum(units), overTime: last }
  lent: { table: loans, sql: sum(amount), between: [opened, closed] }
dimensions:
  store: { names: [store, 门店], table: stores, sql: name }
  price: { table: orders, sql: fen }
  item: { table: stock, sql: item }
  tone: { table: reviews, sql: tone }
funnels:
  buying:
    who: buyer
    steps:
      - { names: [visited], table: visits }
      - { names: [paid], table: orders, filter: "status = 'paid'" }
      - { names: [reviewed], table: reviews }
`;

const period = { start: '2025-02-01', end: '2025-03-01', unit: 'month' };
const twoMonths = { start: '2025-01-01', end: '2025-03-01' };
const near = (value: number) => expect.closeTo(value, 3);

describe.each(testEngines.filter(({ missing }) => !missing))('on $name', (engine) => {
  let database: TestDatabase;
  let shop: Modelled;
  beforeAll(async () => {
    database = await engine.create(shopSql);
    shop = await modelled(database, shopModel);
  });
  afterAll(() => database?.drop());

  it.each([
    // Two stores have one name, and one has only a void order.
    ['revenue per store', 30, 'currency'],
    ['orders per orders.buyer', 1.5, 'number'],
    ['revenue per orders', 30, 'currency'],
    ['revenue / sum(orders.fen)', 0.5, 'percent'],
    ['orders / count(orders) * 100 %', 0.75, 'percent'],
    ['max(orders.fen)', 90, 'currency'],
    ['max(orders.fen) / 100 in CNY', 90, 'currency'],
    ['sum(orders.fen) / count(distinct orders.buyer) / 100', 60, 'currency'],
    ['Tips = sum(orders.tip) / 100 in CNY', 3, 'currency'],
    ['median(orders.guests)', 1.5, 'number'],
    ['sum(stock.units)', 36, 'number'],
  ])('works out "%s"', async (metric, value, format) => {
    const { rows, columns } = await shop.ask({ metrics: [metric], period });
    expect([Number(rows[0][0]), columns[0].format]).toEqual([near(value), format]);
  });

  it('groups, ranks and compares a written metric', async () => {
    const metrics = ['revenue per store'];
    const order = { by: metrics[0], direction: 'asc' };
    expect(await shop.rows({ metrics, by: ['store'], period, order, limit: 1 })).toEqual([['Mall', 15]]);
    expect(await shop.rows({ metrics, period, compare: 'previous' })).toEqual([[30, 40, -10, -0.25]]);
  });

  it('groups and filters by any column, and shows a scaled one in its unit', async () => {
    expect(await shop.rows({ metrics: ['count(orders)'], by: ['orders.status'], period })).toEqual([
      ['paid', 3],
      ['void', 1],
    ]);
    expect(await shop.rows({ metrics: ['orders'], by: ['price'], limit: 1 })).toEqual([[10, 2]]);
    await expect(shop.ask({ metrics: ['orders'], by: ['orders.fen'] })).rejects.toThrow('only in bands');
    const filters = [
      { field: 'store', op: 'in', values: ['Mall'] },
      { field: 'orders.guests', op: '>', values: [1], ofWhich: true },
    ];
    expect(await shop.rows({ metrics: ['orders'], filters, share: true })).toEqual([[1, 0.25]]);
  });

  it('averages a balance over the days with a snapshot, and open rows over every day', async () => {
    const average = (query: object) => shop.rows({ period, perDay: true, ...query });
    expect(await average({ metrics: ['units', 'lent'] })).toEqual([[22, 35]]);
    expect(await average({ metrics: ['units'], by: ['item'] })).toEqual([
      ['tea', 20],
      ['cup', 2],
    ]);
    expect(await average({ metrics: ['units', 'lent'], grain: 'month', period: twoMonths })).toEqual([
      ['2025-01-01', 9, near(280 / 31)],
      ['2025-02-01', 22, 35],
    ]);
  });

  it('gives the change of the whole period beside its weeks', async () => {
    const query = { metrics: ['revenue', 'order_value'], grain: 'week', period, compare: 'previous' };
    const { rows, wholePeriod } = await shop.ask(query);
    expect(wholePeriod.slice(1).map(Number)).toEqual([90, 40, 50, 1.25, 30, 20, 10, 0.5]);
    expect(rows.map(([week]) => week)).toEqual(['2025-02-03', '2025-02-10', '2025-02-17', '2025-02-24']);
  });

  it('gives that change beside groups, of a daily average, and with no end', async () => {
    const whole = async (query: object) =>
      (await shop.ask({ grain: 'week', period, compare: 'previous', ...query })).wholePeriod;
    const figures = (cells) => cells.filter((cell) => cell !== null).map(Number);
    const byStore = await whole({ metrics: ['order_value'], by: ['store'], grainAt: 1 });
    expect(figures(byStore)).toEqual([30, 20, 10, 0.5]);
    for (const by of [[], ['weekend']])
      expect(figures(await whole({ metrics: ['revenue'], perDay: true, by })).slice(0, 2)).toEqual([
        near(90 / 28),
        near(40 / 31),
      ]);
    const since = { metrics: ['order_value'], period: { start: '2025-02-01', end: null }, compare: 'previous' };
    expect(figures(await whole({ ...since, grain: 'month' }))).toEqual((await shop.rows(since))[0]);
  });

  it('splits and filters a funnel from the first step that has the dimension', async () => {
    const ask = async (query: object) => {
      const compiled = funnelCompiler.compile({ funnel: 'buying', period, ...query }, shop.context());
      return compiled.finish(await shop.reader.read(compiled.fetchSql, { maxRows: 99 })).rows;
    };
    expect(await ask({ by: ['store'] })).toEqual([
      ['Mall', '0.5', '2', '1'],
      ['Park', '0', '1', '0'],
    ]);
    const inPark = await ask({ filters: [{ field: 'store', op: 'in', values: ['Park'] }] });
    expect(inPark.map((row) => row[1])).toEqual(['4', '1', '0']);
    expect(await ask({ by: ['tone'] })).toEqual([['good', '0.25', '4', '2', '1']]);
    expect(await ask({ by: ['store', 'tone'] })).toEqual([['Mall', 'good', '0.5', '2', '1']]);
    expect(await ask({ by: ['store'], from: 'visited' })).toEqual([
      ['Mall', '0.25', '4', '2', '1'],
      ['Park', '0', '4', '1', '0'],
    ]);
    const toPaid = { by: ['store'], to: 'paid', rate: true };
    expect(await ask({ ...toPaid, order: 'asc', limit: 1 })).toEqual([['Park', '0.25', '4', '1', '3']]);
    expect(await ask({ ...toPaid, grain: 'month' })).toEqual([
      ['2025-02-01', 'Mall', '0.5', '4', '2', '2'],
      ['2025-02-01', 'Park', '0.25', '4', '1', '3'],
    ]);
    await expect(ask({ by: ['tone'], to: 'paid' })).rejects.toThrow('known only for those who reach');
  });

  it.each([
    ['revenue * 0.03', 'is not a metric'],
    ['sum(orders.status)', 'is not a metric'],
    ['revenue / (SELECT 1)', 'is not a metric'],
    ['count(distinct stores.phone)', 'stores.phone'],
    ['order_value per store', 'a sum or a count'],
    ['revenue per item', 'a sum or a count'],
    ['revenue / order', 'order'],
  ])('declines "%s"', (metric, reason) => {
    expect(() => compileMetricQuery({ metrics: [metric] }, shop.context())).toThrow(reason);
  });
});
