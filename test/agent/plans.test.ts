import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { findSandbox } from '../../src/analysis/sandbox/find-sandbox.js';
import { sandboxSchema } from '../../src/analysis/sandbox/sandbox.js';
import { createLog } from '../../src/base/log.js';
import { Served } from '../fakes/model.js';
import { chatPlatforms, startChatHarness } from '../support/chat-harness.js';
import { isPrerequisiteMissing } from '../support/prerequisites.js';
import { type RequestHarness, startRequestHarness } from '../support/request-harness.js';
import { sampleProjectGrants, sqlModelReply } from '../support/sample-project.js';

const lacksPython = isPrerequisiteMissing(
  await findSandbox(sandboxSchema.parse({ kind: 'bubblewrap' }), createLog('silent')),
  'bubblewrap with pandas',
);
const byRegion = { id: 'a', title: 'Revenue by region', do: { kind: 'metric', metrics: ['revenue'], by: ['region'] } };
const units = {
  id: 'b',
  title: 'Units by product',
  do: sqlModelReply('SELECT product_id, SUM(quantity) AS units FROM order_lines GROUP BY product_id'),
};
const plan = (...steps: object[]) => ({ kind: 'plan', steps });
const written =
  'F: 华南 brought in ¥6,000.55. [a]\nF: Margins doubled to 47%. [a]\nF: One product sold 66 units. [b]\nR: Look after 华南.\n';

describe.each(chatPlatforms)('a plan on %s', (platform) => {
  it('is approved, ticks off its steps, fills in checked sentences, and gives its report', async ({
    onTestFinished,
  }) => {
    const harness = await startChatHarness(platform, {
      agent: { access: sampleProjectGrants, approval: { approvers: ['managers'] } },
      config: { sandbox: { kind: 'none' } },
    });
    onTestFinished(harness.close);
    const { finance, boss, intern, fake, model } = harness;
    const chat = fake.addChat({ members: [finance, boss] });

    const partly = fake.waitFor((message) => !harness.isFinal(message) && message.text.includes('华南 brought in'));
    model.replies(plan(byRegion, units), new Served({ content: written, after: partly }));
    const waiting = await harness.ask({ user: finance, chat, text: 'How is the business doing?' });
    const request = await fake.waitFor((message) => message.chatId === fake.directChat(boss).id);
    expect(request.text).toMatch(/several steps[\s\S]*Revenue by region[\s\S]*Units by product[\s\S]*SUM\(quantity\)/);
    await fake.click({ user: boss, message: request, label: 'Approve' });
    const card = await partly;
    await harness.settle();

    const mention = { text: expect.stringContaining('My reply is ready') };
    expect(fake.repliesTo(waiting.said)).toEqual([waiting, card, expect.objectContaining(mention)]);
    expect(card.text).toMatch(/6,000\.55[\s\S]*66 units[\s\S]*Look after/);
    expect(JSON.stringify(card.history)).not.toContain('47%');
    expect([card.images.length > 0, model.calls.length, model.calls[0].prompt.includes('pandas')]).toEqual([
      true,
      2,
      false,
    ]);
    const [file] = (await harness.press({ user: finance, message: card, label: 'HTML' })).files;
    expect(file.bytes.toString()).toMatch(/66 units[\s\S]*SUM\(quantity\)/);
    expect(model.calls).toHaveLength(2);

    // In a mixed group the progress shows only how far it has come.
    const mixed = fake.addChat({ members: [finance, intern] });
    const shown = fake.waitFor((message) => message.chatId === mixed.id && message.text.includes('2 / 2'));
    model.replies(plan(byRegion, units), new Served({ content: written, after: shown }));
    await harness.ask({ user: finance, chat: mixed, text: 'And overall, how is it going?' });
    await harness.settle();
    await fake.click({ user: boss, message: harness.inbox(boss).at(-1) ?? request, label: 'Approve' });
    await shown;
    await harness.settle();
    expect(harness.inbox(finance).at(-1)?.text).toContain('66 units');
    expect(JSON.stringify(fake.messagesIn(mixed))).not.toMatch(/华南|South|Units by/);
  });

  it('answers Why? on a comparison with no model', async ({ onTestFinished }) => {
    const harness = await startChatHarness(platform, { model: false });
    onTestFinished(harness.close);
    const compared = await harness.ask({ user: harness.intern, text: 'revenue in May 2025 vs previous month' });
    const why = await harness.press({ user: harness.intern, message: compared, label: 'Why?' });
    expect([why.text, why.images.length]).toEqual([expect.stringContaining('4,400.95'), 1]);
  });
});

describe('a plan’s steps', () => {
  let project: RequestHarness;
  beforeAll(async () => {
    const many =
      'CREATE TABLE ticks AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60000) SELECT i FROM n;';
    project = await startRequestHarness({
      agent: { approval: { when: [] } },
      config: { sandbox: { kind: 'bubblewrap' } },
      moreSql: many,
    });
    return project.close;
  });
  beforeEach(() => project.model.reset());
  const ask = () => project.ask('Look into it thoroughly');
  const step = (id: string, statement: string) => ({ id, title: id, do: sqlModelReply(statement) });

  it.skipIf(lacksPython)(
    'take two model calls for two queries, Python and a report, and one more to mend the Python',
    async () => {
      const python = (code: string) => ({ id: 'c', title: 'Spread', do: { kind: 'python', uses: ['a', 'b'], code } });
      const code = 'show_table("spread", pd.DataFrame({"ratio": [int(inputs["b"].units.sum() / len(inputs["a"]))]}))';
      project.model.replies(plan(byRegion, units, python(code)), 'F: That is 60 units a region. [c]');
      expect(await ask()).toMatchObject({
        route: 'analysis',
        text: 'That is 60 units a region.',
        steps: [{}, {}, { rows: [['60']] }],
        usage: { modelCalls: 2 },
      });

      project.model.replies(
        plan(byRegion, units, python(code.replace('.units', '.unit'))),
        plan(python(code)),
        'F: Done.',
      );
      expect(await ask()).toMatchObject({ rows: [['60']], usage: { modelCalls: 3 } });
      expect(project.model.calls[3].prompt).toMatch(/c: [\s\S]*AttributeError/);
    },
  );

  it('use earlier results as values', async () => {
    const top = step(
      'a',
      "SELECT region, id FROM orders WHERE amount > 900 UNION ALL SELECT ''') OR 1=1 --', MAX(id) FROM orders",
    );
    const metric = {
      id: 'c',
      title: 'c',
      do: { kind: 'metric', metrics: ['revenue'], filters: [{ field: 'region', op: 'in', values: ['{{a.region}}'] }] },
    };
    project.model.replies(
      plan(top, step('b', 'SELECT COUNT(*) FROM orders WHERE region IN ({{a.region}}) AND id IN ({{a.id}})'), metric),
      'F: Done.',
    );
    expect((await ask()).steps.slice(1).map(({ rows }) => rows)).toEqual([[['2']], [['6000.55']]]);
  });

  it('are all valid before any runs', async () => {
    project.model.replies(
      plan(step('a', 'SELECT {{z.id}}')),
      plan(byRegion, step('b', 'DELETE FROM orders')),
      plan(byRegion, units),
      'F: Done.',
    );
    expect(await ask()).toMatchObject({ status: 'answered', usage: { modelCalls: 4 } });
    expect(project.model.calls[2].prompt).toMatch(/not an earlier step[\s\S]*read-only/);
  });

  it('are tried twice more when they fail, and then the report says what is missing', async () => {
    const broken = (column: string) =>
      step('b', `SELECT abs(-9223372036854775807 - ${column}) FROM orders WHERE id = 1`);
    project.model.replies(
      plan(byRegion, broken('id * 1'), step('c', 'SELECT id FROM orders WHERE id IN ({{b.x}})')),
      plan(broken('id')),
      plan(broken('customer_id')),
      written,
    );
    const { text, steps, usage } = await ask();
    expect([text, usage.modelCalls]).toEqual(['华南 brought in ¥6,000.55.', 4]);
    expect(steps.map(({ error }) => error)).toEqual([
      undefined,
      expect.stringContaining('overflow'),
      expect.stringContaining('needs an earlier step'),
    ]);
  });

  it('have a higher limit than an answer, past which they aggregate', async () => {
    project.model.replies(
      plan(step('a', 'SELECT i FROM ticks WHERE i <= 5000'), step('b', 'SELECT i FROM ticks')),
      plan(step('b', 'SELECT COUNT(*) FROM ticks')),
      'F: Done.',
    );
    expect((await ask()).rows).toEqual([['60000']]);
    expect(project.model.calls[1].prompt).toMatch(/failed:\nb: The step has over 50000 rows/);
    expect(project.model.calls[2].prompt).toContain('"count":5000');
  });

  it('may be added to by the writer, until it asks for nothing new', async () => {
    project.model.replies(
      plan(byRegion, step('x', 'SELECT COUNT(*) FROM orders')),
      plan(units),
      plan({ ...units, id: 'again' }),
      written,
    );
    const { steps, text, usage } = await ask();
    expect([steps.length, text, usage.modelCalls]).toEqual([3, expect.stringContaining('66 units'), 4]);
    expect(project.model.calls[3].prompt).not.toContain('one more look');
  });

  it('are sent without words when the writer is down', async () => {
    project.model.replies(plan(byRegion, units), new Served({ status: 401 }));
    expect(await ask()).toMatchObject({
      status: 'answered',
      steps: [{}, {}],
      notes: expect.arrayContaining([expect.stringContaining('No written summary')]),
    });
  });
});
