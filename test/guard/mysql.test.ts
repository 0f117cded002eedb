import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { DataReader } from '../../src/access/access.js';
import { createTestReader } from '../support/data-reader.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { peopleSql, problemOf, rowRules } from './fixture.js';

const engine = testEngines.find(({ name }) => name === 'mysql');

describe.skipIf(engine.missing)('the guard on mysql', () => {
  let database: TestDatabase;
  let reader: DataReader;
  beforeAll(async () => {
    database = await engine.create(peopleSql());
    reader = await createTestReader(database, { grants: [{ who: 'everyone', tables: '*', rows: rowRules }] });
  });
  afterAll(() => database.drop());

  it('refuses || outside a string, and says what to write', async () => {
    expect(problemOf(() => reader.guard("SELECT name || '!' FROM users", 'free'))?.message).toContain('CONCAT');
    expect((await reader.read("SELECT '||', 1 | 2")).rows).toEqual([['||', '3']]);
  });

  it('keeps the total of a roll-up apart from its last group', async () => {
    const paid = await createTestReader(database, {
      grants: [{ who: 'everyone', tables: '*', rows: { orders: "status = 'paid'" } }],
    });
    const { rows } = await paid.read('SELECT DISTINCT id, count(*) FROM orders GROUP BY id WITH ROLLUP');
    expect(rows.filter(([, count]) => count !== '1')).toEqual([[null, '7']]);
  });

  it.each([
    ['SELECT u.name, sum(o.amount) FROM users u JOIN orders o ON o.user_id = u.id GROUP BY u.name', true],
    ['SELECT * FROM users LIMIT 1', true],
    ['SELECT status, sum(amount) FROM orders GROUP BY status WITH ROLLUP', false],
    ['SELECT o.id, u.phone FROM orders o LEFT JOIN users u ON u.id = o.user_id', false],
    ['SELECT u.id, count(o.id) FROM users u LEFT JOIN orders o ON u.id = o.user_id GROUP BY u.id', false],
    ['SELECT u.id FROM users u RIGHT JOIN orders o ON u.id = o.user_id', false],
  ])('lets MariaDB merge the subqueries of %s: %s', async (sql, merges) => {
    const { text } = reader.guard(sql, 'free');
    expect(text.includes('18446744073709551615')).toBe(!merges);
    expect((await reader.read(sql)).rows.length).toBeGreaterThan(0);
  });
});
