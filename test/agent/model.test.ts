import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { Served, startFakeModel } from '../fakes/model.js';
import { type RequestHarness, startRequestHarness } from '../support/request-harness.js';
import { sampleProjectModel, sqlModelReply } from '../support/sample-project.js';

const count = sqlModelReply('SELECT COUNT(*) FROM customers');
const json = JSON.stringify(count);
const question = 'How big is the client list?';
let project: RequestHarness;
beforeAll(async () => {
  project = await startRequestHarness();
  return project.close;
});
beforeEach(() => {
  project.model.reset();
  project.clock.aheadMs += 60_000;
});

describe('replies as real servers send them', () => {
  it.each([
    ['fenced', `Sure!\n\`\`\`json\n${json}\n\`\`\`\nHope that helps {really}.`],
    ['after thinking', `<think>Maybe {"kind":"chat","text":"no"}</think>\n${json}`],
    ['after thinking that the template opened', `hmm {"kind":"chat"}</think>${json}`],
    ['with reasoning beside it', new Served({ content: json, reasoning: '{"kind":"chat","text":"no"}' })],
    ['loosely written', `{kind: 'sql', sql: 'SELECT COUNT(*) FROM customers', title: null, chart: "donut",}`],
  ])('%s', async (_how, reply) => {
    project.model.replies(reply);
    expect(await project.ask(question)).toMatchObject({
      status: 'answered',
      route: 'sql',
      rows: [['2']],
      usage: { modelCalls: 1 },
    });
  });

  it.each([
    [
      'at the token limit',
      new Served({ content: '{"kind":"sql","sql":"SELECT COUNT(*) FROM orders"}', finish: 'length' }),
    ],
    ['with no word of it', '{"kind":"sql","sql":"SELECT COUNT(*) FROM orders'],
    ['before any text', new Served({ content: null, reasoning: 'Let me think' })],
  ])('never runs a reply that was cut off %s', async (_how, reply) => {
    project.model.replies(reply, count);
    expect(await project.ask(question)).toMatchObject({ rows: [['2']], usage: { modelCalls: 2 } });
  });

  it('waits out a 429', async () => {
    project.model.replies(new Served({ status: 429, headers: { 'retry-after-ms': '10' } }), count);
    expect(await project.ask(question)).toMatchObject({ rows: [['2']], usage: { modelCalls: 1 } });
  });

  it('learns what the server refuses, once', async () => {
    const refuse = (error: string) => new Served({ status: 400, error });
    project.model.replies(
      refuse('This response_format type is unavailable now'),
      refuse("Use 'max_completion_tokens' instead"),
      refuse("'temperature' does not support 0"),
      count,
      count,
    );
    await project.ask(question);
    expect((await project.ask(question)).rows).toEqual([['2']]);
    const { messages: _, ...body } = project.model.calls[4].body;
    expect(body).toMatchObject({ max_completion_tokens: 16_384, response_format: { type: 'json_object' } });
    expect([body.max_tokens, body.temperature]).toEqual([undefined, undefined]);
  });

  it('says that the key was refused without showing it, and goes on answering directly', async () => {
    project.model.replies(new Served({ status: 401, error: 'Incorrect API key provided: sk-fake-key' }));
    const failed = await project.ask(question);
    expect(failed).toMatchObject({
      status: 'failed',
      error: { code: 'model_rejected', message: expect.stringContaining('API key') },
    });
    expect(JSON.stringify(failed) + project.logs).not.toContain('sk-fake-key');
    expect(await project.ask(failed.suggestions[0])).toMatchObject({ status: 'answered', route: 'direct' });
  });

  it('gives up on a hanging model, and then goes straight to the fallback', async ({ onTestFinished }) => {
    const hanging = await startFakeModel();
    const own = await startRequestHarness({
      config: { models: { default: { ...hanging.config, timeout: '100ms' }, fallback: project.model.config } },
    });
    onTestFinished(() => own.close().then(hanging.close));
    hanging.otherwise(() => new Served({ hang: true }));
    project.model.replies(...Array(5).fill(count));
    for (let asked = 0; asked < 5; asked++) expect((await own.ask(question)).rows).toEqual([['2']]);
    expect(hanging.calls.length).toBeLessThanOrEqual(3);
  });
});

describe('repairs', () => {
  it('end in no answer if the last query is still found not to fit the question', async () => {
    const halves = (by: number) => sqlModelReply(`SELECT id / ${by} FROM orders`);
    project.model.replies(...[2, 3, 4].flatMap((by) => [halves(by), { fits: false }]));
    expect(await project.ask(question)).toMatchObject({ status: 'failed', rows: [], usage: { modelCalls: 6 } });
  });

  it('end in no answer if the model keeps to a join of unrelated keys', async () => {
    const stray = sqlModelReply('SELECT COUNT(*) FROM orders o JOIN order_lines l ON l.id = o.id');
    project.model.replies(stray, stray, stray);
    expect(await project.ask(question)).toMatchObject({ status: 'failed', rows: [], error: { code: 'sql_invalid' } });
  });

  it('come from the exact error, with the failed attempt still in view', async () => {
    project.model.replies(sqlModelReply('SELECT COUNT(nme) FROM customers'), count);
    expect(await project.ask(question)).toMatchObject({ rows: [['2']], usage: { modelCalls: 2 } });
    expect(project.model.calls[1].body.messages.slice(-2)).toMatchObject([
      { content: expect.stringContaining('COUNT(nme)') },
      { content: expect.stringContaining('nme') },
    ]);
  });

  it('are told which table has a column that the query looked for elsewhere', async () => {
    project.model.replies(sqlModelReply('SELECT c.quantity FROM customers c'), count);
    await project.ask(question);
    expect(project.model.calls[1].body.messages.at(-1)?.content).toContain('The column quantity is in order_lines.');
  });

  it('are told what a dimension is in SQL, if it was taken for a column', async () => {
    project.model.replies(sqlModelReply('SELECT customer FROM orders'), count);
    await project.ask(question);
    expect(project.model.calls[1].prompt).toContain('in SQL it is name of the table customers.');
  });

  it('end in SQL when the metrics have twice failed to say it', async ({ onTestFinished }) => {
    // The shared model has by now been found to refuse schemas.
    const project = await startRequestHarness();
    onTestFinished(project.close);
    project.model.replies(
      { kind: 'metric', metrics: ['clients'] },
      { kind: 'metric', metrics: ['customers.id'] },
      count,
    );
    expect((await project.ask(question)).rows).toEqual([['2']]);
    const offered = project.model.calls.map(({ body }) => JSON.stringify(body.response_format).includes('"metric"'));
    expect(offered).toEqual([true, true, false]);
  });

  it('never try the same SQL twice, and end after two with the query’s own error', async () => {
    project.model.replies(
      ...['SELECT nme FROM customers', 'SELECT  nme\nFROM customers;', 'SELECT nme FROM customers'].map((each) =>
        sqlModelReply(each),
      ),
    );
    const { error, usage, traceId } = await project.ask(question);
    expect([error?.message, usage.modelCalls]).toEqual([expect.stringContaining('nme'), 3]);
    const [{ steps }] = await project.runtime.store.audit.search({ traceId, limit: 1 });
    expect(steps?.filter(({ step }) => step === 'check')).toHaveLength(1);
  });

  it.each([
    [
      'a sum inflated by a join',
      'SELECT SUM(o.amount) FROM orders o JOIN order_lines l ON l.order_id = o.id',
      'What came in all told?',
      /repeat/i,
    ],
    ['a missing period', 'SELECT SUM(amount) FROM orders', 'What came in all told last month?', /2025-05-01/],
    [
      'a value with a wrong accent',
      "SELECT COUNT(*) FROM customers WHERE name = 'Acmé'",
      'Is acme on the list?',
      /Acme/,
    ],
    [
      'integer division',
      'SELECT SUM(quantity) / COUNT(*) FROM order_lines',
      'How large is a typical line?',
      /integer|whole/i,
    ],
  ])('send back %s, which stays as a note if the model insists', async (_fault, statement, text, told) => {
    project.model.replies(sqlModelReply(statement), sqlModelReply(statement));
    const { status, notes } = await project.ask(text);
    expect(project.model.calls[1].body.messages.at(-1)?.content).toMatch(told);
    expect([status, notes.length > 0, project.model.calls.length]).toEqual(['answered', true, 2]);
  });

  it('leave a doubt to a second call that compares the SQL with the question', async () => {
    const nearly = sqlModelReply("SELECT COUNT(*) FROM orders WHERE note = 'gifts'");
    project.model.replies(
      { ...nearly, assumption: 'A present is a gift.' },
      { fits: false, problem: 'It is singular.' },
      sqlModelReply("SELECT COUNT(*) FROM orders WHERE note = 'gift'"),
    );
    expect(await project.ask('How many were presents?')).toMatchObject({
      rows: [['1']],
      notes: [],
      usage: { modelCalls: 3 },
    });
    expect(project.model.calls[1].prompt).toMatch(
      /orders ?\(.*note[\s\S]*presents[\s\S]*'gifts'[\s\S]*is a gift[\s\S]*Doubt/,
    );
    expect(project.model.calls[1].prompt).not.toContain('order_lines');
  });
});

describe('the one call', () => {
  it('is handed resolved dates, and a metric query takes its period from code', async () => {
    project.model.replies({
      kind: 'metric',
      metrics: ['revenue'],
      period: { start: '2025-05-01', end: '2025-05-31' },
      filters: [{ field: 'region', op: 'in', values: ['East'] }],
    });
    expect(await project.ask('How did the eastern lot do last month?')).toMatchObject({
      route: 'metric',
      rows: [['500.5']],
      period: { start: '2025-05-01', end: '2025-06-01' },
    });
    expect(project.model.calls[0].prompt).toContain(`"last month": :start is '2025-05-01' and :end is '2025-06-01'`);
  });

  it('has the same prefix for every question, with no clock in it', async () => {
    project.model.replies(count, count);
    await project.ask(question);
    await project.ask('客户名单有多长？', { now: Date.parse('2031-01-01') });
    const [first, second] = project.model.calls.map(({ body }) => body.messages[0]);
    expect(first).toEqual(second);
  });

  it('says what is missing, and sends no figure that a model made up', async () => {
    project.model.replies(
      { kind: 'cannot', missing: 'There is no weather data.' },
      { kind: 'chat', text: 'Doing well! Sales are up 38%.' },
    );
    expect(await project.ask('Did it rain?')).toMatchObject({
      status: 'refused',
      text: expect.stringContaining('no weather data'),
    });
    expect(await project.ask('How are you?')).toMatchObject({ status: 'chat', text: 'Doing well!' });
  });

  it('sees the last eight turns, and the older ones in short', async () => {
    for (const year of [2015, 2016, 2017, 2018, 2019, 2020, 2021, 2022, 2023, 2025])
      await project.ask(`revenue in ${year}`, { thread: 'long' });
    project.model.replies(count);
    await project.ask(question, { thread: 'long' });
    const { prompt } = project.model.calls[0];
    expect(prompt).toContain('Asked earlier: ["revenue in 2015","revenue in 2016"]');
    expect(prompt.match(/Earlier question/g)).toHaveLength(8);
    expect(prompt).toMatch(/"start":"2025-01-01"[\s\S]*6601\.15/);
  });

  it('totals written sums, but never cut-off rows', async ({ onTestFinished }) => {
    const byNote = sqlModelReply('SELECT note, SUM(amount) AS amount FROM orders GROUP BY note');
    project.model.replies(byNote);
    expect((await project.ask('Split it by remark')).text).toContain('6,601.15');
    const capped = await startRequestHarness({ datasource: { maxRows: 2 } });
    onTestFinished(capped.close);
    capped.model.replies(byNote);
    expect(await capped.ask('Split it by remark')).toMatchObject({
      truncated: true,
      text: expect.not.stringMatching(/total/i),
      notes: [expect.stringContaining('Cut off at 2 rows')],
    });
  });

  it('may ask for a table that it was not shown', async ({ onTestFinished }) => {
    const filler = Array.from(
      { length: 200 },
      (_, n) => `CREATE TABLE client_list_${n} (id INTEGER, big_${n} TEXT, size_${n} TEXT);`,
    ).join('');
    const large = await startRequestHarness({ moreSql: filler });
    onTestFinished(large.close);
    large.model.replies(
      { kind: 'look', at: [{ kind: 'tables', about: 'bonuses' }] },
      { kind: 'tables', about: 'more' },
      sqlModelReply('SELECT COUNT(*) FROM bonuses'),
    );
    expect((await large.ask(question)).rows).toEqual([['1']]);
    expect(large.model.calls.map(({ prompt }) => prompt.includes('bonuses ('))).toEqual([false, true, true]);
  });
});

describe('settings', () => {
  it('keep every cell from the model, and stop at the day’s tokens', async ({ onTestFinished }) => {
    const own = await startRequestHarness({ agent: { valuesToModel: false, dailyTokens: 100 } });
    onTestFinished(own.close);
    await own.ask('revenue by customer', { thread: 't' });
    own.model.replies(count, count);
    await own.ask('Is acme big in the east?', { thread: 't' });
    expect(own.model.calls[0].prompt).not.toMatch(/Acme|华东|gift|Kettle|5400/);
    expect((await own.ask(question)).error?.code).toBe('token_budget');
    expect((await own.ask('orders')).rows).toEqual([['5']]);
    own.clock.aheadMs += 25 * 3_600_000;
    expect((await own.ask(question)).status).toBe('answered');
  });

  it('load without a restart, and a broken edit leaves the last good version serving', async ({ onTestFinished }) => {
    const own = await startRequestHarness({ agent: { prompts: 'prompts' } });
    onTestFinished(own.close);
    own.model.otherwise(() => count);
    mkdirSync(join(own.folder, 'prompts'));
    for (const text of ['One: {{ question }}', 'Two: {{ question }}', 'Three: {% if %}']) {
      own.write('prompts/answer.md', text);
      await own.ask(question);
    }
    expect(own.model.calls.map(({ prompt }) => prompt)).toEqual([
      `One: ${question}`,
      `Two: ${question}`,
      `Two: ${question}`,
    ]);

    const withMetric = (expression: string) => ({
      ...sampleProjectModel,
      metrics: { biggest: { table: 'orders', sql: expression } },
    });
    own.write('model.yaml', withMetric('max(amount)'));
    await expect.poll(async () => (await own.ask('biggest')).rows).toEqual([['5000.55']]);
    own.write('model.yaml', withMetric('max(amout)'));
    await expect.poll(() => own.logs.join()).toMatch(/model\.yaml[\s\S]*amout/);
    expect((await own.ask('biggest')).rows).toEqual([['5000.55']]);
  });
});
