import { afterAll, beforeAll, expect, it } from 'vitest';
import { buildApprovalScope, isWithinApprovedScope } from '../../src/agent/approval-rules.js';
import { peopleSql } from '../guard/fixture.js';
import { createTestReader } from '../support/data-reader.js';
import { type TestDatabase, testEngines } from '../support/databases.js';

let database: TestDatabase;
beforeAll(async () => {
  database = await testEngines.find(({ name }) => name === 'sqlite').create(peopleSql());
});
afterAll(() => database.drop());

const ana = "SELECT u.name, u.phone FROM users u WHERE u.name = 'Ana'";
const first = 'SELECT phone FROM users ORDER BY id';

it.each([
  ['one more condition', [ana], `${ana} AND u.id < 3`, true],
  ['one column fewer', [ana], "SELECT u.phone AS p FROM users u WHERE u.name = 'Ana'", true],
  ['another sum of plain columns', ['SELECT sum(amount) FROM orders'], 'SELECT avg(amount) FROM orders', true],
  [
    'the filter moved into an outer join',
    [ana],
    "SELECT u.name, u.phone FROM users u LEFT JOIN users v ON u.name = 'Ana'",
    false,
  ],
  ['a second, unfiltered copy of the table', [ana], "SELECT v.phone FROM users u, users v WHERE u.name = 'Ana'", false],
  ['an alternative slipped in', [ana], `${ana} AND u.id IS DISTINCT FROM 0 OR 1 = 1`, false],
  ['the freedom of another step', [ana, 'SELECT count(*) FROM orders'], 'SELECT u.name, u.phone FROM users u', false],
  ['each value for an aggregate', ['SELECT max(length(phone)) FROM users'], 'SELECT name, phone FROM users', false],
  ['the other end of a ranking', [`${first} LIMIT 1`], `${first} DESC LIMIT 1`, false],
])('an approval covers %s: %j, %s, %s', async (_title, shown, next, covered) => {
  const reader = await createTestReader(database, { grants: [{ who: 'everyone', tables: '*', reveal: '*' }] });
  const scope = (statements: string[]) =>
    buildApprovalScope(
      statements.map((sql) => ({ query: { kind: 'sql', sql, author: 'model' }, guarded: reader.guard(sql, 'free') })),
      1,
      reader.dialect.grammar,
    );
  expect(
    isWithinApprovedScope(scope([next]), scope(shown), { when: ['sensitive'], approvers: [], costlyRows: 9 }),
  ).toBe(covered);
});
