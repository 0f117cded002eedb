import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { metricQueryText } from '../../../cards/wording/queries/query.js';
import { packagePath } from '../../../src/base/package-path.js';
import { type DirectMatch, matchDirect } from '../../../src/matcher/questions/match.js';
import { compileMetricQuery } from '../../../src/semantic/compiler/compile.js';
import { describeQuery } from '../../../src/semantic/queries/describe-query.js';
import { loadTestAgentData, type TestAgentData, testCalendar } from '../../support/agent-data.js';
import { type TestDatabase, testEngines } from '../../support/databases.js';

const calendar = testCalendar('2026-11-18');
const stored = {
  account: ['Lost', ...Array.from({ length: 60 }, (_, index) => `Firm ${index}`)],
  plan: ['Pro', 'Enterprise', 'Team', 'Basic', 'Company', 'Review', '搜索'],
  city: ['上海市', '杭州市', '吉林市', '吉林省'],
  agent: ['May', 'Bob'],
  department: ['IT', 'Data'],
  priority: ['low', 'high'],
  status: ['open', 'closed', '已关闭'],
  order_status: ['cancelled', 'no-show'],
};
const values = { ofDimension: async ({ name }) => ({ values: stored[name], complete: true }) };

let database: TestDatabase;
let reader: TestAgentData['reader'];
beforeAll(async () => {
  database = await testEngines[0].create(`
    CREATE TABLE accounts (id INTEGER PRIMARY KEY, name TEXT, plan TEXT, city TEXT, created_at DATE);
    CREATE TABLE staff (id INTEGER PRIMARY KEY, name TEXT, department TEXT, hired_on DATE);
    CREATE TABLE snapshots (account_id INT REFERENCES accounts (id), day DATE, mrr REAL, seats INT);
    CREATE TABLE orders (id INTEGER PRIMARY KEY, status TEXT, amount REAL, created_at DATE);
    CREATE TABLE tickets (id INTEGER PRIMARY KEY, account_id INT REFERENCES accounts (id),
      agent_id INT REFERENCES staff (id), priority TEXT, status TEXT, hours REAL, opened_at DATE);
    INSERT INTO orders VALUES (1, 'cancelled', 5, '2026-01-01');`);
  ({ reader } = await loadTestAgentData(database, packagePath('test/matcher/questions/sets/helpdesk.model.yaml')));
}, 60_000);
afterAll(() => database?.drop());

async function ask(dialogue: string) {
  let match: DirectMatch | undefined;
  for (const turn of dialogue.split(' > '))
    match = await matchDirect(turn, { model: reader.model, values, calendar, previous: match?.query });
  return match?.query;
}

describe('questions whose words are all known', () => {
  it.each([
    'tickets closed last month',
    'closed tickets by month',
    'tickets last month > only closed',
    '上个月已关闭的工单数',
    'orders cancelled yesterday',
    'headcount last month',
    'accounts with fewer than 2 tickets',
    'which account has the fewest tickets',
    'which agent had the fewest tickets yesterday',
    'total resolution time by agent',
    'cumulative resolution time',
    'high resolution time by agent',
    "May's tickets",
    'it tickets',
    'Data tickets',
    'tickets for next week',
    'current expenses',
    'expenses at the end of October',
    '去年月末的MRR',
    'new tickets',
    'latest open tickets',
    'current customers MRR',
    'how many have tickets',
    '多少人有工单',
    '多少家有工单',
    'how many seats do we need',
    'how many expenses',
    'processed orders',
    'Pro processed tickets',
    'total resolution time',
    'resolution time amount',
    'expenses for a cancelled order',
    'excluding Pro, Enterprise tickets',
    'tickets excluding Pro vs Enterprise',
    'tickets > not Pro, Enterprise',
    '不是上海，是杭州的工单数',
    "What's MRR? And tickets last month?",
    'seats issued last month',
    '上个月收到多少MRR',
    '这个月能有多少工单',
    '上个月费用下了多少',
    'show US expenses',
    'lost MRR last month',
    'top plan by tickets > what is its MRR',
    'top plan by tickets > how did it do in May',
    'tickets for Pro > how many signups did we get there',
    'MRR for them last month',
    'thanks Bob, tickets last month?',
    'show Bob the expenses for October',
    '给Bob看下上月工单数',
    '吉林的工单数',
    '还有多少工单',
    'expenses in September > add October',
    'expenses last month > to date',
    '上个月费用 > 那累计工单数呢',
    'all time MRR',
    'all time tickets last month',
    'top 3 accounts by tickets > which is lowest',
    'top 3 accounts by tickets > 其中上海的',
    'tickets excluding Pro > and with Pro?',
    'tickets in Q1 and Q3',
    'total expenses in September and October',
    'Review tickets by agent',
    '搜索上月工单数',
    'basic MRR figures',
    'Basic MRR',
    'MRR for the company',
    'send me tickets via Team',
    '今年累计MRR',
    'tickets > ok Bob',
    'Bob, how many tickets last month?',
    'Bob how many tickets last month',
    'hi Bob can you show me tickets by plan',
    'tickets last month? Bob',
    'Pro summary of tickets',
    'open the tickets report',
    'team on tickets',
    'MRR team',
    'was Bob the top agent by tickets',
    'is MRR ok',
    'Bob，上个月工单数多少',
    'Bob 上个月工单数多少',
    'Bob查一下工单数',
    '工单数上海',
    '费用算了吗',
    'our plan MRR',
    "the agent's tickets last month",
    'quick tickets last month',
    'how many tickets did we check last month',
    'tickets handled last month',
    '费用比工单数',
    '前11个月的费用',
    '3月来费用',
    '从3月的费用',
    'are expenses up on last year',
    'did expenses go up',
    'tickets by agent vs Pro',
    'expenses across all plans',
    'tickets by plan for Pro and Team > all plans',
    'current MRR > and expenses?',
    'tickets by plan > not Pro > and Team',
    'expenses last month > how many signups do we have',
  ])('leaves "%s" to the model', async (dialogue) => {
    expect(await ask(dialogue)).toBeUndefined();
  });

  it.each([
    ['did expenses go up last month', 'Expenses · October 2026 · vs previous period'],
    ['expenses last month > and the month before?', 'Expenses · September 2026'],
    ['tickets for Pro last month > all plans', 'Tickets · October 2026'],
    ['tickets by plan > drop Pro', 'Tickets by plan · plan: not Pro'],
    ['tickets at plan level', 'Tickets by plan'],
    ['did Pro have more tickets than Enterprise', 'Tickets by plan · plan: Pro, Enterprise'],
    ['Pro的工单数比Enterprise多多少', 'Tickets by plan · plan: Pro, Enterprise'],
    ['were expenses in October higher than September', 'Expenses · October 2026 · vs previous period'],
    ['expenses last month > is that up or down', 'Expenses · October 2026 · vs previous period'],
    ['IT tickets', 'Tickets · department: IT'],
    ['last months expenses', 'Expenses · October 2026'],
    ['tickets in May', 'Tickets · May 2026'],
    ['cancelled orders last month', 'Orders · order status: cancelled · October 2026'],
    ['how many no-show orders', 'Orders · order status: no-show'],
    ['tickets opened last month', 'Tickets · October 2026'],
    ['how many new tickets last month', 'Tickets · October 2026'],
    ['how many tickets are still open', 'Tickets · status: open'],
    ['which plan has the fewest tickets', 'Bottom plan by tickets'],
    ['current MRR by plan', 'MRR by plan · latest value'],
    ["tickets last month > what's MRR now", 'MRR · latest value'],
    ['tickets last month > now MRR', 'MRR · October 2026 · closing value'],
    ['MRR at the end of last month', 'MRR · October 2026 · closing value'],
    ['去年年底的MRR', 'MRR · 2025 · closing value'],
    ['how many seats', 'Seats · latest value'],
    ['MRR from enterprise customers', 'MRR · plan: Enterprise · latest value'],
    ['上海有多少工单', 'Tickets · city: 上海市'],
    ['need a summary of sign ups by plan asap', 'Signups by plan'],
    ['what did we spend in Q2', 'Expenses · Q2 2026'],
    ['how many tickets did Bob handle last month', 'Tickets · agent: Bob · October 2026'],
    ['which agent processed the most tickets', 'Top agent by tickets'],
    ['tickets for each of the plans', 'Tickets by plan'],
    ['which of our plans has the most tickets', 'Top plan by tickets'],
    ['how many tickets did we open in May', 'Tickets · May 2026'],
    ['tickets > for Pro only?', 'Tickets · plan: Pro'],
    ['去年花了多少钱', 'Expenses · 2025'],
    ['tickets by plan last month > all time', 'Tickets by plan'],
    ['tickets last month > and all time expenses?', 'Expenses'],
    ['上个月上海的工单数 > 其中Pro的工单数', 'Tickets · city: 上海市 · plan: Pro · October 2026'],
    ['tickets and MRR last month > just tickets', 'Tickets · October 2026'],
    ['how many tickets were there last month', 'Tickets · October 2026'],
    ['expenses last month > tickets?', 'Tickets · October 2026'],
    ['上个月上海的工单数 > MRR是多少', 'MRR · city: 上海市 · October 2026 · closing value'],
    ['expenses last month > total tickets', 'Tickets'],
    ['tickets last month > tickets', 'Tickets'],
    ['上海 上月 工单数', 'Tickets · city: 上海市 · October 2026'],
    ['tickets handled by Bob', 'Tickets · agent: Bob'],
    ['how many tickets did we receive last month', 'Tickets · October 2026'],
    ['MRR for Basic', 'MRR · plan: Basic · latest value'],
    ['how many Review tickets', 'Tickets · plan: Review'],
    ['搜索的工单数', 'Tickets · plan: 搜索'],
    ['hi, Pro tickets', 'Tickets · plan: Pro'],
    ['MRR for Lost', 'MRR · account: Lost · latest value'],
    ['resolution time for a Pro account', 'Resolution time · plan: Pro'],
    ['top twenty five accounts by tickets', 'Top 25 accounts by tickets'],
    ['上海还剩多少MRR', 'MRR · city: 上海市 · latest value'],
  ])('reads "%s"', async (dialogue, title) => {
    const query = await ask(dialogue);
    expect(query && metricQueryText(query, describeQuery(query, reader.model), 'en')).toBe(title);
  });

  it('gives a row for each of the periods listed', async () => {
    expect(await ask('9月和10月的费用各是多少')).toEqual({
      metrics: ['expenses'],
      grain: 'month',
      period: { start: '2026-09-01', end: '2026-11-01', unit: 'month' },
    });
  });

  it('leaves out a whole list that ends its clause', async () => {
    expect((await ask('tickets excluding Pro, Team')).filters).toEqual([
      { field: 'plan', op: 'not_in', values: ['Pro', 'Team'] },
    ]);
  });

  it('does not follow up an answer that it cannot edit', async () => {
    const after = (question) => matchDirect(question, { model: reader.model, values, calendar, afterOther: true });
    expect((await after('and expenses?')).kind).toBe('none');
    expect((await after('expenses?')).kind).toBe('none');
    expect((await after('total expenses')).query).toEqual({ metrics: ['expenses'] });
  });

  it('derives the short and spoken forms of names', async () => {
    const words = { city: ['国家'], seats: ['stock'], signups: ['customers served'] };
    const renamed = (each) => ({ ...each, names: words[each.name] ?? each.names });
    const { metrics, dimensions } = reader.model;
    const model = { ...reader.model, metrics: metrics.map(renamed), dimensions: dimensions.map(renamed) };
    const read = async (question) => (await matchDirect(question, { model, values, calendar })).query;
    expect(await read('各国工单数')).toEqual({ metrics: ['tickets'], by: ['city'] });
    expect(await read('国工单数')).toBeUndefined();
    expect(await read('how many customers did we serve')).toEqual({ metrics: ['signups'] });
    expect(await read('how many Teams in stock')).toEqual({
      metrics: ['seats'],
      filters: [{ field: 'plan', op: 'in', values: ['Team'] }],
    });
  });

  it('does not take a verb for the metric of that name', async () => {
    const metrics = reader.model.metrics.map((each) => (each.name === 'mrr' ? { ...each, names: ['cost'] } : each));
    const read = (question) => matchDirect(question, { model: { ...reader.model, metrics }, values, calendar });
    expect((await read('how much does Pro cost')).kind).toBe('none');
    expect((await read('what do we cost')).kind).toBe('none');
    expect((await read('what does Pro cost look like')).query.filters).toEqual([
      { field: 'plan', op: 'in', values: ['Pro'] },
    ]);
  });

  it('does not pass over a stored "new"', async () => {
    const storing = { ofDimension: async ({ name }) => ({ values: name === 'status' ? ['new'] : [], complete: true }) };
    const match = await matchDirect('new tickets last month', { model: reader.model, values: storing, calendar });
    expect(match.kind).toBe('none');
  });

  it('puts the lowest first under a bound', async () => {
    expect((await ask('agents with resolution time below 3')).order).toEqual({ by: 'wait', direction: 'asc' });
  });

  it.each([
    ['monthly expenses this year vs last year', true],
    ['expenses month over month this year', undefined],
    ['monthly expenses since 2024 yoy', undefined],
  ])('knows whether the two sides of "%s" can be totalled', async (question, apart) => {
    const { columns } = compileMetricQuery(await ask(question), { ...reader, calendar, dataTimezone: 'UTC' });
    expect(columns[2]?.derived).toEqual({ kind: 'previous', of: 'expenses', apart });
  });
});
