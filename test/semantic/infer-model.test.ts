import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { createLog } from '../../src/base/log.js';
import { openCatalog } from '../../src/catalog/catalog.js';
import { openDriver } from '../../src/datasources/duckdb/driver.js';
import { importFiles } from '../../src/datasources/file/import-files.js';
import { matchDirect } from '../../src/matcher/questions/match.js';
import { compileMetricQuery } from '../../src/semantic/compiler/compile.js';
import { guessNumberRole } from '../../src/semantic/infer/column-role.js';
import { inferModel } from '../../src/semantic/infer/infer-model.js';
import { file } from '../datasources/file/files.js';
import { testCalendar } from '../support/agent-data.js';
import { createTestReader } from '../support/data-reader.js';

const folder = mkdtempSync(join(tmpdir(), 'tabletalk-infer-'));
const drivers = [];
afterAll(async () => {
  await Promise.all(drivers.map((driver) => driver.close()));
  rmSync(folder, { recursive: true });
});

/** Gives a function that answers with sorted rows, with the options of a question back, or with `model`. */
async function about(files: Record<string, string>) {
  const target = join(folder, `d${drivers.length}.duckdb`);
  const driver = openDriver({
    url: `duckdb:${target}`,
    timeoutMs: 10_000,
    maxRows: 100,
    timezone: 'UTC',
    concurrency: 2,
  });
  drivers.push(driver);
  await importFiles(
    Object.entries(files).map(([name, text]) => file(`${name}.csv`, text)),
    target,
  );
  const schema = await driver.introspect();
  const model = inferModel(schema, driver.dialect);
  const reader = await createTestReader({ driver }, { model });
  const store = { get: async () => undefined, set: async () => {} };
  const values = (await openCatalog({ schema, model, store, key: 'test', log: createLog('silent') })).valuesFor(reader);
  const calendar = testCalendar('2024-03-10');
  return async (question: string) => {
    const match = await matchDirect(question, { model: reader.model, values, calendar });
    if (match.kind === 'clarify') return `? ${match.options.map(({ label }) => label).join(', ')}`;
    if (match.kind !== 'query') return 'model';
    const { rows } = await reader.read(
      compileMetricQuery(match.query, { ...reader, calendar, dataTimezone: 'UTC' }).sql,
    );
    return rows
      .map((row) => row.join(' '))
      .sort()
      .join(', ');
  };
}

describe('a Chinese sheet', async () => {
  const ask = await about({
    销售: `订单号,日期,地区,年份,单价,销售额（万元）,毛利率,手机,手机,工资
      1,2024-01-05,华东,2024,10,100.10,10%,13800000001,13800000004,1
      2,2024-02-05,华东,2024,20,200.20,20%,13800000002,13800000005,2
      3,2024-02-06,华南,2024,60,250,60%,13800000003,13800000006,3`,
  });
  test.each([
    ['销售额 by 地区', '华东 300.30, 华南 250.00'],
    ['上个月华东的销售额', '200.20'],
    ['总销售额', '550.30'],
    ['每月销售额', '2024-01-01 100.10, 2024-02-01 450.20'],
    ['销售额最高的地区', '华东 300.30'],
    ['销售额超过260的地区', '华东 300.30'],
    ['各地区平均单价', '华东 15, 华南 60'],
    ['单价最大值', '60'],
    ['单价最小值', '10'],
    ['单价合计', '90'],
    ['各地区记录数', '华东 2, 华南 1'],
    ['单价', '? 平均单价, 单价最大值, 单价最小值'],
    ['各地区毛利率', '? 平均毛利率, 毛利率最大值, 毛利率最小值'],
    ['订单号合计', 'model'],
    ['平均年份', 'model'],
    ['工资最大值', 'model'],
    ['手机_2最大值', 'model'],
  ])('%s', async (question, answer) => expect(await ask(question)).toBe(answer));
});

describe('an English sheet', async () => {
  const ask = await about({
    'Q1 orders': `Order ID,order_date,Region,unit_price,Qty,cost,Total Cost,age,widgets,tax,tax,year
      1,2024-01-05,North,10,1,1,11,30,1,1,5,2024
      2,2024-02-05,North,20,2,2,12,40,2,1,5,2024
      3,2024-02-06,South,60,4,3,13,50,6,1,5,2024`,
  });
  test.each([
    ['qty by region', 'North 3, South 4'],
    ['total qty last month', '6'],
    ['qty by order date', '2024-01-05 1, 2024-02-05 2, 2024-02-06 4'],
    ['average unit price by region', 'North 15, South 60'],
    ['avg age', '40'],
    ['average qty by region', 'North 1.5, South 4'],
    ['average qty per month', 'model'],
    ['average unit price last month', '40'],
    ['max unit price in North', '20'],
    ['min age', '30'],
    ['total unit price', '90'],
    ['total cost', '36'],
    ['cost', '6'],
    ['how many rows', '3'],
    ['age by region', '? average age, maximum age, minimum age'],
    ['widgets', '? total widgets, average widgets'],
    ['tax', '? tax, tax 2'],
    ['tax 2', '15'],
    ['total order id', 'model'],
    ['average year', 'model'],
  ])('%s', async (question, answer) => expect(await ask(question)).toBe(answer));
});

test('settles nothing that the data leaves open', async () => {
  const ask = await about({
    online: 'ordered,shipped,amount,qty\n2024-01-31,2024-02-01,5,1',
    retail: 'birth date,amount,fee\n2024-02-01,7,2',
    abroad: 'currency,revenue\nUSD,1\nJPY,100',
  });
  expect(await ask('qty')).toBe('1');
  expect(await ask('qty last month')).toBe('model');
  expect(await ask('fee last month')).toBe('model');
  expect(await ask('amount')).toBe('? online amount, retail amount');
  expect(await ask('retail amount')).toBe('7');
  expect(await ask('revenue')).toBe('model');
});

test.each([
  ['amount', 'sales|Net Revenue|total_price|units sold|amount_usd|Profit ($)|销量|实付金额|运费|总价|退款|点击量'],
  [
    'reading',
    'price|Discount|conversion_rate|score|closing balance|Cost per Unit|Unit Cost|年龄|库存数量|累计销售额|成本价|评分|增长(%)',
  ],
  ['label', 'id|customerId|SKU|zip|Year|fiscal_year|sales_year|month|status|latitude|序号|工号|月份|邮编|column_1'],
  ['unsure', 'sales rep|weight|value|2023|人数'],
])('%s columns', (role, names) => {
  const roles = names
    .split('|')
    .map((name) => [name, guessNumberRole({ name, type: 'number', nativeType: 'bigint', nullable: true })]);
  expect(roles.filter(([, found]) => found !== role)).toEqual([]);
});
