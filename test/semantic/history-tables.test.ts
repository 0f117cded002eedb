import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { grantSchema } from '../../src/access/grants/grant.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { modelled } from './modelled.js';

// Shop 1 moved from the East to the West, and shop 3 has closed. Two sales have no known shop.
const setup = `
  CREATE TABLE shops (id integer, region varchar(10), is_current integer);
  INSERT INTO shops VALUES (1, 'East', 0), (1, 'West', 1), (2, 'East', 1), (3, 'East', 0), (NULL, 'North', 1);
  CREATE TABLE sales (id integer, shop_id integer, amount integer);
  INSERT INTO sales VALUES (1, 1, 1), (2, 2, 10), (3, 3, 100), (4, 4, 1000), (5, NULL, 10000);
  CREATE TABLE refunds (sale_id integer, amount integer);
  INSERT INTO refunds VALUES (1, 1), (2, 10), (3, 100);`;

const model = `
tables:
  shops: { key: id, filter: is_current = 1 }
  sales: { key: id, joins: { shop_id: shops.id } }
  refunds: { joins: { sale_id: sales.id } }
metrics:
  revenue: { table: sales, sql: sum(amount) }
  refunded: { table: refunds, sql: sum(amount) }
dimensions:
  region: { table: shops, sql: region }
`;

describe.each(testEngines.filter(({ missing }) => !missing))('a table of history on $name', (engine) => {
  let database: TestDatabase;
  beforeAll(async () => {
    database = await engine.create(setup);
  });
  afterAll(() => database.drop());

  it('keeps the rows that reference a key with a current row, and counts them once', async () => {
    const { rows } = await modelled(database, model);
    expect(await rows({ metrics: ['revenue', 'refunded'] })).toEqual([[11011, 11]]);
    expect(await rows({ metrics: ['revenue'], by: ['region'] })).toEqual([
      [null, 11000],
      ['East', 10],
      ['West', 1],
    ]);
  });

  it('applies a row rule to the current row, not to an earlier one', async () => {
    const grants = [grantSchema.parse({ who: 'everyone', tables: '*', rows: { shops: "region = 'East'" } })];
    const { rows } = await modelled(database, model, { grants });
    expect(await rows({ metrics: ['revenue', 'refunded'] })).toEqual([[10, 10]]);
  });
});
