import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type DirectMatch, matchDirect } from '../../../src/matcher/questions/match.js';
import { type Modelled, modelled } from '../../semantic/modelled.js';
import { testCalendar } from '../../support/agent-data.js';
import { type TestDatabase, testEngines } from '../../support/databases.js';

const stored = { region: ['East', '华东'], rep: ['Ann'], campaign: ['双11'], status: ['完成', 'shipped'] };
const values = { ofDimension: async ({ name }) => ({ values: stored[name] ?? [], complete: true }) };

let database: TestDatabase;
let firm: Modelled;
beforeAll(async () => {
  database = await testEngines[0].create(`
    CREATE TABLE reps (id INTEGER PRIMARY KEY, name TEXT, email TEXT, region TEXT);
    CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, joined DATE);
    CREATE TABLE orders (id INTEGER PRIMARY KEY, rep INT REFERENCES reps (id), customer INT REFERENCES customers (id),
      amount REAL, refund REAL, minutes REAL, campaign TEXT, status TEXT, at DATETIME, shipped_at DATETIME);
    CREATE TABLE goals (rep INT REFERENCES reps (id), month TEXT, amount REAL, allowance REAL);
    CREATE TABLE plans (fee REAL, started DATE, ended DATE);
    INSERT INTO reps VALUES (1, 'Ann', 'a@example.com', 'East'), (2, 'Bo', 'b@example.com', 'West');
    INSERT INTO customers VALUES (1, 'Acme', '2026-10-03'), (2, 'Bolt', '2026-11-03'), (3, 'Crux', '2026-11-04');
    INSERT INTO orders VALUES (1, 1, 1, 70, 0, 5, NULL, 'shipped', '2026-11-07 10:00:00', '2026-12-01 10:00:00'),
      (2, 2, 2, 110, 0, 9, NULL, 'shipped', '2026-11-09 15:00:00', '2026-11-10 10:00:00'),
      (3, 2, 1, 30, 0, 9, NULL, 'shipped', '2026-10-09 15:00:00', '2026-10-10 10:00:00');
    INSERT INTO goals VALUES (1, '2026-11', 100, 5), (2, '2026-11', 100, 5);
    INSERT INTO plans VALUES (10, '2026-01-01', NULL);`);
  firm = await modelled(
    database,
    `
tables: { orders: { time: at, columns: { shipped_at: { names: [发货时间] } } }, goals: { time: month },
  customers: { time: joined, names: [客户] } }
metrics:
  bookings: { names: [bookings, 签约金额], table: orders, sql: sum(amount), format: currency, better: higher, target: goal }
  goal: { names: [bookings goal, 签约目标], table: goals, sql: sum(amount), format: currency }
  refunds: { names: [refunds, 退款], table: orders, sql: sum(refund), format: currency, better: lower, target: allowance }
  allowance: { names: [refund budget, 退款预算], table: goals, sql: sum(allowance), format: currency }
  orders: { names: [orders, 订单数], table: orders, sql: count(*) }
  customers: { names: [customers, 客户数], table: customers, sql: count(*) }
  signups: { names: [signups, 新增客户数], table: customers, sql: count(*) }
  refund_rate: { names: [refund rate, 退款率], formula: refunds / bookings, format: percent, better: lower }
  wait: { names: [p90 wait, 等待时长P90], table: orders, sql: "percentile(minutes, 0.9)", unit: minutes }
  typical: { names: [median deal, 订单金额中位数], table: orders, sql: median(amount) }
  mrr: { names: [MRR], table: plans, sql: sum(fee), between: [started, ended] }
dimensions:
  rep: { names: [rep, 销售], table: reps, sql: name, person: email }
  region: { names: [region, 大区], table: reps, sql: region }
  campaign: { names: [campaign, 活动], table: orders, sql: campaign, values: { R: [rush project], P: [repeat order] } }
  status: { names: [status, 状态], table: orders, sql: status }
  loyalty: { names: [loyalty, 客户类别], table: orders, firstTime: customer }
  age: { names: [ageing, 账龄], table: plans, daysSince: started }
periods:
  double_11: { names: [双11], from: 11-01, to: 11-11, dates: { 2025: [10-20, 11-11] } }
  mid_year: { names: ['618'], from: 06-01, to: 06-18 }`,
  );
}, 60_000);
afterAll(() => database?.drop());

const clock = { today: '2026-12-16' };
async function match(dialogue: string, model = firm.reader.model) {
  const calendar = { ...testCalendar(clock.today), namedPeriods: model.periods };
  let last: DirectMatch | undefined;
  for (const turn of dialogue.split(' > '))
    last = await matchDirect(turn, { model, values, calendar, previous: last?.query });
  return last;
}
const ask = async (dialogue: string) => (await match(dialogue)).query;

const november = { start: '2026-11-01', end: '2026-12-01', unit: 'month' };
const december = { start: '2026-12-01', end: '2027-01-01', unit: 'month' };
const mine = { field: 'rep', op: 'me', values: [] };
const lowest = { by: 'bookings.attainment', direction: 'asc' };
const below80 = { filters: [{ field: 'bookings.attainment', op: '<', values: [0.8] }], order: lowest };

describe('random questions about targets, written as sentences', () => {
  const forms = [
    [
      { target: {} },
      ['bookings vs quota', 'attainment', 'did we hit target'],
      ['完成率', '签约目标完成了多少', '签约金额和目标对比'],
    ],
    [
      { target: { focus: 'gap' } },
      ['how far are we from target', 'gap to quota', 'how much is left to hit our goal'],
      ['还差多少', '离目标还差多少', '签约目标的缺口'],
    ],
    [
      { target: { focus: 'pace' } },
      ['are we on track', 'will we hit target', 'are bookings on track to meet quota'],
      ['能完成目标吗', '任务能不能完成', '进度正常吗'],
    ],
    [
      { by: ['rep'], target: { only: 'missed' } },
      ['who missed target', 'which reps are below quota', "reps who didn't hit their goal"],
      ['谁没达标', '哪些销售没完成任务', '未完成目标的销售'],
    ],
    [
      { by: ['rep'], target: {}, ...below80 },
      ['who is below 80%', 'which reps are under 80% of quota', 'reps with attainment below 80%'],
      ['谁低于80%', '完成率不到80%的销售', '哪些销售完成率低于80%'],
    ],
    [
      { by: ['rep'], target: {}, order: lowest, limit: 3 },
      ['bottom 3 reps by attainment', 'worst 3 reps by quota attainment', 'which 3 reps have the lowest attainment'],
      ['完成率最低的3个销售', '达成率最差的三名销售', '完成率倒数前三的销售'],
    ],
  ];
  const questions = fc.record({
    form: fc.constantFrom(...forms),
    style: fc.nat(2),
    isChinese: fc.boolean(),
    isDated: fc.boolean(),
    isFiltered: fc.boolean(),
  });

  it('are read back', async () => {
    const property = fc.asyncProperty(questions, async ({ form, style, isChinese, isDated, isFiltered }) => {
      const [query, english, chinese] = form;
      const sentence = isChinese
        ? `${isDated ? '本月' : ''}${isFiltered ? '华东' : ''}${chinese[style]}`
        : `${english[style]}${isFiltered ? ' in the East' : ''}${isDated ? ' this month' : ''}`;
      const region = { field: 'region', op: 'in', values: [isChinese ? '华东' : 'East'] };
      const filters = [...(isFiltered ? [region] : []), ...(query.filters ?? [])];
      const scope = { ...(isDated && { period: december }), ...(filters.length > 0 && { filters }) };
      expect([sentence, await ask(sentence)]).toEqual([sentence, { metrics: ['bookings'], ...query, ...scope }]);
    });
    await fc.assert(property, { seed: 17, numRuns: 200, endOnFailure: true });
  });
});

it.each([
  ['我这个月签了多少', { period: december, filters: [mine] }],
  ['how much did I book this month', { period: december, filters: [mine] }],
  ['上月签约金额 > 我的呢', { period: november, filters: [mine] }],
  ['帮我看下上月签约金额', { period: november }],
  ['am I on track', { filters: [mine], target: { focus: 'pace' } }],
  ['bookings last month > vs target > by region', { period: november, by: ['region'], target: {} }],
  ['上月各销售完成率 > 最低的三个', { period: november, by: ['rep'], target: {}, order: lowest, limit: 3 }],
  ['上月各销售完成率 > 哪些没完成', { period: november, by: ['rep'], target: { only: 'missed' } }],
  ['bookings last month > who missed target', { period: november, by: ['rep'], target: { only: 'missed' } }],
  ['上月完成率 > 订单数呢', { metrics: ['orders'], period: november }],
  ['本月签约金额达成了多少', { period: december, target: {} }],
  ['本月签约完成率', { period: december, target: {} }],
  ['本月目标还剩多少', { period: december, target: { focus: 'gap' } }],
  ['12.1-12.10 签约金额', { period: { start: '2026-12-01', end: '2026-12-11' } }],
  ['which refund reps are over budget', { metrics: ['refunds'], by: ['rep'], target: { only: 'missed' } }],
  ['bookings for rush projects', { filters: [{ field: 'campaign', op: 'in', values: ['R'] }] }],
  [
    'repeat orders last month',
    { metrics: ['orders'], period: november, filters: [{ field: 'campaign', op: 'in', values: ['P'] }] },
  ],
  ['who went over budget', { metrics: ['refunds'], by: ['rep'], target: { only: 'missed' } }],
  ['下个月签约目标', { metrics: ['goal'], period: { start: '2027-01-01', end: '2027-02-01', unit: 'month' } }],
  ['11月日均签约金额 > 订单数呢', { metrics: ['orders'], period: november, perDay: true }],
  ['11月日均签约金额 > 按天看', { period: november, grain: 'day' }],
  [
    'best rep by refund rate',
    { metrics: ['refund_rate'], by: ['rep'], order: { by: 'refund_rate', direction: 'asc' }, limit: 1 },
  ],
  ['90th percentile of wait', { metrics: ['wait'] }],
  ['订单金额的中位数', { metrics: ['typical'] }],
  [
    'reps with p90 wait over 8 minutes',
    { metrics: ['wait'], by: ['rep'], filters: [{ field: 'wait', op: '>', values: [8] }] },
  ],
  ['MRR at the end of November', { metrics: ['mrr'], period: november }],
  ['MRR ageing', { metrics: ['mrr'], by: ['age'] }],
  ['账龄超过90天的MRR', { metrics: ['mrr'], filters: [{ field: 'age', op: '>', values: [90] }] }],
  ['bookings from new vs returning customers last month', { period: november, by: ['loyalty'] }],
  ['上月新老客户的签约金额', { period: november, by: ['loyalty'] }],
  ['上月老客户签约金额', { period: november, filters: [{ field: 'loyalty', op: 'in', values: ['returning'] }] }],
  ['bookings from new customers', { filters: [{ field: 'loyalty', op: 'in', values: ['new'] }] }],
  ['how many customers have never ordered', { metrics: ['customers'], never: ['orders'] }],
  ['上月没下过单的客户有多少', { metrics: ['customers'], period: november, without: ['orders'] }],
  ['MRR较年初', { metrics: ['mrr'], compare: 'year_start' }],
  ['how has MRR changed since the start of the year', { metrics: ['mrr'], compare: 'year_start' }],
  ['MRR较上月末', { metrics: ['mrr'], compare: november }],
  [
    'bookings Q1 vs Q3',
    {
      period: { start: '2026-07-01', end: '2026-10-01', unit: 'quarter' },
      compare: { start: '2026-01-01', end: '2026-04-01', unit: 'quarter' },
    },
  ],
  ['上月签约金额环比 > 再加上同比', { period: november, compare: ['previous', 'last_year'] }],
  ['orders shipped last month', { metrics: ['orders'], period: november, timeColumn: 'orders.shipped_at' }],
  [
    '上月发货的订单数 > 按大区',
    { metrics: ['orders'], period: november, by: ['region'], timeColumn: 'orders.shipped_at' },
  ],
  ['完成的订单数', { metrics: ['orders'], filters: [{ field: 'status', op: 'in', values: ['完成'] }] }],
  ['双11签约金额同比', { period: { start: '2026-11-01', end: '2026-11-12', name: '双11' }, compare: 'last_year' }],
  [
    '今年双11和618签约金额对比',
    {
      period: { start: '2026-11-01', end: '2026-11-12', name: '双11' },
      compare: { start: '2026-06-01', end: '2026-06-19', name: '618' },
    },
  ],
  [
    '今年双11活动的签约金额',
    {
      period: { start: '2026-01-01', end: '2027-01-01', unit: 'year' },
      filters: [{ field: 'campaign', op: 'in', values: ['双11'] }],
    },
  ],
])('reads %s', async (dialogue, query) => {
  expect(await ask(dialogue)).toEqual({ metrics: ['bookings'], ...query });
});

it.each([
  'orders vs target',
  '上月订单数 > 还差多少',
  'refund rate by rep > who is below 80%',
  '哪些销售没完成',
  'bookings vs target yoy',
  'gap to target by rep > top 3',
  'daily average refund rate',
  'bookings yesterday vs last week',
  'bookings in March vs last month',
  'bookings in November vs March > what about October',
  'bookings vs the start of the year',
  'weekend bookings',
  '昨天签约金额 > 周末呢',
  '上月2点到5点的订单数',
  '昨天22点到2点的订单数',
  'bookings per hour last month',
  'which hour had the fewest orders last month',
  '活动包含双11和618的签约金额',
  'how many signups had no orders last month',
  'how many customers never ordered last month',
  'customers with no orders',
  'my bookings > and the East?',
  'who missed target last month > orders?',
  '上月各销售签约金额环比 > 哪些销售低于80%',
  'my MRR',
  '本月退款达成了多少',
  '签约预算使用率',
  '华东两个销售的签约金额',
  'orders with no campaign',
])('leaves %s to the model', async (dialogue) => {
  expect(await ask(dialogue)).toBeUndefined();
});

it('asks which target is meant, where there are several', async () => {
  const { model } = firm.reader;
  const metrics = model.metrics.map((each) => (each.name === 'orders' ? { ...each, target: 'goal' } : each));
  const { options } = await match('are we on track', { ...model, metrics });
  expect(options.map(({ label }) => label)).toEqual(['bookings', 'orders']);
  expect((await match('华东离本月目标还差多少', { ...model, metrics })).text).not.toBe('华东');
});

it.each([
  ['who missed target last month', [['Ann', 70, 100, 0.7, 30]]],
  ['11月日均签约金额', [[6]]],
  ['how many customers had no orders in October', [[2]]],
  ['how many signups in November never ordered', [[1]]],
  ['returning customers bookings last month', [[70]]],
  ['bookings on weekends last month', [[70]]],
  ['上月发货的签约金额', [[110]]],
])('answers %s', async (question, rows) => {
  expect(await firm.rows(await ask(question), clock)).toEqual(rows);
});

it('does not guess which target is meant while one is linked to no metric', async () => {
  const { model } = firm.reader;
  const unlinked = { ...model.metrics.find(({ name }) => name === 'goal'), name: 'visit_goal', names: ['拜访目标'] };
  const widened = { ...model, metrics: [...model.metrics, unlinked] };
  const metricsOf = async (question: string) => (await match(question, widened)).query?.metrics;
  expect(await metricsOf('上月各销售完成率')).toBeUndefined();
  expect(await metricsOf('本月签约完成率')).toEqual(['bookings']);
  expect(await metricsOf('who went over budget')).toEqual(['refunds']);
});
