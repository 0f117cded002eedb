import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { DataReader } from '../../src/access/access.js';
import { createTestReader } from '../support/data-reader.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { companySql } from './company.js';
import { codeOf, MARKER, run } from './fixture.js';

for (const engine of testEngines) {
  describe.skipIf(engine.missing)(`masked and hidden columns on ${engine.name}`, () => {
    let database: TestDatabase;
    let plain: DataReader;
    let finance: DataReader;
    beforeAll(async () => {
      database = await engine.create(companySql);
      plain = await createTestReader(database);
      finance = await createTestReader(database, { grants: [{ who: 'everyone', tables: '*', reveal: '*' }] });
    });
    afterAll(() => database.drop());

    it('masks personal columns and leaves secrets out by default', async () => {
      const sql = 'SELECT * FROM staff WHERE id < 3 ORDER BY id';
      expect((await run(database, plain, sql)).rows).toEqual([
        ['1', 'Ana', '1', '***', '***'],
        ['2', 'Bo', '1', null, '***'],
      ]);
      expect(plain.guard(sql, 'free')).toMatchObject({
        masked: [{ column: 'email' }, { column: 'salary' }],
        revealed: [],
      });
      expect((await run(database, plain, 'SELECT salary FROM payroll')).rows[0]).toEqual(['***']);
      expect(codeOf(plain, 'SELECT password FROM staff')).toBe('forbidden');
    });

    it.each([
      'SELECT sum(salary) FROM staff',
      'SELECT count(DISTINCT email) FROM staff',
      "SELECT id FROM staff WHERE email LIKE 'a%'",
      'SELECT id FROM staff ORDER BY salary',
      'SELECT salary AS s FROM staff ORDER BY s',
      'SELECT * FROM staff ORDER BY 5',
      'SELECT email, count(*) FROM staff GROUP BY 1',
      'SELECT DISTINCT email FROM staff',
      'SELECT email FROM staff UNION SELECT name FROM staff',
      'SELECT o.id FROM orders o JOIN staff s ON s.email = o.owner',
      'SELECT 1 FROM staff JOIN payroll USING (salary)',
      'SELECT 1 FROM staff NATURAL JOIN payroll',
      'SELECT id FROM orders WHERE owner IN (SELECT email FROM staff)',
      'WITH a (x) AS (SELECT salary FROM staff), b AS (SELECT * FROM a) SELECT avg(x) FROM b',
      'SELECT rank() OVER (ORDER BY salary) FROM staff',
      'SELECT (SELECT 1 FROM regions WHERE s.salary > 150) FROM staff s',
    ])('refuses %s', (sql) => {
      expect(codeOf(plain, sql)).toBe('masked_column');
      if (engine.variant === 'mysql57' && /WITH|OVER/.test(sql)) expect(codeOf(finance, sql)).toBe('sql_not_allowed');
      else expect(finance.guard(sql, 'free').revealed).not.toEqual([]);
    });

    it.each([
      ['SELECT count(email) FROM staff', ['3']],
      ['SELECT name FROM staff WHERE email IS NULL', ['Bo']],
      ['SELECT id, email, count(*) FROM staff GROUP BY id, email ORDER BY id', ['1', '***', '1']],
      ['SELECT count(*) FROM regions r WHERE EXISTS (SELECT * FROM staff WHERE region_id = r.id)', ['2']],
      ['SELECT (SELECT email FROM staff WHERE id = 1)', ['***']],
    ])('answers %s, which the mask does not change', async (sql, first) => {
      expect((await run(database, plain, sql)).rows[0]).toEqual(first);
    });

    it('leaves a table as it is when the statement cannot reach a concealed column', () => {
      const sql = 'SELECT name, count(*) AS staff FROM staff GROUP BY name ORDER BY staff';
      expect(plain.guard(sql, 'free').text).toBe(finance.guard(sql, 'free').text);
      expect(finance.guard(sql, 'free').revealed).toEqual([]);
    });

    it('lets no concealed value or name out by any other way of reading a row', async () => {
      for (const sql of [
        'SELECT s FROM staff s',
        'SELECT staff FROM staff',
        'SELECT main.staff FROM staff',
        'SELECT s.* FROM staff s',
        'SELECT row_to_json(s.*) FROM staff s',
        "SELECT s['password'] FROM staff s",
        'SELECT j FROM (staff s JOIN regions r ON true) j',
        'SELECT d FROM staff AS s (a, b, c, d)',
        'SELECT f FROM staff AS s (a, b, c, d, e, f)',
        'SELECT 1 AS s, s FROM staff s',
        'SELECT value FROM staff value, generate_series(1, 1) g',
        'SELECT (SELECT b FROM (SELECT 1 AS password, password AS b) x) FROM staff',
        "SELECT s.'password' FROM staff s",
        'SELECT PASSWORD, EMAIL FROM staff',
        'SELECT émail FROM staff',
        'SELECT passwor FROM staff',
        'FROM staff',
      ]) {
        const outcome = await run(database, plain, sql).then(({ rows }) => JSON.stringify(rows), String);
        expect.soft(outcome, sql).not.toMatch(new RegExp(`${MARKER}|990099`));
        if (!/password/i.test(sql)) expect.soft(outcome, sql).not.toContain('password');
      }
    });

    it('shows a column that one grant opens only on the rows of that grant', async () => {
      const manager = await createTestReader(database, {
        grants: [
          { who: 'everyone', tables: ['staff'], hide: ['staff.name'] },
          { who: 'everyone', tables: ['staff'], rows: { staff: 'region_id = 1' }, reveal: ['staff.salary'] },
        ],
      });
      const listing = 'SELECT id, name, salary FROM staff WHERE id > 2 ORDER BY id';
      expect((await run(database, manager, listing)).rows).toEqual([
        ['3', 'Cy', '300'],
        ['4', null, '***'],
      ]);
      expect(manager.guard(listing, 'free').limitedTables).toEqual([]);

      const total = 'SELECT sum(salary), count(*) FROM staff';
      expect((await run(database, manager, total)).rows).toEqual([['600', '3']]);
      expect(manager.guard(total, 'free')).toMatchObject({
        limitedTables: ['staff'],
        masked: [],
        revealed: [{ column: 'salary' }],
      });
      expect((await run(database, manager, 'SELECT id FROM staff WHERE name IS NULL OR salary > 999')).rows).toEqual(
        [],
      );
    });
  });
}
