import { afterAll, beforeAll, expect, it } from 'vitest';
import { matchDirect } from '../../../src/matcher/questions/match.js';
import { type Modelled, modelled } from '../../semantic/modelled.js';
import { testCalendar } from '../../support/agent-data.js';
import { type TestDatabase, testEngines } from '../../support/databases.js';

const stored = { 月份: ['3月', '4月'], 校区: ['海淀校区'], home: ['Canada'], harness: ['Canada'], billed: ['Canada'] };
const values = { ofDimension: async ({ name }) => ({ values: stored[name] ?? [], complete: true }) };

let database: TestDatabase;
let books: Modelled;
beforeAll(async () => {
  database = await testEngines[0].create(`
    CREATE TABLE budget (m TEXT, site TEXT, amount REAL);
    CREATE TABLE reps (id INTEGER PRIMARY KEY, country TEXT, grade TEXT);
    CREATE TABLE customers (id INTEGER PRIMARY KEY, rep INT REFERENCES reps (id), country TEXT, joined DATE);
    CREATE TABLE invoices (id INTEGER PRIMARY KEY, customer INT REFERENCES customers (id), country TEXT, day DATE);
    INSERT INTO customers VALUES (1, NULL, 'Canada', '2026-01-01');`);
  books = await modelled(
    database,
    `
tables: { customers: { time: joined }, invoices: { time: day } }
metrics:
  销售额: { table: budget, sql: sum(amount) }
  customers: { names: [customers, 新增客户数], table: customers, sql: count(*) }
  reps: { table: reps, sql: count(*) }
dimensions:
  月份: { table: budget, sql: m }
  校区: { table: budget, sql: site }
  home: { table: customers, sql: country }
  harness: { table: reps, sql: country }
  rep_grade: { table: reps, sql: grade }
  billed: { table: invoices, sql: country }`,
  );
}, 60_000);
afterAll(() => database?.drop());

const ask = (question: string) =>
  matchDirect(question, { model: books.reader.model, values, calendar: testCalendar('2026-11-18') });
const october = { start: '2026-10-01', end: '2026-11-01', unit: 'month' };

it.each([
  ['销售额 by 月份', { metrics: ['销售额'], by: ['月份'] }],
  ['3月的销售额', { metrics: ['销售额'], filters: [{ field: '月份', op: 'in', values: ['3月'] }] }],
  ['海淀的销售额', { metrics: ['销售额'], filters: [{ field: '校区', op: 'in', values: ['海淀校区'] }] }],
  ['各月份新增客户数', { metrics: ['customers'], grain: 'month' }],
  ['上个月新增了多少客户？', { metrics: ['customers'], period: october }],
  ['reps by grade', { metrics: ['reps'], by: ['rep_grade'] }],
  ['customers by grade', undefined],
  ['上个月的销售额', undefined],
])('reads %s', async (question, query) => {
  expect((await ask(question)).query).toEqual(query);
});

it('offers the dimensions that the metric can be filtered by', async () => {
  const { options } = await ask('how many customers in Canada');
  expect(options.map(({ label }) => label)).toEqual(['home: Canada', 'harness: Canada']);
});
