import { afterAll, beforeAll, expect, it } from 'vitest';
import { listNamePhrases } from '../../../src/catalog/lookups/name-phrases.js';
import { matchDirect } from '../../../src/matcher/questions/match.js';
import type { MetricQuery } from '../../../src/semantic/queries/metric-query.js';
import { type Modelled, modelled } from '../../semantic/modelled.js';
import { testCalendar } from '../../support/agent-data.js';
import { type TestDatabase, testEngines } from '../../support/databases.js';

const stored = {
  region: ['华东', '华南'],
  office: ['杭州分公司', '苏州分公司'],
  goods: ['30天卡', '明日之星', '十月稻田'],
};

let database: TestDatabase;
let books: Modelled;
beforeAll(async () => {
  database = await testEngines[0].create(`
    CREATE TABLE dim_store (id INTEGER PRIMARY KEY, store_name TEXT, region TEXT, office TEXT);
    CREATE TABLE sales (store_id INT REFERENCES dim_store (id), day DATE, goods TEXT, amount REAL, goal REAL,
      refund REAL, ads REAL, minutes REAL, qty INT, late REAL);
    INSERT INTO sales (day) VALUES ('2026-01-02');`);
  books = await modelled(
    database,
    `
tables: { sales: { time: day } }
metrics:
  revenue: { names: [销售额（元）], table: sales, sql: sum(amount), format: currency }
  orders: { names: [订单数], table: sales, sql: count(*) }
  sold: { names: [商品销量, 销量], table: sales, sql: sum(qty) }
  refunded: { names: [退款金额], table: sales, sql: sum(refund), format: currency }
  refunds: { names: [退款笔数], table: sales, sql: count(refund) }
  ads: { names: [广告费用], table: sales, sql: sum(ads), format: currency }
  wait: { names: [平均配送时长], table: sales, sql: avg(minutes) }
  goal: { names: [目标], table: sales, sql: sum(goal), format: currency }
  attainment: { names: [目标完成率], table: sales, sql: sum(amount) / sum(goal), format: percent }
  late: { names: [30+逾期率], table: sales, sql: sum(late) / sum(amount), format: percent }
dimensions:
  store: { names: [门店], table: dim_store, sql: store_name }
  region: { names: [大区], table: dim_store, sql: region }
  office: { names: [机构], table: dim_store, sql: office }
  goods: { names: [商品], table: sales, sql: goods }`,
  );
}, 60_000);
afterAll(() => database?.drop());

async function ask(dialogue: string, { model = books.reader.model, lists = stored } = {}) {
  const values = { ofDimension: async ({ name }) => ({ values: lists[name] ?? [], complete: true }) };
  let previous: MetricQuery | undefined;
  for (const turn of dialogue.split(' > '))
    previous = (await matchDirect(turn, { model, values, calendar: testCalendar('2026-12-16'), previous })).query;
  return previous;
}

it.each([
  ['把上月销售额给我一下😊', '上月销售额'],
  ['上月销售额怎么样了', '上月销售额'],
  ['全国11月整月销售额多少万', '11月销售额'],
  ['上月所有门店的总销售额', '上月销售额'],
  ['上月华东华南销售额', '上月华东和华南的销售额'],
  ['华东和华南哪个上月销售额高', '上月华东和华南的销售额'],
  ['上月销售额华东是多少', '上月华东销售额'],
  ['上月，华东，销售额', '上月华东销售额'],
  ['华东那边上月销售额', '上月华东销售额'],
  ['上月华东门店销售额', '上月华东销售额'],
  ['杭州上月销售额', '杭州分公司上月销售额'],
  ['门店维度看下上月销售额', '上月各门店销售额'],
  ['上月销售额主要来自哪些门店', '上月各门店销售额'],
  ['上月销售额哪个门店最高', '上月销售额最高的门店'],
  ['上月哪个门店销售额高', '上月销售额最高的门店'],
  ['销售额最高的三家门店 上月', '上月销售额前三的门店'],
  ['上月销售额最高的门店前三名', '上月销售额前三的门店'],
  ['上月商品销量top10', '上月销量前十的商品'],
  ['上月销售额中华东占多少', '上月华东销售额占比'],
  ['上月华东销售额在全公司占多少', '上月华东销售额占比'],
  ['上月各门店的订单占比', '上月各门店订单数占比'],
  ['昨天接了多少单', '昨天订单数'],
  ['上月销售额和同比增长率', '上月销售额同比'],
  ['上月销售额是多少？环比涨了没', '上月销售额环比'],
  ['上月广告费用花了多少', '上月广告费用'],
  ['上月配送时长多久', '上月平均配送时长'],
  ['上月完成率是百分之多少', '上月目标完成率'],
  ['11月30+逾期率', '11月的30+逾期率'],
  ['11月30天卡销售额', '11月的30天卡销售额'],
  ['华东的店上月销售额', '上月华东销售额'],
  ['11月上旬销售额', '11月1日到10日销售额'],
  ['上个月下旬销售额', '11月21日到30日销售额'],
  ['11月销售额不分商品', '11月销售额'],
  ['上月各门店各商品销售额 > 不分商品', '上月各门店销售额'],
  ['上月华东销售额 > 不限大区，全国的', '上月销售额'],
  ['上月华东销售额 > 全部大区的呢', '上月销售额'],
  ['上月销售额 > 再往前一个月呢', '10月销售额'],
  ['上月销售额有没有涨', '上月销售额环比'],
  ['上月各门店配送时长 > 哪家店最慢', '上月配送时长最高的门店'],
  ['上月销售额 > 订单数也看下', '上月销售额和订单数'],
  ['上月各门店销售额 > 最低的三个', '上月销售额最低的三家门店'],
])('reads %s as %s', async (spoken, plain) => {
  const query = await ask(plain);
  expect(query).toBeDefined();
  expect(await ask(spoken)).toEqual(query);
});

it.each([
  '上月各门店退款占比',
  '上月退款最多的门店',
  '上月销售额花了多少',
  '上月销售额多久',
  '上月销售额是百分之多少',
  '2025年当天销售额',
  '华东哪个销售额高',
  '本月目标做了多少',
  '本月目标到多少了',
  '上月华东门店销售额都是多少',
  '上月各门店商品销量前三',
  '上月华东销售额 > 全国销售额',
  '各门店销售额中华东占比',
  '上月华东销售额 > 华南也看下',
  '上月华东销售额 > 全国销售额呢',
  '上月各门店销售额和订单数 > 只要前三',
])('leaves %s to the model', async (dialogue) => {
  expect(await ask(dialogue)).toBeUndefined();
});

it.each([
  ['明日之星上月销售额', '明日之星', '2026-11-01'],
  ['上月明日之星销售额', '明日之星', '2026-11-01'],
  ['去年十月稻田的销售额', '十月稻田', '2025-01-01'],
  ['十月稻田11月销售额', '十月稻田', '2026-11-01'],
  ['十月稻田销售额', '十月稻田', undefined],
])('reads the stored name in %s, and not the date in that name', async (question, name, start) => {
  const { filters, period } = await ask(question);
  expect([filters, period?.start]).toEqual([[{ field: 'goods', op: 'in', values: [name] }], start]);
});

it.each(['明日之星', '十月稻田'])('offers all of %s to the search for names', async (name) => {
  const values = { ofDimension: async () => ({ values: [], complete: false }) };
  const context = { model: books.reader.model, values, calendar: testCalendar('2026-12-16') };
  expect(listNamePhrases((await matchDirect(`${name}的销售额`, context)).unread)).toContain(name);
});

it('does not take the country for the company if it sells abroad', async () => {
  expect(await ask('全国销售额', { lists: { ...stored, region: ['华东', '海外'] } })).toBeUndefined();
});

it('does not shorten a name to the end of another', async () => {
  const { model } = books.reader;
  const metrics = model.metrics.map((each) => (each.name === 'late' ? { ...each, names: ['订单完成率'] } : each));
  expect(await ask('上月完成率', { model: { ...model, metrics } })).toBeUndefined();
});
