import { afterAll, beforeAll, expect, it } from 'vitest';
import { packagePath } from '../../src/base/package-path.js';
import { checkSql } from '../../src/checks/check-sql.js';
import { findPeriods } from '../../src/text/periods/find-periods.js';
import { loadTestAgentData, type TestAgentData, testCalendar } from '../support/agent-data.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { storeSql } from './store.js';

const calendar = testCalendar('2025-06-10');
let database: TestDatabase;
let setting: TestAgentData;
beforeAll(async () => {
  database = await testEngines[0].create(storeSql('sqlite'));
  setting = await loadTestAgentData(database, packagePath('test/checks/store.yaml'));
});
afterAll(() => database.drop());

const count = 'SELECT count(*) FROM orders WHERE';
const ranked = 'SELECT age, row_number() OVER (ORDER BY age) AS rn, count(*) OVER () AS n FROM customers';

it.each([
  [
    'orders due no earlier than 2025-03-05 and no later than 2025-04-20',
    `${count} due BETWEEN '2025-03-05' AND '2025-04-20'`,
  ],
  [
    'orders in the two weeks that began on March 5',
    `${count} ordered_at >= '2025-03-05' AND ordered_at < '2025-03-19'`,
  ],
  ['orders still open as of 2025-04-20', `${count} status = 'open' AND ordered_at < '2025-04-21'`],
  ['how many orders are overdue', `${count} status = 'open' AND due < date('now')`],
  ['逾期的订单有多少', `${count} status = 'open' AND due < '2025-06-10'`],
  ['orders open for more than 48 hours', `${count} status = 'open' AND ordered_at < datetime('now', '-48 hours')`],
  ['orders due within 48 hours of being placed', `${count} (julianday(due) - julianday(ordered_at)) * 24 <= 48`],
  ['customers in countries that start with G', "SELECT count(*) FROM customers WHERE country GLOB 'G*'"],
  ['countries in capitals', "SELECT country FROM customers WHERE country NOT GLOB '*[a-z]*'"],
  ['median age', `SELECT avg(age) FROM (${ranked}) WHERE rn IN ((n + 1) / 2, (n + 2) / 2)`],
  ['median age', 'SELECT age FROM customers ORDER BY age LIMIT 1 OFFSET (SELECT (count(*) - 1) / 2 FROM customers)'],
  [
    'median age',
    `WITH m AS (SELECT (count(*) + 1) / 2 AS middle FROM customers) SELECT age FROM (${ranked}), m WHERE rn = middle`,
  ],
  [
    'value of the orders with books',
    `SELECT sum(o.total) FROM orders o JOIN (SELECT DISTINCT i.order_id, p.category FROM items i
     JOIN products p ON p.id = i.product_id WHERE p.category LIKE 'Book%') b ON b.order_id = o.id`,
  ],
  ['orders with items', 'SELECT count(DISTINCT(o.id)) AS orders FROM orders o JOIN items i ON i.order_id = o.id'],
  [
    'orders with items',
    'SELECT count(*) AS orders FROM (SELECT DISTINCT o.id FROM orders o JOIN items i ON i.order_id = o.id)',
  ],
])('has no doubt about "%s": %s', async (question, sql) => {
  const { periods, unresolved } = findPeriods(question, calendar);
  const asked = { periods: periods.map(({ period }) => period), unresolvedPeriod: unresolved.length > 0 };
  expect((await database.raw(sql)).rows).not.toEqual([]);
  expect(await checkSql(sql, { ...setting, ...asked, calendar })).toEqual([]);
});
