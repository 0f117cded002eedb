import { expect, it, onTestFinished } from 'vitest';
import { startServiceInProcess } from '../../support/chat-harness.js';
import { testIdentity } from '../../support/data-reader.js';
import { testEngines } from '../../support/databases.js';
import { startRequestHarness } from '../../support/request-harness.js';

const noMysql = testEngines.find(({ name }) => name === 'mysql')?.missing;

async function start(grant: object) {
  const harness = await startRequestHarness({
    engine: 'mysql',
    model: false,
    semantic: { metrics: { orders: { table: 'orders', sql: 'count(*)' } } },
    agent: { access: [{ who: 'everyone', ...grant }] },
  });
  onTestFinished(harness.close);
  const { workspace } = harness.runtime;
  const reader = async () => (await workspace.agent('sales')).getReader(testIdentity());
  return {
    reader,
    ids: async (table: string) => (await (await reader()).read(`SELECT id FROM ${table} ORDER BY id`)).rows.join(''),
    logged: () => harness.logs.filter((line) => line.includes('allRows')).map((line) => JSON.parse(line).tables),
    async idsAfterRestart(table: string) {
      const { runtime, close } = await startServiceInProcess(harness.file);
      onTestFinished(close);
      const { read } = await (await runtime.workspace.agent('sales')).getReader(testIdentity());
      return (await read(`SELECT id FROM ${table} ORDER BY id`)).rows.join('');
    },
    async change(sql: string) {
      await harness.database.exec(sql);
      await (await workspace.datasource('firm')).refresh(true);
    },
  };
}

it.skipIf(noMysql)('withholds a table that is reloaded without its key, until the key is back', async () => {
  const { reader, ids, logged, change } = await start({
    tables: ['customers', 'orders'],
    rows: { customers: 'id = 1' },
  });
  const { fingerprint } = await reader();
  expect(await ids('orders')).toBe('135');
  await change(`CREATE TABLE fresh LIKE orders; INSERT INTO fresh SELECT * FROM orders;
    RENAME TABLE orders TO stale, fresh TO orders`);
  await expect(ids('orders')).rejects.toMatchObject({ code: 'forbidden' });
  expect((await reader()).fingerprint).not.toBe(fingerprint);
  await change('CREATE TABLE unrelated (id INT)');
  expect(await ids('customers')).toBe('1');
  expect(logged()).toEqual([['orders']]);
  await change('ALTER TABLE orders ADD FOREIGN KEY (customer_id) REFERENCES customers (id)');
  expect(await ids('orders')).toBe('135');
});

it.skipIf(noMysql)('withholds a new table, and one that loses one of two limits, also after a restart', async () => {
  const { ids, idsAfterRestart, logged, change } = await start({
    tables: '*',
    rows: { customers: 'id = 1', orders: 'amount < 1000' },
  });
  expect(await ids('orders')).toBe('13');
  await change('CREATE TABLE copied AS SELECT * FROM orders');
  await expect(ids('copied')).rejects.toMatchObject({ code: 'forbidden' });
  await change('ALTER TABLE orders DROP FOREIGN KEY orders_ibfk_1');
  await expect(ids('orders')).rejects.toMatchObject({ code: 'forbidden' });
  expect(logged().map((tables) => tables.sort())).toEqual([
    ['all_orders', 'bonuses'],
    ['copied'],
    ['order_lines', 'orders', 'products'],
  ]);
  await expect(idsAfterRestart('orders')).rejects.toMatchObject({ code: 'forbidden' });
});
