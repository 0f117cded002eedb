import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { DataReader } from '../../src/access/access.js';
import { createTestReader } from '../support/data-reader.js';
import { selectFromQuery, type TestDatabase, testEngines } from '../support/databases.js';
import { companySql } from './company.js';
import { codeOf, run } from './fixture.js';

for (const engine of testEngines) {
  describe.skipIf(engine.missing)(`minGroupSize on ${engine.name}`, () => {
    let database: TestDatabase;
    let reader: DataReader;
    beforeAll(async () => {
      database = await engine.create(companySql);
      reader = await createTestReader(database, {
        grants: [{ who: 'everyone', tables: '*', reveal: '*' }],
        minGroupSize: 3,
      });
    });
    afterAll(() => database.drop());

    it.each([
      ['SELECT region_id, sum(salary) FROM staff GROUP BY region_id ORDER BY 1 LIMIT 5', [['1', '600']]],
      [
        // Trino groups by no alias.
        `SELECT r.name AS n, sum(s.salary) FROM regions r JOIN staff s ON s.region_id = r.id GROUP BY ${engine.name === 'trino' ? 1 : 'n'}`,
        [['华东', '600']],
      ],
      [
        'SELECT abs(region_id), count(*) FROM staff s GROUP BY abs(s.region_id) HAVING count(*) = 1 OR 1 = 1',
        [['1', '3']],
      ],
      [selectFromQuery(engine, 'max(paid)', 'SELECT sum(salary) AS paid FROM staff GROUP BY region_id'), [['600']]],
      ['SELECT count(*) FROM staff', [['4']]],
      ['SELECT sum(salary) FROM staff WHERE id = 4', []],
      ['SELECT name, salary FROM staff GROUP BY name, salary', []],
      ['SELECT count(email) FROM staff WHERE region_id = 1', []],
    ])('withholds the small groups of %s', async (sql, rows) => {
      expect((await run(database, reader, sql)).rows).toEqual(rows);
      expect(reader.guard(sql, 'free').minGroupSize).toBe(3);
    });

    it.each([
      'SELECT salary FROM staff',
      'SELECT DISTINCT salary FROM staff',
      ...(engine.variant === 'mysql57' ? [] : ['SELECT sum(salary) OVER (PARTITION BY id) FROM staff']),
      'SELECT name, sum(salary) FROM staff',
      'SELECT *, count(*) FROM staff',
      'SELECT salary, count(*) FROM staff GROUP BY salary > 0',
      'SELECT count(*) FROM staff HAVING salary > 500',
      'SELECT sum(CASE WHEN id = 4 THEN salary ELSE 0 END) FROM staff',
      'SELECT sum(salary * (id = 4)) FROM staff',
      'SELECT group_concat(salary) FROM staff',
      'SELECT a.name, sum(a.salary) FROM staff a, staff b GROUP BY a.name',
      'SELECT a.name, sum(a.salary) FROM staff a JOIN staff b ON a.region_id = b.region_id GROUP BY a.name',
      'SELECT sum(s.salary) FROM staff s JOIN regions r ON r.id = s.region_id JOIN orders o ON o.region_id = r.id WHERE s.id = 1',
      'SELECT sum(salary) FROM (SELECT salary FROM staff WHERE id = 4) s, regions',
      'SELECT (SELECT s.salary), count(*) FROM staff s',
      'SELECT count(*) FROM staff WHERE EXISTS (SELECT 1 FROM staff WHERE id = 4 AND salary > 500)',
      'SELECT count(*) FROM staff UNION ALL SELECT salary FROM staff',
    ])('refuses %s', (sql) => {
      expect(codeOf(reader, sql)).toBe('group_too_small');
    });

    it.each([
      'min(salary)',
      'max(salary)',
      'median(salary)',
      'any_value(salary)',
      'group_concat(name)',
      'sum(id) + max(id)',
    ])('refuses %s, whoever wrote it', async (aggregate) => {
      const sql = selectFromQuery(engine, 'x', `SELECT ${aggregate} AS x FROM staff`);
      expect(codeOf(reader, sql)).toBe('group_too_small');
      await expect(reader.read(sql)).rejects.toMatchObject({ code: 'group_too_small' });
    });

    it('lets a defined statement pick its rows with subqueries, but not list them', async () => {
      const a = `
          SELECT o.region_id AS region, sum(o.total) AS total FROM orders o
          LEFT JOIN (SELECT order_id FROM items WHERE note = 'c' GROUP BY order_id) x ON x.order_id = o.id
          WHERE x.order_id IS NULL AND o.region_id IN (SELECT id FROM regions) GROUP BY o.region_id`;
      const b = 'SELECT region_id AS region, count(*) - 0 AS total FROM staff GROUP BY region_id';
      const total = (parts: string) => `SELECT region, sum(total) FROM (${parts}) parts GROUP BY region`;
      const { rows } = await reader.read(
        engine.variant === 'mysql57'
          ? total(`${a} UNION ALL ${b}`)
          : `WITH a AS (${a}), b AS (${b}) ${total('SELECT * FROM a UNION ALL SELECT * FROM b')}`,
      );
      expect(rows).toEqual([['1', '193']]);
      expect(
        (await reader.read("SELECT sum(CASE WHEN status = 'test' THEN total END), count(*) FROM orders")).rows,
      ).toEqual([]);
      await expect(reader.read(selectFromQuery(engine, 'name, salary', 'SELECT * FROM staff'))).rejects.toMatchObject({
        code: 'group_too_small',
      });
    });
  });
}
