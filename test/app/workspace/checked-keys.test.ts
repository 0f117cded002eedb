import { expect, it } from 'vitest';
import { unrestrictedAccess } from '../../../src/access/people/roster.js';
import { withKeysChecked } from '../../../src/app/workspace/checked-keys.js';
import { Problem } from '../../../src/base/problem.js';
import { modelFrom } from '../../semantic/modelled.js';
import { testEngines } from '../../support/databases.js';
import { databaseOn, datasourceFor } from '../drafting/drafted.js';

const [sqlite] = testEngines;
const twice = "(1, 'Oslo', 1), (1, 'Oslo', 0)";

async function salesByCity({ rows = twice, shops = '', id = 'integer', isTooLarge = false }) {
  const database = await databaseOn(
    sqlite,
    `CREATE TABLE shops (id ${id}, city text, is_current integer); INSERT INTO shops VALUES ${rows};
    CREATE TABLE sales (shop_id integer, amount integer); INSERT INTO sales VALUES (1, 100)`,
  );
  const datasource = datasourceFor(database);
  const schema = await datasource.schema();
  const yaml = `tables: { shops: { key: id, ${shops} }, sales: { joins: { shop_id: shops.id } } }`;
  const model = modelFrom(yaml, schema, datasource.dialect);
  let checks = 0;
  const runUncached: typeof datasource.runUncached = (...query) => {
    checks++;
    return isTooLarge ? Promise.reject(new Problem('query_stopped_by_server')) : datasource.runUncached(...query);
  };
  const checked = withKeysChecked({ ...datasource, runUncached }, schema, model, Date.now);
  const sql = unrestrictedAccess(schema, model, datasource.dialect).guard(
    'SELECT city, sum(amount) FROM sales JOIN shops ON id = shop_id GROUP BY city',
    'defined',
  );
  await checked.run(sql);
  return { total: Number((await checked.run(sql)).result.rows[0][1]), checks };
}

it('declines a join on a declared key that repeats', async () => {
  await expect(salesByCity({})).rejects.toThrow('count rows twice');
});

it('checks once, among the rows that the table’s filter leaves', async () => {
  expect(await salesByCity({ shops: 'filter: is_current = 1' })).toEqual({ total: 100, checks: 1 });
});

it('does not check a key that the database enforces, or that is marked as trusted', async () => {
  const rows = "(1, 'Oslo', 1)";
  expect(await salesByCity({ rows, id: 'integer UNIQUE' })).toEqual({ total: 100, checks: 0 });
  expect(await salesByCity({ rows, shops: 'checkKey: false' })).toEqual({ total: 100, checks: 0 });
});

it('declines a join on a key that is too large to check, and says how to vouch for it', async () => {
  await expect(salesByCity({ rows: "(1, 'Oslo', 1)", isTooLarge: true })).rejects.toThrow('set checkKey: false');
});
