import { randomUUID } from 'node:crypto';
import { beforeAll, describe, expect, it } from 'vitest';
import { modelFrom } from '../semantic/modelled.js';
import { chatPlatforms, startChatHarness } from '../support/chat-harness.js';
import { type RequestHarness, startRequestHarness } from '../support/request-harness.js';
import { sampleProjectGrants, sampleProjectModel } from '../support/sample-project.js';

// Customer 1 orders on 10 April, 20 May and 31 May, and customer 2 on 20 April and 10 May.
const moreSql = `
  CREATE TABLE events (user_id INTEGER, name VARCHAR(10), channel VARCHAR(10), at DATETIME);
  INSERT INTO events VALUES
    (1, 'view', 'Search', '2025-05-18 09:00:00'), (1, 'cart', 'Search', '2025-05-19 09:00:00'),
    (2, 'view', 'Podcast', '2025-05-01 09:00:00'), (2, 'cart', 'Podcast', '2025-05-02 09:00:00'), (2, 'view', 'Podcast', '2025-05-08 09:00:00'),
    (3, 'cart', 'Podcast', '2025-05-03 08:00:00'), (3, 'view', 'Podcast', '2025-05-03 09:00:00'),
    (4, 'view', 'Search', '2025-05-05 09:00:00'), (5, 'view', 'Search', '2025-05-06 09:00:00'),
    (6, 'view', 'Search', '2025-04-05 09:00:00'), (6, 'view', 'Search', '2025-06-14 09:00:00');`;
const semantic = {
  ...sampleProjectModel,
  tables: { ...sampleProjectModel.tables, events: { time: 'at' } },
  dimensions: {
    ...sampleProjectModel.dimensions,
    channel: { names: ['channel', '渠道'], table: 'events', sql: 'channel' },
  },
  funnels: {
    purchase: {
      names: ['purchase funnel', '购买漏斗'],
      who: 'user_id',
      within: '7d',
      steps: [
        { names: ['viewed', '浏览'], table: 'events', filter: "name = 'view'" },
        { names: ['added to cart', '加购'], table: 'events', filter: "name = 'cart'" },
        { names: ['paid', '支付'], table: 'orders', who: 'customer_id' },
      ],
    },
  },
  retention: {
    visitors: {
      names: ['retention', '留存'],
      who: 'user_id',
      start: { table: 'events', filter: "name = 'view'" },
      back: { table: 'events' },
    },
  },
};
const access = sampleProjectGrants.map((grant) => (grant.rows ? { ...grant, allRows: ['products', 'events'] } : grant));
const options = { moreSql, semantic, agent: { access } };
const column = (rows: unknown[][], index: number) =>
  rows.map((row) => (row[index] === null ? null : Number(row[index])));

let project: RequestHarness;
beforeAll(async () => {
  project = await startRequestHarness(options);
  return project.close;
});
const ask = (text: string, thread = randomUUID(), as = 'finance@example.com') => project.ask(text, { thread, as });

it.each([
  ['purchase funnel last month', 1, [5, 2, 1]],
  ['上个月的购买漏斗', 1, [5, 2, 1]],
  ['5月从浏览到支付每一步的人数', 1, [5, 2, 1]],
  ['purchase funnel for Search in May', 1, [3, 1, 1]],
  ['conversion from add to cart to paid in May', 0, [0.5]],
  ['上月浏览到加购的转化率', 0, [0.4]],
  ['上月哪个渠道浏览到加购的转化率最高', 1, [0.5]],
  ['5月次日留存', 0, [0.4]],
  ['上月7日留存', 0, [0.2]],
  ['day 1 and day 7 retention in May', 1, [0.2]],
  ['7-day retention last month', 0, [0.2]],
  ['monthly retention', 2, [0]],
])('answers "%s" with no model', async (question, index, values) => {
  const { route, rows } = await ask(question);
  expect([route, column(rows, index)]).toEqual(['direct', values]);
});

it('follows up by group, period and step', async () => {
  const thread = randomUUID();
  await ask('purchase funnel in April', thread);
  expect(column((await ask('by channel', thread)).rows, 2)).toEqual([1]);
  expect(column((await ask('last month', thread)).rows, 2)).toEqual([3, 2]);
  expect(column((await ask('加购到支付的转化率呢', thread)).rows, 1).sort()).toEqual([0, 1]);
});

it.each([
  'conversion from paid to viewed',
  'purchase funnel by product',
  'purchase funnel and revenue',
  '5月7日留存',
  'purchase funnel of big spenders',
])('leaves "%s" to the model', async (question) => {
  project.model.replies({ kind: 'funnel', funnel: 'purchase', from: 'added to cart', rate: true });
  expect((await ask(question)).route).toBe('metric');
  expect(project.model.calls.at(-1).prompt).toContain('购买漏斗');
});

it('counts only the rows that the asker may see, and hides a funnel whose tables they may not', async () => {
  project.model.replies({ kind: 'chat', text: 'Hello.' });
  await ask('tell me something', randomUUID(), 'intern@example.com');
  expect(project.model.calls.at(-1).prompt).not.toContain('购买漏斗');
  expect((await ask('purchase funnel', randomUUID(), 'intern@example.com')).status).toBe('refused');
  // The one order that completes the funnel is in the South.
  const paidIn = async (as: string) => column((await ask('purchase funnel in May', randomUUID(), as)).rows, 1).at(-1);
  expect([await paidIn('east@example.com'), await paidIn('south@example.com')]).toEqual([0, 1]);
});

it('declines where only large groups may be read', async ({ onTestFinished }) => {
  const summaries = await startRequestHarness({ ...options, model: false, agent: { minGroupSize: 2 } });
  onTestFinished(summaries.close);
  expect((await summaries.ask('purchase funnel')).error?.message).toContain('single people');
});

it('names the line of a step that cannot be used', async () => {
  const { driver } = project.database;
  const schema = await driver.introspect();
  const yaml =
    'funnels:\n  f:\n    steps:\n      - { names: a, table: events, time: at }\n      - { names: b, table: orders, who: customer_id }';
  expect(() => modelFrom(yaml, schema, driver.dialect)).toThrow(/4.*Set "who"[\s\S]*5.*needs a time column/);
});

describe.each(chatPlatforms)('on %s', (platform) => {
  it('shows the chart, exports, and takes a schedule', async ({ onTestFinished }) => {
    const harness = await startChatHarness(platform, { ...options, model: false });
    onTestFinished(harness.close);
    const { finance: user, fake } = harness;
    const chat = fake.addChat({ members: [user] });
    const card = await harness.ask({ user, chat, text: 'purchase funnel in May 2025' });
    expect(card.text).toMatch(/Overall conversion[\s\S]*20\.0%[\s\S]*Biggest drop[\s\S]*viewed → added to cart/);
    const [file] = (await harness.press({ user, message: card, label: 'CSV' })).files;
    expect(file.bytes.toString()).toMatch(/added to cart,2,0\.4/);
    const cohorts = await harness.ask({ user, chat, text: 'weekly retention' });
    expect([card.images.length, cohorts.images.length]).toEqual([1, 1]);
    const scheduled = await harness.ask({
      user,
      chat,
      text: 'send me the purchase funnel for last week every Monday at 9',
    });
    expect(scheduled.text).toMatch(/Purchase funnel · last week · Every Monday at 9:00/);
  });
});
