import { randomUUID } from 'node:crypto';
import { beforeAll, expect, it } from 'vitest';
import { chatPlatforms, startChatHarness } from '../support/chat-harness.js';
import { type RequestHarness, startRequestHarness } from '../support/request-harness.js';
import { sampleProjectGrants, sampleProjectModel } from '../support/sample-project.js';

const moreSql = `
  CREATE TABLE goals (amount INTEGER, month DATE, customer_id INTEGER REFERENCES customers (id));
  INSERT INTO goals VALUES (5000, '2025-05-01', 1), (1000, '2025-05-01', 2);`;
const { tables, metrics } = sampleProjectModel;
const semantic = {
  ...sampleProjectModel,
  tables: { ...tables, goals: { time: 'month', covers: 'month' } },
  metrics: {
    ...metrics,
    revenue: { ...metrics.revenue, target: 'goal' },
    goal: { table: 'goals', sql: 'sum(amount)' },
    median_order: { table: 'orders', sql: 'median(amount)' },
    repeat_buyers: { table: 'orders', per: 'customer_id', sql: 'count(*)', having: '>= 2' },
    booked: { names: ['balance', '余额'], table: 'orders', sql: 'sum(amount)', between: ['ordered_on'] },
  },
  periods: { spring_sale: { names: ['spring sale'], from: '04-10', to: '04-20' } },
};
const access = [...sampleProjectGrants, { who: ['viewer@example.com'], tables: '*', modelSql: false }];

let project: RequestHarness;
beforeAll(async () => {
  project = await startRequestHarness({ moreSql, semantic, agent: { access } });
  return project.close;
});
const ask = (text: string, thread = randomUUID(), as = 'finance@example.com') => project.ask(text, { thread, as });
const lastColumn = ({ rows }) => rows.map((row) => Number(row.at(-1)));

it('follows up on a written metric with no model, and tells the model of the company’s periods', async () => {
  const thread = randomUUID();
  project.model.replies({ kind: 'metric', metrics: ['revenue per customer'], period: 'asked' });
  const first = await ask('How much did a typical client bring in May?', thread);
  expect([first.route, first.rows]).toEqual(['metric', [['2750.525']]]);
  expect(first.text).toContain('Revenue per customer');
  expect(project.model.calls.at(-1).prompt).toContain('{"name":"spring sale","start":"2025-04-10","end":"2025-04-21"}');
  const split = await ask('by region', thread);
  expect([split.route, lastColumn(split)]).toEqual(['direct', [5000.55, 250.25]]);
});

it('reads columns under the asker’s grants', async () => {
  const largest = { kind: 'metric', metrics: ['max(orders.amount)'] };
  const answerOf = (reply: object, as: string) => {
    project.model.reset();
    project.model.replies(reply, reply, reply);
    return ask('Our record sale?', randomUUID(), as);
  };
  expect(lastColumn(await answerOf(largest, 'east@example.com'))).toEqual([300.3]);
  expect((await answerOf(largest, 'viewer@example.com')).status).toBe('refused');
  const hidden = await answerOf({ kind: 'metric', metrics: ['max(products.cost)'] }, 'east@example.com');
  expect(JSON.stringify(hidden)).not.toContain('7777');
  expect(hidden.status).not.toBe('answered');
});

it('headlines a weekly series by the change of its period', async () => {
  const thread = randomUUID();
  await ask('revenue in May vs April', thread);
  expect((await ask('by week', thread)).text).toMatch(/5,501\.05.*\+400\.0%/);
});

it('answers "why?" about a target with where the gap is', async () => {
  const thread = randomUUID();
  await ask('revenue vs target in May', thread);
  const { route, rows } = await ask('why?', thread);
  expect([route, rows.map(([name]) => name)]).toEqual(['direct', ['Bolt', 'Acme']]);
});

it('follows up, exports and schedules each kind of metric', async ({ onTestFinished }) => {
  const harness = await startChatHarness(chatPlatforms[0], { moreSql, semantic, model: false });
  onTestFinished(harness.close);
  const { finance: user, fake } = harness;
  for (const [subject, value] of [
    ['median order', '300.3'],
    ['repeat buyers', '1'],
    ['balance', '6601.15'],
    ['average daily balance', '3187.56'],
    ['average daily revenue', '177.45'],
  ]) {
    const chat = fake.addChat({ members: [user] });
    const first = await harness.ask({ user, chat, text: `${subject} in April 2025` });
    const card = await harness.ask({ user, chat, text: 'what about May 2025', replyTo: first });
    const [file] = (await harness.press({ user, message: card, label: 'CSV' })).files;
    expect(file.bytes.toString()).toContain(`\n${value}`);
    const text = `send me ${subject} for last month every Monday at 9`;
    expect((await harness.ask({ user, chat, text })).text).toMatch(/last month · Every Monday at 9:00/);
  }
});
