import { expect, it, onTestFinished } from 'vitest';
import { Problem } from '../../src/base/problem.js';
import { createDataEnds } from '../../src/catalog/data-ends/data-ends.js';
import { addDays } from '../../src/text/periods/days.js';
import { calendar, insert, modelled } from '../semantic/modelled.js';
import { testEngines } from '../support/databases.js';

const lastDay = addDays(calendar.today, -18);

/** A table that ends 18 days ago, behind a datasource that gives up on what `isSlow` picks unless it has more time. */
async function slowTable(isSlow: (rows: number) => boolean) {
  const orders = Array.from({ length: 600 }, (_, id) => ({ day: addDays(lastDay, -(id % 60)) }));
  const database = await testEngines[0].create(`CREATE TABLE orders (day DATE); ${insert('orders', orders)}`);
  onTestFinished(() => database.drop());
  const { reader } = await modelled(database, 'metrics: { orders: { table: orders, sql: count(*), time: day } }');
  const runUncached = async (sql, options) => {
    const result = await database.driver.query(sql, options);
    if (!options.timeoutMs && isSlow(result.rows.length)) throw new Problem('query_timed_out', { seconds: 10 });
    return result;
  };
  const store = new Map();
  const ends = createDataEnds({
    access: reader,
    datasource: { timezone: 'UTC', runUncached },
    store,
    now: () => 0,
    log: { warn() {} },
  });
  return { ends, find: (request) => ends.find(reader.model.metrics[0].parts[0].time, { calendar, ...request }) };
}

it('reads only the last week of a table whose last weeks take too long', async () => {
  const { find } = await slowTable((rows) => rows > 10);
  expect(await find()).toMatchObject({ lastDay, quiet: false, outdated: false });
});

it('learns in the background an end that no question has time for', async () => {
  const { ends, find } = await slowTable(() => true);
  expect(await find()).toBeUndefined();
  await ends.refresh(calendar, new AbortController().signal);
  expect(await find()).toMatchObject({ lastDay, quiet: false, outdated: false });
});

it('reads the first day only for a query that needs it, and once a day', async () => {
  let reads = 0;
  const { find } = await slowTable(() => ++reads < 0);
  expect(await find()).not.toHaveProperty('firstDay');
  const before = reads;
  for (const _ of [1, 2]) expect(await find({ needsStart: true })).toMatchObject({ firstDay: addDays(lastDay, -59) });
  expect(reads).toBe(before + 1);
});
