import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { matchBuiltInAnalysis } from '../../src/matcher/analysis/match-analysis.js';
import { buildWhyRequest, builtInRequestSchema } from '../../src/semantic/queries/built-in-request.js';
import type { MetricQuery } from '../../src/semantic/queries/metric-query.js';
import { openShop } from '../analysis/built-in/shop.js';

let shop: Awaited<ReturnType<typeof openShop>>;
beforeAll(async () => {
  shop = await openShop('2027-01-14');
}, 120_000);
afterAll(() => shop.database.drop());

const december = { start: '2026-12-01', end: '2027-01-01', unit: 'month' } as const;
const lastQuarter = { start: '2026-10-01', end: '2027-01-01', unit: 'quarter' };
const nextQuarter = { start: '2027-04-01', end: '2027-07-01', unit: 'quarter' };
const east = [{ field: 'region', op: 'in', values: ['华东'] }] as MetricQuery['filters'];
const why = { kind: 'why', metric: 'revenue', period: december, against: 'previous' };
const fell = { ...why, assumed: 'down' };
const groups = { kind: 'compare', metric: 'average_order_value', dimension: 'region', groups: ['华东', '华南'] };

const understood: [object, string[]][] = [
  // The earlier month stays the subject, or "higher" would flip.
  [
    { ...why, period: { start: '2026-11-01', end: '2026-12-01', unit: 'month' }, against: december, assumed: 'up' },
    ['why was revenue in November higher than December'],
  ],
  [
    fell,
    [
      '为什么上个月销售额下降了',
      '上个月销售额为什么下降了这么多？',
      '上月销售额下滑的原因是什么',
      '分析一下上个月销售额下降的原因',
      '是什么导致上个月销售额环比下降',
      '上个月销售额怎么跌了',
      '上个月销售额怎么掉了这么多',
      '怎么上个月销售额少了',
      '上个月销售额咋降了',
      '上个月销售额下滑，问题出在哪？',
      '上个月销售额大跌，主要是谁拖累的',
      '上个月销售额回落是怎么回事',
      '上个月销售额下降是因为什么',
      '上个月销售额下降，什么原因',
      '上个月销售额为什么跌得这么厉害',
      '12月销售额怎么比11月低那么多？',
      'what contributed to the decline in revenue last month',
      'who drove the drop in revenue last month',
      'Why did revenue drop last month?',
      'why was revenue so low in December 2026',
      'what caused the drop in sales last month',
      'why is revenue down in December vs November',
      'why was revenue in December lower than November',
      '为什么12月销售额比11月低',
    ],
  ],
  [
    { ...why, assumed: 'up' },
    [
      '上个月销售额为什么暴增',
      '上个月销售额增长主要靠什么',
      '上个月销售额环比大涨，主要是谁带动的',
      '上个月销售额升高的原因',
    ],
  ],
  [why, ['why did revenue change last month', '上个月销售额变化归因']],
  [
    { ...why, assumed: 'up', against: 'last_year' },
    ['why did revenue grow last month year over year', '上个月销售额为什么同比增长'],
  ],
  [{ ...fell, filters: east }, ['why did East revenue fall last month', '为什么上个月华东销售额下降了']],
  [{ ...fell, by: ['channel'] }, ['why did revenue fall last month by channel']],
  [{ ...fell, metric: 'new_customers' }, ['why did sign-ups drop last month']],
  [
    groups,
    [
      'what explains the difference between East and South in AOV',
      'why is AOV in East higher than South',
      '为什么华东的客单价比华南高',
      '华东客单价为什么低于华南',
      '华东和华南客单价差异的原因',
    ],
  ],
  [
    { kind: 'forecast', metric: 'orders', grain: 'month', horizon: 3 },
    [
      'forecast orders for the next 3 months',
      '预测未来三个月的订单数',
      'predict monthly orders over the next three months',
    ],
  ],
  [
    { kind: 'forecast', metric: 'revenue', period: nextQuarter },
    [
      '预测下季度销售额',
      '预测一下下个季度的销售额',
      'revenue forecast for next quarter',
      'what will revenue be next quarter?',
      '下季度销售额会是多少',
    ],
  ],
  [
    { kind: 'forecast', metric: 'revenue', grain: 'day', horizon: 14, filters: east },
    ['forecast East revenue for the next 14 days'],
  ],
  [{ kind: 'forecast', metric: 'revenue' }, ['forecast revenue', '销售额预测']],
  [
    { kind: 'anomalies', metric: 'revenue', grain: 'day', period: lastQuarter },
    [
      'any anomalies in daily revenue last quarter',
      '上季度每日销售额有没有异常？',
      'were there any outliers in daily revenue last quarter?',
    ],
  ],
  [{ kind: 'anomalies', metric: 'orders' }, ['anything unusual in orders?', '订单数有异常吗']],
];

describe('matchBuiltIn', () => {
  it.each(understood.flatMap(([request, questions]) => questions.map((question) => [question, request] as const)))(
    'reads "%s"',
    async (question, request) =>
      expect(builtInRequestSchema.parse(await matchBuiltInAnalysis(question, shop))).toEqual(request),
  );

  it.each([
    'East vs South revenue',
    'difference between East and South revenue',
    'revenue last month',
    'why?',
    'why did revenue not drop last month',
    '为什么上个月销售额没有下降',
    'why did revenue drop after the price change last month',
    'why did revenue and orders drop last month',
    'why did revenue rise but orders fall last month',
    'why did the top 3 regions by revenue drop last month',
    'why do we track revenue',
    '怎么提高上个月销售额',
    '上个月销售额降了怎么办',
    '上个月销售额怎么样了',
    '上个月退款都是什么原因',
    'refunds by reason last month',
    '上个月的退款原因',
    '上个月各退款原因的退款金额',
    'reasons for refunds last month',
    'forecast revenue by region',
    'forecast revenue last month',
    'forecast revenue if we cut prices',
    'revenue vs forecast',
    'forecast revenue next quarter vs last quarter',
    'forecast revenue next month and next year',
    '异常订单数',
    'how many abnormal orders last month',
    'will revenue grow next month',
  ])('leaves "%s" alone', async (question) => expect(await matchBuiltInAnalysis(question, shop)).toBeUndefined());

  it('leans on the last query', async () => {
    const previous: MetricQuery = { metrics: ['revenue'], by: ['channel'], period: december, filters: east };
    const after = (question: string, last = previous) => matchBuiltInAnalysis(question, { ...shop, previous: last });
    for (const question of ['why?', '为什么？', 'Why is that?', '什么原因导致的'])
      expect(await after(question), question).toEqual({ ...why, filters: east });
    for (const question of ['why did it drop?', '为什么下降了', 'why did revenue drop?'])
      expect(await after(question), question).toEqual({ ...fell, filters: east });
    expect(await after('why?', { ...previous, compare: 'last_year' })).toMatchObject({ against: 'last_year' });
    const series: MetricQuery = {
      metrics: ['revenue'],
      grain: 'month',
      period: { start: '2026-01-01', end: '2027-01-01' },
    };
    expect(await after('why?', series)).toBeUndefined();
    expect(await after('why did it drop in December 2026?', series)).toEqual(fell);
    expect(await after('forecast it', series)).toEqual({ kind: 'forecast', metric: 'revenue', grain: 'month' });
    expect(await after('有异常吗', series)).toMatchObject({ kind: 'anomalies', grain: 'month', period: series.period });
  });

  it('takes the period of a change from the thread, or else asks for it', async () => {
    const after = (question: string, previous?: MetricQuery) => matchBuiltInAnalysis(question, { ...shop, previous });
    for (const question of ['why did revenue drop?', '销售额为什么下降了', 'why is East revenue down'])
      expect(await after(question), question).toBe('which_period');
    expect(await after('why did it drop?', { metrics: ['revenue'], grain: 'month' })).toBe('which_period');
    expect(await after('why did revenue drop?', { metrics: ['orders'] })).toBe('which_period');
    const orders: MetricQuery = { metrics: ['orders'], period: december, compare: 'last_year' };
    expect(await after('why did revenue drop?', orders)).toEqual({ ...fell, against: 'last_year' });
  });

  it('does not take a word of a metric’s name for an operator', async () => {
    const planned = { ...shop.model.metrics[0], name: 'planned', names: ['revenue forecast'] };
    const model = { ...shop.model, metrics: [...shop.model.metrics, planned] };
    expect(await matchBuiltInAnalysis('revenue forecast next quarter', { ...shop, model })).toBeUndefined();
  });
});

it('offers Why? only for a single change', () => {
  const query: MetricQuery = { metrics: ['revenue'], by: ['region'], period: december, compare: 'previous' };
  expect(buildWhyRequest(query, shop.model)).toEqual(why);
  expect(buildWhyRequest({ ...query, compare: undefined }, shop.model)).toBeUndefined();
  expect(buildWhyRequest({ ...query, grain: 'day' }, shop.model)).toBeUndefined();
});
