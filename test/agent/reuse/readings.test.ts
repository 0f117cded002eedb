import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { renderJson } from '../../../cards/render/json.js';
import { runEvalDialogue } from '../../../src/app/eval/run-dialogue.js';
import { personPreferences } from '../../../src/conversation/feedback/preferences.js';
import { verifiedExampleRecords } from '../../../src/conversation/feedback/verified-examples.js';
import { type RequestHarness, startRequestHarness } from '../../support/request-harness.js';
import { sampleProjectGrants, sampleProjectModel, sqlModelReply } from '../../support/sample-project.js';

const [may, june] = ['2025-05-15T04:00Z', '2025-06-15T04:00Z'].map(Date.parse);
const dayMs = 86_400_000;
const reused = 'Understood the same way as when it was asked before';
const takings = { kind: 'metric', metrics: ['revenue'], period: 'asked' };
const allTakings = { kind: 'metric', metrics: ['revenue'] };

const order = { names: ['ordered'], table: 'orders' };
const gift = { names: ['gave'], table: 'orders', filter: "note = 'gift'" };
const semantic = {
  ...sampleProjectModel,
  funnels: { gifts: { who: 'customer_id', steps: [order, gift] } },
  retention: { buyers: { who: 'customer_id', start: { table: 'orders' }, back: { table: 'orders' } } },
};

let project: RequestHarness;
beforeAll(async () => {
  project = await startRequestHarness({ semantic, agent: { reuseReadings: true, access: sampleProjectGrants } });
});
afterAll(() => project.close());
beforeEach(() => project.model.reset());

const ask = (text: string, who = 'finance', more = {}) => project.ask(text, { as: `${who}@example.com`, ...more });

/** Has the model read `text` once, and tells for each later asking whether it was reused. */
async function isReused(text: string, reply: object, ...later: [who: string, more?: object][]) {
  project.model.otherwise(() => reply);
  expect(await ask(text)).toMatchObject({ status: 'answered', usage: { modelCalls: 1 } });
  const answers = [];
  for (const [who, more] of later) answers.push(await ask(text, who, more));
  return answers.map(({ usage, notes }) => usage.modelCalls === 0 && notes.includes(reused));
}

it('reuses a reading for the same view, with its period still relative', async () => {
  project.model.replies({ ...takings, assumption: 'Takings are revenue.' });
  const first = await ask('What were the takings last month?', 'finance', { now: may });
  expect(first).toMatchObject({ rows: [['1100.1']], notes: ['Assumed: Takings are revenue.'] });
  expect(await ask('what were the takings last month', 'boss')).toMatchObject({
    rows: [['5501.05']],
    notes: expect.arrayContaining(['Assumed: Takings are revenue.', reused]),
    usage: { modelCalls: 0 },
  });
  project.model.replies(takings);
  expect(await ask('What were the takings last month?', 'east')).toMatchObject({
    rows: [['500.5']],
    usage: { modelCalls: 1 },
  });
});

it.each([
  ['Which tickets came in last month?', { kind: 'list', table: 'orders', period: 'asked' }],
  ['Give me the gist of last month', { kind: 'overview', metrics: ['revenue', 'orders'], period: 'asked' }],
  ['Did they stick with it last month?', { kind: 'funnel', funnel: 'gifts', period: 'asked' }],
  [
    'Did they show up again last month?',
    { kind: 'retention', retention: 'buyers', unit: 'day', after: [1], period: 'asked' },
  ],
  ['Takings and tickets last month', { kind: 'parts', parts: [takings, { ...takings, metrics: ['orders'] }] }],
])('reuses other compiled kinds in another month: %s', async (text, reply) => {
  expect(await isReused(text, reply, ['boss', { now: may }])).toEqual([true]);
  expect(JSON.stringify(await ask(text, 'boss', { now: may }))).toContain('2025-04-01');
});

it('does not reuse free SQL', async () => {
  expect(await isReused('The biggest ticket?', sqlModelReply('SELECT max(amount) FROM orders'), ['finance'])).toEqual([
    false,
  ]);
});

it.each([
  ['Takings lately', { ...allTakings, period: { start: '2025-05-01', end: '2025-06-15' } }],
  [
    'Stale tickets',
    { kind: 'list', table: 'orders', filters: [{ field: 'ordered_on', op: '<', values: ['2025-05-16'] }] },
  ],
  ['Takings in the last month we closed', { ...takings, assumption: 'That is May.' }],
])('keeps a reading with a date that cannot move for that day only: %s', async (text, reply) => {
  expect(await isReused(text, reply, ['boss'], ['boss', { now: june + dayMs }])).toEqual([true, false]);
});

it('keeps a reading that may mean the asker for them alone', async () => {
  const mine = { ...allTakings, filters: [{ field: 'customer', op: 'in', values: ['Acme'] }] };
  expect(await isReused('Takings on my patch', mine, ['finance'], ['boss'])).toEqual([true, false]);
});

it('neither keeps a follow-up nor reuses a reading as one', async () => {
  project.model.otherwise(() => allTakings);
  await ask('orders in East', 'finance', { thread: 'a' });
  await ask('and the takings?', 'finance', { thread: 'a' });
  expect((await ask('and the takings?', 'finance', { thread: 'b' })).usage.modelCalls).toBe(1);
  await ask('orders in East', 'finance', { thread: 'c' });
  expect((await ask('and the takings?', 'finance', { thread: 'c' })).usage.modelCalls).toBe(1);
  expect((await ask('and the takings?', 'finance', { thread: 'b' })).usage.modelCalls).toBe(0);
});

it('does not share a reading between people whose preferences differ', async () => {
  await personPreferences(project.runtime.store, 'sales', 'deputy@example.com').replace([
    { text: 'I only run the East' },
  ]);
  expect(await isReused('The whole haul', allTakings, ['deputy'], ['deputy'], ['boss'])).toEqual([false, true, true]);
  await ask('The entire haul', 'deputy');
  expect((await ask('The entire haul', 'boss')).usage.modelCalls).toBe(1);
});

it('leaves eval to measure first tries', async () => {
  const question = 'All the takings ever';
  expect(await isReused(question, allTakings, ['finance'])).toEqual([true]);
  const [result] = await runEvalDialogue(
    [{ id: 'a', line: 1, key: 'a', question, sql: 'SELECT sum(amount) FROM orders' }],
    {
      runtime: project.runtime,
      toActualAnswer: renderJson,
      buildRequest: () => ({ agent: 'sales', text: question, as: 'finance@example.com', now: june }),
    },
  );
  expect(result).toMatchObject({ verdict: 'right', usage: { modelCalls: 1 } });
});

it('keeps a verified answer relative, and puts it before the matcher', async () => {
  const net = 'SELECT sum(amount - 1) FROM orders WHERE';
  const examples = {
    'revenue last month': `${net} ordered_on >= '2025-04-01' AND ordered_on < '2025-05-01'`,
    '2025年销售额': `${net} strftime('%Y', ordered_on) = '2025'`,
    'orders last month': "SELECT count(*) FROM orders WHERE ordered_on BETWEEN '2025-03-28' AND '2025-04-30'",
    'Which are overdue?': "SELECT id FROM orders WHERE ordered_on < '2025-05-15'",
  };
  for (const [question, sql] of Object.entries(examples))
    await verifiedExampleRecords(project.runtime.store).put(question, {
      agent: 'sales',
      question,
      sql,
      by: '',
      at: may,
      asOf: may,
    });
  await project.runtime.workspace.reloadSettings();

  expect((await ask('revenue last month', 'boss', { now: may })).rows).toEqual([['1098.1']]);
  for (const text of ['revenue last month', "What was last month's revenue?", '上个月销售额'])
    expect((await ask(text)).rows).toEqual([['5498.05']]);
  expect((await ask('revenue last month', 'east')).rows).toEqual([['498.5']]);
  expect((await ask('2025 年的销售额')).rows).toEqual([['6596.15']]);
  expect(project.model.calls).toHaveLength(0);

  project.model.otherwise(() => sqlModelReply("SELECT count(*) FROM orders WHERE ordered_on > date('now', '-1 year')"));
  for (const text of ['orders last month', 'Which are overdue?']) {
    expect((await ask(text)).usage.modelCalls).toBe(1);
    expect(project.model.calls.at(-1).prompt).toContain(`${text} (asked on 2025-05-15) => `);
  }
});
