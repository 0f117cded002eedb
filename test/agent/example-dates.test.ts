import { expect, it } from 'vitest';
import { exampleSqlForToday } from '../../src/agent/reuse/verified-answers.js';
import { calendarAt } from '../../src/text/periods/calendar.js';

const november = "day >= '2026-11-01' AND day < '2026-12-01'";

it.each([
  ['revenue last month', november, '2026-12-16', true],
  ['revenue last month', november, '2027-01-04', false],
  ['上个月的销售额', november, '2027-01-04', false],
  ['revenue in November', november, '2027-01-04', true],
  ['revenue in November', november, '2028-01-04', false],
  ['revenue in November 2026', november, '2028-01-04', true],
  ['revenue of the launch', november, '2028-01-04', true],
  ['revenue this year', "day >= '2026-11-01' AND year(day) = year(current_date)", '2028-01-04', true],
])('answers "%s" by an example of the model file with %s, on %s: %s', (question, condition, day, answers) => {
  const sql = `SELECT sum(amount) FROM orders WHERE ${condition}`;
  const calendar = calendarAt(Date.parse(day), { timezone: 'UTC', weekStart: 1, fiscalYearStart: 1 });
  expect(exampleSqlForToday({ question, sql }, calendar)).toBe(answers ? sql : undefined);
});
