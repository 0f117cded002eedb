import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import type { RunningService } from '../../../../adapters/cli/service.js';
import { openApiKeys } from '../../../../src/access/api-keys.js';
import { Served } from '../../../fakes/model.js';
import { chatPlatforms, startChatHarness, startServiceInProcess } from '../../../support/chat-harness.js';
import {
  createSampleProject,
  type SampleProject,
  sampleProjectGrants,
  sampleProjectGroups,
  sqlModelReply,
} from '../../../support/sample-project.js';
import { clientOf } from './client.js';

const sales = { datasource: 'firm', semantic: 'model.yaml', access: sampleProjectGrants };
const agents = {
  sales,
  plans: { ...sales, description: 'Asks first', approval: { when: 'always' } },
  board: { ...sales, access: [{ who: 'managers', tables: '*' }] },
};
const clarify = { kind: 'clarify', question: 'Which?', options: ['Gross', 'Net'] };
const numbers = ({ rows }) => rows.map((row) => Number(row.at(-1)));

describe('the API', () => {
  let project: SampleProject;
  let service: RunningService;
  const as = (who: string, only?: string[]) => clientOf(service, who, only);
  const audit = (traceId: string) =>
    service.runtime.store.audit.search({ limit: 1000 }).then((all) => all.find((each) => each.traceId === traceId));
  beforeAll(async () => {
    project = await createSampleProject({ config: { agents } });
    service = await startServiceInProcess(project.file);
  });
  beforeEach(() => project.model.reset());
  afterAll(async () => {
    await service.close();
    await project.remove();
  });

  it('answers as the key’s person, and leaves a record', async () => {
    const question = { text: 'revenue by region last month', now: '2025-06-15', thread: null };
    const answer = await (await as('east')).ask(question);
    expect(answer).toMatchObject({
      http: 200,
      status: 'answered',
      route: 'direct',
      period: { start: '2025-05-01', end: '2025-06-01' },
    });
    expect(numbers(answer)).toEqual([500.5]);
    expect(await audit(answer.traceId)).toMatchObject({ bot: 'api', email: 'east@example.com', rows: 1 });
    expect(numbers(await (await as('finance')).ask(question))).toEqual([5000.55, 500.5]);
  });

  it('takes a metric query, with no model', async () => {
    const east = await as('east');
    const query = { metrics: ['orders'], by: ['region'], period: { start: '2025-05-01' } };
    expect(await east.ask({ query })).toMatchObject({ http: 200, route: 'metric', rows: [['华东', '2']] });
    expect(await east.ask({ query: { metrics: ['revenu'] } })).toMatchObject({
      http: 422,
      error: { code: 'metric_invalid' },
    });
    expect((await (await as('intern')).ask({ query })).error.code).toBe('metric_invalid');
    expect(project.model.calls).toEqual([]);
  });

  it('gives SQL without running it, after a clarification too, and only SQL that may run', async () => {
    const east = await as('east');
    const direct = await east.ask({ text: 'revenue', sqlOnly: true });
    expect(direct).toMatchObject({ http: 200, rows: [], sql: expect.stringMatching(/sum\(/i) });
    project.model.replies(clarify, sqlModelReply('SELECT note FROM orders'));
    const { pending } = await east.ask({ text: 'What do people write?', sqlOnly: true });
    expect(await east.ask({ resume: pending.id, text: 'Net' })).toMatchObject({
      rows: [],
      sql: expect.stringContaining('note'),
    });
    project.model.replies(...Array(3).fill(sqlModelReply('SELECT cost FROM products')));
    expect(await east.ask({ text: 'What do we pay for things?', sqlOnly: true })).toMatchObject({
      status: 'refused',
      sql: null,
    });
  });

  it('answers a question about a meaning with no model and no rows', async () => {
    await (await service.runtime.workspace.agent('sales')).knowledge.addTerm({
      names: ['whale'],
      means: 'A big spender.',
    });
    const answer = await (await as('east')).ask({ text: 'What is a whale?' });
    expect(answer).toMatchObject({
      http: 200,
      text: expect.stringContaining('A big spender.'),
      rows: [],
      usage: { modelCalls: 0 },
    });
    expect(await (await as('intern')).ask({ text: 'What is a whale?', agent: 'board' })).toMatchObject({ http: 403 });
  });

  it('keeps each person’s thread apart, under one id', async () => {
    const [finance, east] = [await as('finance'), await as('east')];
    project.model.replies(
      sqlModelReply("SELECT COUNT(*) AS n FROM orders WHERE note = 'SECRET-south-note'"),
      sqlModelReply('SELECT COUNT(*) AS n FROM orders'),
    );
    await finance.ask({ text: 'How many have the SECRET wording?', thread: 't' });
    await east.ask({ text: 'And how about the others?', thread: 't' });
    expect(project.model.calls[1].prompt).not.toContain('SECRET');
    await finance.ask({ text: 'total revenue', thread: 't' });
    expect(numbers(await finance.ask({ text: 'by region', thread: 't' }))).toEqual([6000.55, 600.6]);
  });

  it('resumes only for the same person, within the key’s agents, and once', async () => {
    const east = await as('east');
    const waiting = await east.ask({ text: 'orders', agent: 'plans' });
    expect(waiting).toMatchObject({ http: 202, status: 'needs_approval', rows: [] });
    const yes = { resume: waiting.pending.id, text: 'yes' };
    for (const other of [await as('finance'), await as('east', ['sales'])])
      expect((await other.ask(yes)).http).toBe(410);
    const answer = await east.ask(yes);
    expect(answer).toMatchObject({ http: 200, rows: [['3']] });
    expect(await audit(answer.traceId)).toMatchObject({ agent: 'plans' });
    expect((await east.ask(yes)).http).toBe(410);
  });

  it('lists only what the person and the key reach', async () => {
    const [intern, narrow] = [await as('intern'), await as('boss', ['board'])];
    expect((await intern.json('agents')).agents).toEqual([
      { name: 'sales' },
      { name: 'plans', description: 'Asks first' },
    ]);
    expect(await intern.json('metrics')).toMatchObject({
      metrics: [{ name: 'list_price', by: ['product'], hasTime: false }],
      dimensions: [{ name: 'product' }],
    });
    expect((await intern.json('metrics?agent=board')).http).toBe(403);
    expect((await intern.ask({ text: 'revenue', agent: 'board' })).http).toBe(403);
    expect((await narrow.json('agents')).agents).toEqual([{ name: 'board' }]);
    expect((await narrow.ask({ text: 'orders' })).rows).toEqual([['5']]);
    for (const body of [{ text: 'orders', agent: 'sales' }, { text: 'bind sales' }])
      expect((await narrow.ask(body)).http).toBe(400);
    expect((await narrow.json('metrics?agent=sale')).error.message).toBe('There is no agent "sale".');
  });

  it('says what is wrong with a request', async () => {
    const east = await as('east');
    const cases = [
      [{ text: 'revenue', as: 'finance@example.com' }, {}, 400, '"as"'],
      [{ text: ' ' }, {}, 400, 'nothing to answer'],
      [[], {}, 400, 'expected object'],
      [{ text: 'x', now: 'soon' }, {}, 400, 'ISO'],
      [{ text: 'x', query: { metrics: ['revenue'] } }, {}, 400, 'without `text`'],
      [{}, { body: '{"text":' }, 400, 'JSON'],
      [{}, { headers: { 'content-type': 'text/plain' } }, 415, 'application/json'],
      [{ text: 'x'.repeat(4001) }, {}, 413, '4000'],
      [{ text: 'x'.repeat(140_000) }, {}, 413, 'too large'],
      [{ text: 'revenue' }, { headers: { authorization: '' } }, 401, 'API key'],
    ];
    for (const [body, init, http, cause] of cases)
      expect(await east.ask(body, init)).toMatchObject({ http, error: { message: expect.stringContaining(cause) } });
    expect((await east.send('ask')).status).toBe(404);
    await service.runtime.store.records('api-key').remove(east.id);
    expect((await east.json('agents')).headers.get('www-authenticate')).toBe('Bearer');
  });

  it('streams progress, and then the answer', async () => {
    let release = () => {};
    project.model.replies(
      new Served({
        content: sqlModelReply('SELECT COUNT(*) AS n FROM orders'),
        after: new Promise<void>((resolve) => (release = resolve)),
      }),
    );
    const events = [];
    for await (const event of (await as('east')).events({ text: 'How busy have we been?' }))
      release(events.push(event));
    expect(events[0]).toMatchObject({ type: 'progress', stage: 'thinking' });
    expect(events.at(-1)).toMatchObject({ type: 'result', result: { rows: [['3']], traceId: events[0].traceId } });
  });

  it.each(['ask', 'events'])('stops the turn of a client that hangs up on %s', async (how) => {
    const [east, hangUp, body] = [await as('east'), new AbortController(), { text: `Is anybody there? ${how}` }];
    project.model.replies(new Served({ hang: true }));
    const asked = how === 'ask' ? east.ask(body, { signal: hangUp.signal }) : east.events(body, hangUp.signal).next();
    asked.catch(() => {});
    await expect.poll(() => project.model.calls.length).toBe(1);
    hangUp.abort();
    await expect.poll(() => project.model.calls[0].aborted).toBe(true);
    await expect
      .poll(() => service.runtime.store.audit.search({ limit: 1 }))
      .toMatchObject([{ question: body.text, outcome: 'stopped' }]);
  });
});

it('limits a person across their keys, and finishes what it has begun before it stops', async () => {
  const project = await createSampleProject({ config: { limits: { questionsPerMinute: 1 } } });
  onTestFinished(project.remove);
  const service = await startServiceInProcess(project.file);
  const [one, two] = [await clientOf(service, 'east'), await clientOf(service, 'east')];
  let release = () => {};
  project.model.replies(
    new Served({
      content: sqlModelReply('SELECT COUNT(*) AS n FROM orders'),
      after: new Promise<void>((resolve) => (release = resolve)),
    }),
  );
  const slow = one.ask({ text: 'How busy have we been?' });
  await expect.poll(() => project.model.calls.length).toBe(1);
  const limited = await two.ask({ text: 'revenue' });
  expect([limited.http, limited.headers.get('retry-after')]).toEqual([429, '60']);
  const closed = service.close();
  await expect.poll(() => service.runtime.worker.isWorking()).toBe(false);
  release();
  expect((await slow).rows).toEqual([['5']]);
  await closed;
});

it.each(chatPlatforms)(
  'names the key in the audit, and refuses it once %s knows that its person left',
  async (platform) => {
    const harness = await startChatHarness(platform);
    onTestFinished(harness.close);
    harness.fake.addUser({ email: 'gone@example.com', deactivated: true });
    const [gone, service] = [await clientOf(harness.service(), 'gone'), await clientOf(harness.service(), 'reports')];
    expect(await gone.ask({ text: 'orders' })).toMatchObject({ status: 'refused', error: { code: 'outsider' } });
    const { rows, traceId } = await service.ask({ text: 'orders' });
    const key = (await openApiKeys(harness.service().runtime.store).list()).find(({ id }) => id === service.id);
    expect([rows, await harness.audit({ traceId })]).toMatchObject([[['5']], [{ apiKey: key.name }]]);
  },
);

it.each(chatPlatforms)('counts a person’s groups on %s, and asks the approvers there', async (platform) => {
  const harness = await startChatHarness(platform, { agent: { access: sampleProjectGrants } });
  onTestFinished(harness.close);
  const { fake, boss } = harness;
  for (const name of ['ana', 'ben']) fake.addUser({ email: `${name}@example.com`, groups: ['east'] });
  harness.configure({
    agent: { approval: { when: 'always', approvers: ['boss@example.com'] } },
    config: {
      groups: { ...sampleProjectGroups, regional: { ...sampleProjectGroups.regional, members: [fake.group('east')] } },
    },
  });
  await harness.restart();
  const [ana, ben] = [await clientOf(harness.service(), 'ana'), await clientOf(harness.service(), 'ben')];

  const { pending } = await ana.ask({ text: 'orders' });
  expect((await ana.ask({ resume: pending.id, text: 'yes' })).http).toBe(202);
  const card = await fake.waitFor((message) => message.chatId === fake.directChat(boss).id);
  await fake.click({ user: boss, message: card, label: 'Approve' });
  await expect.poll(() => ana.ask({ resume: pending.id })).toMatchObject({ http: 200, rows: [['3']] });

  fake.chaos(() => '500');
  expect(await ben.ask({ text: 'orders' })).toMatchObject({ http: 503, error: { code: 'unidentified' } });
  fake.chaos(() => undefined);
});
