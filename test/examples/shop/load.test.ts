import { describe, expect, it, onTestFinished } from 'vitest';
import { generateShop } from '../../../examples/shop/generate.js';
import { loadShop } from '../../../examples/shop/load.js';
import { databaseEngines } from '../../support/databases.js';

// The shop was smallest then, which keeps three loads quick.
const today = '2020-03-10';
const { orders } = generateShop(today);

for (const engine of databaseEngines.filter(({ name }) => name !== 'duckdb')) {
  describe.skipIf(engine.missing)(`loading into ${engine.name}`, () => {
    const create = async (setupSql?: string) => {
      const db = await engine.create(setupSql);
      onTestFinished(() => db.drop());
      return db;
    };

    it('gives tables with keys, whose money adds up', async () => {
      const db = await create();
      await loadShop(db.url, today);
      const { rows } = await db.raw(`SELECT count(*), sum(amount), (SELECT sum(quantity * unit_price) FROM order_lines),
        (SELECT count(*) FROM orders o WHERE amount <> (SELECT round(sum(amount), 2) FROM order_lines WHERE order_id = o.id))
        FROM orders`);
      const total = orders.reduce((sum, { amount }) => sum + amount, 0) / 100;
      expect(rows[0]?.map(Number)).toEqual([orders.length, total, total, 0]);
      const table = (await db.driver.introspect()).tables.find(({ name }) => name === 'orders');
      expect(table?.foreignKeys.map((key) => key.table).sort()).toEqual(['channels', 'customers', 'regions']);
      expect(table?.comment).toBe(engine.name === 'sqlite' ? undefined : '订单 Orders');
    });

    it("leaves somebody else's database alone", async () => {
      const db = await create('CREATE TABLE orders (id INTEGER); INSERT INTO orders VALUES (7)');
      await expect(loadShop(db.url, today)).rejects.toThrow('already has tables');
      expect((await db.raw('SELECT * FROM orders')).rows).toEqual([['7']]);
    });

    it.runIf(engine.name === 'sqlite')('replaces its own file, until somebody adds a table to it', async () => {
      const db = await create();
      await loadShop(db.url, today);
      await loadShop(db.url, '2020-03-11');
      expect((await db.raw('SELECT date(max(ordered_at)) FROM orders')).rows).toEqual([['2020-03-11']]);
      await db.exec('CREATE TABLE mine (i INTEGER)');
      await expect(loadShop(db.url, today)).rejects.toThrow('already has tables');
    });
  });
}
