import { beforeAll, describe, expect, it } from 'vitest';
import { testEngines } from '../support/databases.js';
import { countRowsRead } from '../support/rows-read.js';
import { openWorkSite, type WorkSite } from '../support/work-site.js';

const rows = 40_000;

// Of the servers with MySQL's protocol, only MariaDB counts the rows that a statement read from each table.
for (const engine of testEngines.filter(({ name, variant }) => (name === 'mysql' && !variant) || name === 'postgres')) {
  describe.skipIf(engine.missing)(`database work on ${engine.name}`, () => {
    let site: WorkSite;
    beforeAll(async () => {
      site = await openWorkSite(engine, rows);
      // These read the stored values and the ends of the data, which are then kept.
      await site.ask('revenue vs target last month');
      await site.ask('revenue by region last month');
      return site.close;
    });

    it.each([
      ['revenue last month', 1, 1],
      ['revenue by region', 1, 1],
      ['revenue, orders and buyers by channel last month', 1, 1],
      ['revenue by region last month vs last year', 1, 1],
      ['revenue by month this year vs last year', 1, 1],
      ['revenue vs target last month', 1, 1],
      ['list sales yesterday', 1, 1],
      ['repeat funnel last month', 1, 2],
      ['overview last month', 6, 6],
    ])('answers "%s" in %i statements and %i scans', async (question, statements, scans) => {
      const work = await site.measure(() => site.ask(question));
      expect([work.statements.length, Math.round(work.scans)]).toEqual([statements, scans]);
      // No row of a small table is looked up for each sale.
      expect(work.rowsRead).toBeLessThan((scans + 0.25) * rows);
    });

    it('asks for no plan where the tables are too small to be costly, nor twice for one statement', async () => {
      const plans = async (question: string) => (await site.measure(() => site.ask(question))).plans;
      for (const question of ['orders by region last year', 'list sales last week'])
        expect(await plans(question), question).toBe(0);
      expect([await plans('repeat funnel last week'), await plans('repeat funnel last week')]).toEqual([1, 0]);
    });

    it('counts a join by a primary key as one look-up for each row, and not as a scan', async () => {
      // This reads the size of each table.
      await site.ask('revenue by region and category last year');
      expect((await site.measure(() => site.ask('orders by region and category last month'))).plans).toBe(0);
    });

    it('tries five dimensions and drills down in three scans', async () => {
      const work = await site.measure(() => site.ask('why did revenue drop last month'));
      expect(work.result.text).toContain('r1 (region) stands out');
      expect([work.statements.length, work.plans, Math.round(work.scans)]).toEqual([3, 1, 3]);
    });

    it.each(['init', 'check'] as const)('scans no table in %s', async (command) => {
      const { read } = await site.measure<unknown>(site[command]);
      expect(read.length).toBeGreaterThan(5);
      expect(Math.max(...read.map(({ sales }) => sales))).toBeLessThan(rows / 2);
    });

    it('stops a sample early under a row rule, and only where that changes no result', async () => {
      const agent = await site.runtime.workspace.agent('shop');
      const access = agent.getAccess({ id: 'east', memberOf: [], outsider: false, groups: { east: [{}] } });
      const guard = (inner: string) => access.guard(`SELECT COUNT(*) FROM (${inner}) s`, 'defined');
      const sample = guard('SELECT lower(tier) AS v FROM sales LIMIT 100');
      const [{ sales }] = await countRowsRead(engine.name, site.database.url, [sample.text]);
      expect(sales).toBeLessThan(300);
      for (const [inner, count] of [
        ['SELECT lower(tier) AS v FROM sales LIMIT 100', '100'],
        ["SELECT id FROM sales WHERE lower(tier) = 't1' LIMIT 5", '5'],
        ['SELECT * FROM sales LIMIT 7', '7'],
        ['SELECT DISTINCT tier FROM sales LIMIT 5', '5'],
        ['SELECT tier FROM sales GROUP BY tier LIMIT 5', '5'],
        ['SELECT id FROM sales LIMIT 5 OFFSET 5', '5'],
        ['SELECT s.id FROM sales s JOIN stores t ON t.id = s.store_id AND t.id = 7 LIMIT 5', '5'],
        ["SELECT v FROM (SELECT channel AS v FROM sales LIMIT 100) c WHERE v = 'c0'", '0'],
      ])
        expect((await site.database.driver.query(guard(inner))).rows, inner).toEqual([[count]]);
    });
  });
}
