import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { canGroupBy } from '../../src/semantic/metrics/metric-capabilities.js';
import type { MetricFilter } from '../../src/semantic/queries/metric-query.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { canFilterBy } from './can-filter-by.js';
import { type Modelled, modelled } from './modelled.js';

const setup = `
  CREATE TABLE cities (id INT PRIMARY KEY, name VARCHAR(9));
  CREATE TABLE staff (id INT PRIMARY KEY, name VARCHAR(9), boss_id INT);
  CREATE TABLE sales (id INT PRIMARY KEY, from_id INT, to_id INT, staff_id INT, amount INT, sold_on DATE);
  CREATE TABLE receipts (sale_id INT PRIMARY KEY, kind VARCHAR(9));
  CREATE TABLE payments (id INT PRIMARY KEY, sale_id INT, method VARCHAR(9), amount INT);
  CREATE TABLE parts (sale_id INT, position_no INT, item VARCHAR(9), price INT, PRIMARY KEY (sale_id, position_no));
  CREATE TABLE refunds (sale_id INT, position_no INT, reason VARCHAR(9), amount INT);
  CREATE TABLE courses (staff_id INT, topic VARCHAR(9), hours INT);
  CREATE TABLE weather (sky VARCHAR(9));
  INSERT INTO cities VALUES (1, 'Oslo'), (2, 'Rome');
  INSERT INTO staff VALUES (1, 'Ann', NULL), (2, 'Bo', 1), (3, 'Cy', 1);
  INSERT INTO sales VALUES (1, 1, 2, 2, 100, '2025-01-05'), (2, 1, 1, 3, 20, '2025-01-06'), (3, 2, NULL, 1, 3, '2025-02-01');
  INSERT INTO receipts VALUES (1, 'paper'), (2, 'email');
  INSERT INTO payments VALUES (1, 1, 'card', 60), (2, 1, 'card', 40), (3, 2, 'cash', 20), (4, NULL, 'card', 7);
  INSERT INTO parts VALUES (1, 1, 'desk', 70), (1, 2, 'lamp', 30), (2, 1, 'lamp', 20);
  INSERT INTO refunds VALUES (1, 2, 'broken', 10), (1, 2, 'broken', 5), (2, 1, 'late', 1);
  INSERT INTO courses VALUES (2, 'safety', 8);`;

const model = `
tables:
  sales: { time: sold_on, joins: { from_id: cities.id, to_id: cities.id, staff_id: staff.id } }
  staff: { joins: { boss_id: staff.id } }
  receipts: { joins: { sale_id: sales.id } }
  payments: { joins: { sale_id: sales.id } }
  parts: { joins: { sale_id: sales.id } }
  refunds: { joins: { "sale_id, position_no": "parts.sale_id, parts.position_no" } }
  courses: { joins: { staff_id: staff.id } }
metrics:
  sold: { table: sales, sql: sum(amount) }
  paid: { table: payments, sql: sum(amount) }
  listed: { table: parts, sql: sum(price) }
  refunded: { table: refunds, sql: sum(amount) }
  training: { table: courses, sql: sum(hours) }
  city_count: { table: cities, sql: count(*) }
  collected: { formula: paid / sold }
dimensions:
  city: { table: cities, sql: name }
  origin: { table: cities, sql: name, via: sales.from_id }
  destination: { table: cities, sql: name, via: sales.to_id }
  seller: { table: staff, sql: name }
  boss: { table: staff, sql: name, via: staff.boss_id }
  receipt: { table: receipts, sql: kind }
  method: { table: payments, sql: method }
  item: { table: parts, sql: item }
  reason: { table: refunds, sql: reason }
  topic: { table: courses, sql: topic }
  sky: { table: weather, sql: sky }
  shipped: { table: sales, sql: amount, via: sales.from_id }
`;

const only = (field: string, value: string | number, op: MetricFilter['op'] = 'in') => [{ field, op, values: [value] }];

describe.each(testEngines.filter(({ missing }) => !missing))('on $name', (engine) => {
  let database: TestDatabase;
  let shop: Modelled;
  beforeAll(async () => {
    database = await engine.create(setup);
    shop = await modelled(database, model);
  });
  afterAll(() => database.drop());

  it('takes each key to a table that two keys point at, and will not choose between them', async () => {
    expect(await shop.rows({ metrics: ['sold'], by: ['origin', 'destination'] })).toEqual([
      ['Oslo', 'Rome', 100],
      ['Oslo', 'Oslo', 20],
      ['Rome', null, 3],
    ]);
    await expect(shop.rows({ metrics: ['paid'], by: ['city'] })).rejects.toThrow(
      'related in more than one way (sales.from_id, sales.to_id)',
    );
  });

  it('follows a via key backwards for a filter', async () => {
    expect(await shop.rows({ metrics: ['city_count'], filters: only('shipped', 100) })).toEqual([[1]]);
  });

  it('joins a table to itself', async () => {
    expect(await shop.rows({ metrics: ['sold'], by: ['seller', 'boss'] })).toEqual([
      ['Bo', 'Ann', 100],
      ['Cy', 'Ann', 20],
      ['Ann', null, 3],
    ]);
  });

  it('groups across a one-to-one join that points the other way', async () => {
    expect(await shop.rows({ metrics: ['sold'], by: ['receipt'] })).toEqual([
      ['paper', 100],
      ['email', 20],
      [null, 3],
    ]);
  });

  it('counts a parent and two kinds of child once each', async () => {
    expect(await shop.rows({ metrics: ['sold', 'paid', 'listed', 'refunded'], by: ['origin'] })).toEqual([
      ['Oslo', 120, 120, 120, 16],
      ['Rome', 3, 0, 0, 0],
      [null, 0, 7, 0, 0],
    ]);
  });

  it('filters by a child without multiplying, and declines to group by one', async () => {
    expect(await shop.rows({ metrics: ['sold'], filters: only('method', 'card') })).toEqual([[100]]);
    expect(await shop.rows({ metrics: ['sold'], filters: only('method', 'card', 'not_in') })).toEqual([[23]]);
    await expect(shop.rows({ metrics: ['sold'], by: ['method'] })).rejects.toThrow(
      'it would be counted more than once',
    );
    await expect(shop.rows({ metrics: ['collected'], filters: only('method', 'card', 'not_in') })).rejects.toThrow(
      'its parts would lose different rows',
    );
  });

  it('joins on two columns, both ways', async () => {
    expect(await shop.rows({ metrics: ['refunded'], by: ['item'] })).toEqual([['lamp', 16]]);
    expect(await shop.rows({ metrics: ['listed'], filters: only('reason', 'broken') })).toEqual([[30]]);
    expect(await shop.rows({ metrics: ['listed'], filters: only('reason', 'broken', 'not_in') })).toEqual([[90]]);
    expect(await shop.rows({ metrics: ['sold'], filters: only('reason', 'late') })).toEqual([[20]]);
  });

  it('relates the children of one event, but not two kinds of event that share a look-up table', async () => {
    expect(await shop.rows({ metrics: ['listed'], filters: only('method', 'cash') })).toEqual([[20]]);
    await expect(shop.rows({ metrics: ['training'], filters: only('method', 'card') })).rejects.toThrow(
      'nothing relates the two',
    );
  });

  it('tells which dimensions serve a metric', () => {
    const { model: seen } = shop.context();
    const serving = (can: typeof canGroupBy) =>
      seen.dimensions
        .filter((dimension) =>
          seen.metrics.some((metric) => metric.name === 'collected' && can(seen, metric, dimension)),
        )
        .map(({ name }) => name);
    const grouping = ['origin', 'destination', 'seller', 'boss', 'receipt', 'shipped'];
    expect(serving(canGroupBy)).toEqual(grouping);
    expect(serving(canFilterBy).filter((name) => !grouping.includes(name))).toEqual(['method', 'item', 'reason']);
  });
});
