import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { metricQueryText } from '../../../cards/wording/queries/query.js';
import { type DirectMatch, type MatchContext, matchDirect } from '../../../src/matcher/questions/match.js';
import { suggestFollowUps, suggestQuestions } from '../../../src/matcher/questions/suggest.js';
import { compileMetricQuery } from '../../../src/semantic/compiler/compile.js';
import { describeQuery } from '../../../src/semantic/queries/describe-query.js';
import { metricQuerySchema } from '../../../src/semantic/queries/metric-query.js';
import { detectLanguage } from '../../../src/text/language.js';
import { lookedUpOnce, openSet } from './sets/run-set.js';

let shop: Awaited<ReturnType<typeof openSet>>;
let context: MatchContext;
beforeAll(async () => {
  shop = await openSet('shop');
  context = { model: shop.reader.model, values: lookedUpOnce(shop.values), calendar: shop.calendar };
}, 60_000);
afterAll(() => shop?.database.drop());

async function ask(...turns: string[]) {
  let match: DirectMatch | undefined;
  for (const turn of turns) match = await matchDirect(turn, { ...context, previous: match?.query });
  return match;
}
const compiled = (query) =>
  compileMetricQuery(metricQuerySchema.parse(query), { ...shop.reader, calendar: shop.calendar, dataTimezone: 'UTC' });
const storing = (lists) => ({ ofDimension: async ({ name }) => ({ values: lists[name] ?? [], complete: true }) });

describe('matching', () => {
  it('gives the value for "what is" and a metric', async () => {
    expect(await ask('what is net revenue')).toMatchObject({ query: { metrics: ['net_revenue'] } });
  });

  it.each([
    ['2026-01-20', 'day'],
    ['2026-06-20', 'month'],
  ])('draws this year’s trend on %s by %s', async (today, grain) => {
    const calendar = { ...context.calendar, today };
    expect(await matchDirect('revenue trend this year', { ...context, calendar })).toMatchObject({ query: { grain } });
  });

  it.each([
    ['revenue by region dec 2025', 'and november?', ['November 2025', 'November 2026']],
    ['2025年12月各地区销售额', '那11月呢', ['2025年11月', '2026年11月']],
  ])('asks which year a bare month is in, after %s', async (first, second, labels) => {
    const options = [2025, 2026].map((year, index) => ({
      label: labels[index],
      query: { by: ['region'], period: { start: `${year}-11-01`, end: `${year}-12-01` } },
    }));
    expect(await ask(first, second)).toMatchObject({ kind: 'clarify', options });
  });

  it('says whether it edited the last query, and which chart was wished for', async () => {
    expect(await ask('revenue in Shanghai', 'by channel as a pie')).toMatchObject({ followUp: true, chart: 'pie' });
    expect(await ask('revenue in Shanghai', 'total orders')).toEqual({
      kind: 'query',
      query: { metrics: ['orders'] },
      followUp: false,
    });
  });

  it('asks which dimension a value belongs to, unless the question or the thread says', async () => {
    const values = storing({ city: ['吉林', '长春'], region: ['吉林', '辽宁'] });
    const filter = (field) => ({ metrics: ['revenue'], filters: [{ field, op: 'in', values: ['吉林'] }] });
    expect(await matchDirect('吉林的销售额', { ...context, values })).toEqual({
      kind: 'clarify',
      text: '吉林',
      options: [
        { label: '地区：吉林', query: filter('region') },
        { label: '城市：吉林', query: filter('city') },
      ],
    });
    expect((await matchDirect('城市是吉林的销售额', { ...context, values })).query).toEqual(filter('city'));
    const previous = { metrics: ['revenue'], filters: [{ field: 'region', op: 'in', values: ['辽宁'] }] };
    expect((await matchDirect('那吉林呢', { ...context, values, previous })).query).toEqual(filter('region'));
  });

  it('asks whether a city replaces a region, but adds a channel to it', async () => {
    const { options } = await ask('华东销售额', '那北京呢');
    expect(options.map(({ label }) => label)).toEqual(['地区：华东 · 城市：北京', '城市：北京']);
    expect((await ask('华东销售额', '那直播呢')).query.filters).toHaveLength(2);
  });

  it('does not take a word for the value that is spelled like it', async () => {
    const values = storing({ region: ['IN', 'OR', 'Show Me'] });
    const match = (text) => matchDirect(text, { ...context, values });
    expect((await match('show me revenue in 2025')).query.filters).toBeUndefined();
    expect((await match('revenue for region IN')).query.filters).toEqual([
      { field: 'region', op: 'in', values: ['IN'] },
    ]);
    expect((await match('REVENUE IN 2025')).query?.filters).toBeUndefined();
  });

  it('leaves a value to the model when the metric has its own rule for that column', async () => {
    const status = {
      name: 'status',
      names: ['status'],
      table: 'orders',
      sql: 'status',
      values: {},
      reads: [{ table: 'orders', column: 'status' }],
    };
    const model = { ...context.model, dimensions: [status] };
    expect(
      (await matchDirect('unpaid orders', { ...context, model, values: storing({ status: ['unpaid'] }) })).kind,
    ).toBe('none');
  });

  it('reuses an example only for the same question', async () => {
    const model = { ...context.model, examples: [{ question: 'Orders > 1.5 kg?', sql: 'SELECT 1' }] };
    const kinds = ['ＯＲＤＥＲＳ>1.5kg', 'orders > 15 kg', 'orders < 1.5 kg'].map(
      async (text) => (await matchDirect(text, { ...context, model })).kind,
    );
    expect(await Promise.all(kinds)).toEqual(['example', 'none', 'none']);
  });

  it.each([
    ['as a bar chart', 'bar'],
    ['换成饼图', 'pie'],
    ['用折線圖展示', 'line'],
    ['show it as a table please', 'table'],
    ['not a pie', undefined],
    ['revenue as a pie', undefined],
  ])('reads the chart in %s', async (text, chart) => {
    const match = await ask(text);
    expect(match.kind === 'chart' ? match.chart : undefined).toBe(chart);
  });

  it('reports the words that it could not read, and takes values that were looked up for them', async () => {
    const question = '上个月星辰科技的销售额';
    const found = (...names) => names.map((name) => ({ dimension: 'customer', text: '星辰科技', values: [name] }));
    expect((await ask(question)).unread).toEqual([{ text: '星辰科技', from: 3, to: 7, around: '上个月星辰科技的' }]);
    expect((await matchDirect(question, { ...context, extraValues: found('星辰科技有限公司') })).query.filters).toEqual(
      [{ field: 'customer', op: 'in', values: ['星辰科技有限公司'] }],
    );
    const { options } = await matchDirect(question, { ...context, extraValues: found('星辰科技一厂', '星辰科技二厂') });
    expect(options.map(({ label }) => label)).toEqual(['客户：星辰科技一厂', '客户：星辰科技二厂']);
  });

  it('refuses a very long message', async () => {
    expect((await ask(`revenue ${'by region and '.repeat(280)}channel`)).kind).toBe('none');
  });

  it('gives only queries that compile, and no match once an unknown word is added', { timeout: 60_000 }, async () => {
    const phrases =
      `revenue|orders|buyers|refund rate|new customers|by region|by category|by month|products|top 3|highest|East|App|
      Food|excluding|and|or|vs|last month|2025|yoy|share|cumulative|trend|over 5k|sorted|what about|销售额|各渠道|每周|前五|环比|呢|占比`.split(
        /\s*\|\s*/,
      );
    const text = fc.array(fc.constantFrom(...phrases), { minLength: 1, maxLength: 4 }).map((words) => words.join(' '));
    let matched = 0;
    const property = fc.asyncProperty(text, text, async (first, second) => {
      const turns = [`revenue ${first}`, second];
      for (const match of [await ask(turns[0]), await ask(...turns)].filter(({ kind }) => kind === 'query')) {
        matched += 1;
        expect(compiled(match.query).sql).toContain('SELECT');
        for (const step of suggestFollowUps(match.query, context.model, 'en')) compiled(step.query);
      }
      expect((await ask(turns[0], `${second} blorp`)).kind).toBe('none');
    });
    await fc.assert(property, { seed: 3, numRuns: 200 });
    expect(matched).toBeGreaterThan(50);
  });
});

describe('suggestions', () => {
  it('offers no top 5 of five, and splits no count by what it counts', async () => {
    const offered = async (model) =>
      (await suggestQuestions({ ...context, model, language: 'en', count: 12 })).join('\n');
    expect(await offered(context.model)).toMatch(/Top 5/);
    expect(await offered(context.model)).not.toMatch(/Top 5 channels/);
    const { metrics, dimensions } = context.model;
    const counted = await offered({
      ...context.model,
      metrics: metrics
        .filter(({ name }) => name === 'units')
        .map((each) => ({ ...each, names: ['number of categories'] })),
      dimensions: dimensions.filter(({ name }) => name === 'category'),
    });
    expect(counted).toContain('Number of categories by month');
    expect(counted).not.toMatch(/by category|Top 5/);
  });

  it.each(['en', 'zh-CN'])('gives starters in %s that are answered directly', async (language) => {
    const starters = await suggestQuestions({ ...context, language, count: 5 });
    expect(new Set(starters).size).toBe(5);
    for (const text of starters)
      expect([detectLanguage(text, 'en'), (await ask(text)).kind]).toEqual([language, 'query']);
  });

  it.each([
    ['why did revenue fall in the East last month?', 'en', 'Revenue for East last month'],
    ['ordrs by chanel last mnoth', 'en', 'Orders by channel last month'],
    ['median revenue november', 'en', 'Revenue in November'],
    ['Last month, median revenue', 'en', 'Revenue last month'],
    ['上个月各渠道退款率的中位数', 'zh-CN', '上个月各渠道的退款率'],
  ])('stays near %s', async (question, language, nearest) => {
    expect((await suggestQuestions({ ...context, question, language, count: 3 }))[0]).toBe(nearest);
  });

  it('offers next steps that keep the period and the filters', async () => {
    const { query } = await ask('上个月华东的销售额');
    const steps = suggestFollowUps(query, context.model, 'zh-CN');
    expect(steps.map(({ label }) => label)).toEqual(['按渠道', '按天', '看环比']);
    for (const step of steps) expect(step.query).toMatchObject(query);
  });
});

describe('the question as understood', () => {
  it.each([
    ['monthly sales in 2025 for 华东, yoy', 'Revenue by month · region: East · 2025 · vs a year earlier'],
    ['top 3 cities by AOV in each channel', 'Top 3 cities by average order value in each channel'],
    ['categories with margin below 42.5%', 'Gross margin by category · gross margin < 42.5%'],
    ['上个月不含直播的各地区销售额和订单数', '各地区销售额、订单数 · 渠道：不含直播 · 2026年11月'],
    ['每月销量最低的两个品类', '每月销量最低的2个品类'],
  ])('%s', async (question, title) => {
    const { query } = await ask(question);
    const stored = JSON.parse(JSON.stringify(describeQuery(query, context.model)));
    expect(metricQueryText(query, stored, detectLanguage(question, 'en'))).toBe(title);
  });
});
