import { describe, expect, it } from 'vitest';
import { startTwoAgents } from './two-agents.js';

const step = (id: string, task: object, source?: string) => ({ id, title: id, source, do: task });
const lookAt = (name: string) => ({ kind: 'look', at: [{ kind: 'source', name, about: 'region' }] });
const byRegion = (metric: string) => ({ kind: 'metric', metrics: [metric], by: ['region'] });
const join = (sql: string) => ({ kind: 'join', uses: ['a', 'b'], sql });
const question = 'revenue relative to headcount in each region';
const perHead = 'SELECT region, revenue / headcount AS per_head FROM a JOIN b USING (region) ORDER BY 2';
const plan = (sql = perHead) => ({
  kind: 'plan',
  steps: [step('a', byRegion('revenue')), step('b', byRegion('headcount'), 'people'), step('c', join(sql))],
});
const report = 'F: East makes 300.30 a head [c]\nT: c';

describe('a plan across sources', () => {
  it('compares a target sheet with the actuals that the asker may see', async () => {
    const { ask, east, model } = await startTwoAgents('feishu');
    const file = { name: 'targets.csv', bytes: Buffer.from('region,target\n华东,1000\n华南,8000\n') };
    await ask({ user: east, file });
    const sql =
      'SELECT a.region, target, revenue, target - revenue AS gap FROM a LEFT JOIN b USING (region) ORDER BY 1';
    const steps = [
      step('a', { kind: 'sql', sql: 'SELECT region, target FROM targets' }),
      step('b', byRegion('revenue'), 'sales'),
      step('c', join(sql)),
    ];
    model.replies(lookAt('sales'), { kind: 'plan', steps }, 'F: East is 399.40 short [c]\nT: c');

    const card = await ask({ user: east, text: 'compare this target sheet with actuals' });
    expect(card.text).toMatch(/399\.40 short[\s\S]*Data source: targets\.csv.*sales/);
    expect(model.calls[0].prompt).not.toContain('order_lines');
    expect(model.calls[1].prompt).toContain('order_lines');
    expect(card.text + model.calls.map(({ prompt }) => prompt).join()).not.toMatch(/6,?000\.55|SECRET-south|"people"/);
  });

  it('is shown only where everyone may see all its inputs', async () => {
    const people = {
      access: [
        { who: ['finance', 'boss@example.com'], tables: '*' },
        { who: 'deputy@example.com', tables: ['employees'], rows: { employees: "region = '华南'" } },
      ],
    };
    const { ask, press, fake, inbox, finance, boss, deputy, model, audit } = await startTwoAgents('slack', { people });
    model.replies(plan(), report, plan(), report);

    const open = await ask({ user: finance, chat: fake.addChat({ members: [finance, boss] }), text: question });
    expect(open.text).toMatch(/300\.30 a head[\s\S]*Data source: sales.*people/);
    expect((await audit())[0]).toMatchObject({ agent: 'sales', otherAgents: ['people'] });
    expect((await press({ user: boss, message: open, label: 'Markdown' })).files).toHaveLength(1);

    // The deputy has all of sales, but only some rows of people.
    const chat = fake.addChat({ members: [finance, deputy] });
    expect((await ask({ user: finance, chat, text: question })).text).toContain('privately');
    expect(inbox(finance).at(-1)?.text).toContain('300.30 a head');
  });

  it('waits for the approvers of the other agent, and keeps a join to its inputs', async () => {
    const people = { approval: { approvers: ['boss@example.com'] } };
    const { ask, next, fake, inbox, settle, finance, boss, model } = await startTwoAgents('slack', { people });
    const mend = (sql: string) => ({ steps: [step('c', join(sql))] });
    model.replies(
      plan('SELECT * FROM employees'),
      mend('SELECT region, 987654 AS per_head FROM a'),
      mend(perHead),
      report,
    );

    expect((await ask({ user: finance, text: question })).text).toContain('Waiting for an approver');
    await settle();
    const [request] = inbox(boss);
    expect(request.text).toMatch(/people · Headcount[\s\S]*DuckDB/);
    const answer = await next(
      () => fake.click({ user: boss, message: request, label: 'Approve' }),
      ({ text }) => text.includes('Data source'),
    );
    expect(answer.text).toContain('300.30 a head');
    expect(model.calls[1].prompt).toContain('The tables are: a (region, revenue); b (region, headcount)');
    expect(model.calls[2].prompt).toMatch(/987654[^\n]*The tables are/);
  });

  it('cannot name an agent that the asker may not use', async () => {
    const { ask, east, model } = await startTwoAgents('slack');
    model.otherwise(() => plan());
    const card = await ask({ user: east, text: question });
    expect(card.text).toContain('not available to you');
    expect(card.text).not.toContain('people');
  });
});
