import { afterAll, beforeAll, expect, it } from 'vitest';
import { addDays } from '../../src/text/periods/days.js';
import { startRequestHarness } from '../support/request-harness.js';
import { sqlModelReply } from '../support/sample-project.js';

const now = Date.parse('2026-12-16T11:00+08:00');
const metric = (name, table) => ({ names: [name], table, sql: 'sum(amount)' });
const months = (count) =>
  Array.from({ length: count }, (_, index) => new Date(Date.UTC(2025, index)).toISOString().slice(0, 7));
/** Sales of 10 a day through 15 December, quotas of 600 and 930, and a rent of 100 through November. */
const moreSql = `
  CREATE TABLE sales (sold_on DATE, amount INTEGER);
  INSERT INTO sales VALUES ${Array.from({ length: 76 }, (_, index) => `('${addDays('2026-10-01', index)}', 10)`)};
  CREATE TABLE quotas (month DATE, amount INTEGER);
  INSERT INTO quotas VALUES ('2026-10-01', 310), ('2026-11-01', 600), ('2026-12-01', 930), ('2027-01-01', 999);
  CREATE TABLE clicks (ms INTEGER, tag TEXT);
  INSERT INTO clicks VALUES (1793491200000, 'soon');
  CREATE TABLE rents (month TEXT, amount INTEGER);
  INSERT INTO rents VALUES ${months(23).map((month) => `('${month}', 100)`)};`;
const semantic = {
  tables: { sales: { time: 'sold_on' }, quotas: { time: 'month' }, rents: { time: 'month', storage: 'text' } },
  metrics: {
    gmv: metric('GMV', 'sales'),
    quota: metric('quota', 'quotas'),
    rent: metric('rent', 'rents'),
    attainment: { formula: 'gmv / quota', format: 'percent' },
  },
};

let harness: Awaited<ReturnType<typeof startRequestHarness>>;
beforeAll(async () => {
  harness = await startRequestHarness({ model: true, semantic, moreSql });
  harness.clock.aheadMs = now - Date.now();
});
afterAll(() => harness.close());

const prorated = '“quota” is kept by month, so part of a month is prorated by days';
const inFull = '“quota” counts each month in full, including days still to come';
const through = (day) => `Only complete days are counted, through ${day}, 2026`;
const throughNovember = 'The latest data is from Nov 30, 2026';

it.each([
  ['rent in November', [100], []],
  ['quota this month vs last month', [930, 600], []],
  ['attainment this month', [150 / 930], [inFull]],
  ['attainment this month vs last month', [150 / 930, 150 / 600], [through('Dec 15'), inFull]],
  ['attainment this week', [20 / 60], [through('Dec 15'), prorated]],
  ['attainment this week vs last week', [20 / 60, 20 / 60], [through('Dec 15'), prorated]],
  ['attainment month to date', [150 / 450], [through('Dec 15'), prorated]],
  ['attainment since November', [450 / 1530], [inFull]],
  ['attainment last 30 days', [300 / 750], [prorated]],
  ['rent this year vs last year', [1100, 1100], [through('Nov 30'), throughNovember]],
])('answers "%s"', async (question, values, notes) => {
  const answer = await harness.ask(question, { now });
  expect(answer.rows[0].slice(0, values.length).map(Number)).toEqual(values.map((value) => expect.closeTo(value, 6)));
  expect(answer.notes).toEqual(expect.arrayContaining(notes));
  expect(answer.notes.join()).not.toMatch(/(Nov|Dec) 1,/);
});

it('tells the model how months are stored', async () => {
  harness.model.replies(sqlModelReply('SELECT max(amount) FROM rents'));
  await harness.ask('What is the dearest of the rents?', { now });
  expect(JSON.stringify(harness.model.calls.at(-1))).toContain(
    "months written as '2024-01'; each row stands for its whole month",
  );
});

it('has milliseconds that were read as seconds repaired', async () => {
  const byDay = (day) => sqlModelReply(`SELECT ${day} AS day, count(*) AS n FROM clicks GROUP BY 1`);
  harness.model.replies(byDay("date(ms, 'unixepoch')"), byDay("date(ms / 1000, 'unixepoch')"));
  expect(await harness.ask('When did the clicks come?', { now })).toMatchObject({
    rows: [['2026-11-01', '1']],
    notes: [],
  });
  expect(JSON.stringify(harness.model.calls.at(-1))).toContain('clicks.ms holds Unix time in milliseconds');

  harness.model.replies(byDay('date(tag)'));
  expect((await harness.ask('When were the clicks tagged?', { now })).notes.join()).toContain(
    'day is empty in every row',
  );
});
