import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { listShopModel, listShopSql } from '../semantic/list-shop.js';
import { modelFrom } from '../semantic/modelled.js';
import { type RequestHarness, startRequestHarness } from '../support/request-harness.js';
import { sqlModelReply } from '../support/sample-project.js';

const access = [
  { who: 'finance', tables: '*' },
  { who: 'managers', tables: '*', modelSql: false },
  { who: 'regional', tables: ['sales', 'clients'], rows: { clients: "region = 'east'" }, hide: ['sales.amount'] },
];

let harness: RequestHarness;
beforeAll(async () => {
  harness = await startRequestHarness({ semantic: listShopModel, moreSql: listShopSql, agent: { access } });
});
afterAll(() => harness?.close());
const ask = (text: string, more = {}) => harness.ask(text, { as: 'finance@example.com', ...more });
const firstCells = ({ rows }) => rows.map(([cell]) => cell);

describe('a list', () => {
  it.each([
    ['列出昨天金额超过5000的订单', '订单明细 · 金额 > ¥5,000 · 2025年6月13日', ['A1019']],
    [
      'the 3 largest orders last week',
      '3 orders with the highest amount · Jun 2 – Jun 8, 2025',
      ['A1010', 'A1003', 'A1012'],
    ],
    ['order A1024', 'Orders · order no: A1024', ['A1024']],
    ['订单A1024的详情', '订单明细 · order no：A1024', ['A1024']],
    ['list cancelled orders last week', 'Orders · status: cancelled · Jun 2 – Jun 8, 2025', ['A1011', 'A1006']],
    ['上周的取消单明细', '取消单明细 · 2025年6月2日至6月8日', ['A1011', 'A1006']],
    ['华东有哪些客户', '客户明细 · 地区：华东', ['星辰科技有限公司']],
    ['what was the earliest order', 'Earliest order', ['A1001']],
  ])('answers %s with no model', async (question, understood, expected) => {
    const reply = await ask(question, { now: Date.parse('2025-06-14T04:00Z') });
    expect([reply.route, reply.understood, firstCells(reply)]).toEqual(['direct', understood, expected]);
  });

  it.each([
    '上个月的客户有哪些',
    '列出各地区的订单',
    'list orders over 5%',
    'list the largest customers',
    '列出金额在1到2万之间的订单',
  ])('does not guess at %s', async (question) => {
    harness.model.replies({ kind: 'chat', text: 'Asked the model.' });
    expect((await ask(question)).text).toBe('Asked the model.');
  });

  it('gives values as shown, and says how many rows there are in all', async () => {
    const { rows, totalRows, text, columnDetails } = await ask('the 3 largest orders last week');
    expect([rows[0], totalRows, text]).toEqual([
      ['A1010', '2025-06-07 09:00:00', '星辰科技有限公司', '1', '7500.75'],
      10,
      'Result: First 3 of 10 rows',
    ]);
    expect(columnDetails.slice(3)).toEqual([
      { label: 'Status', role: 'dimension', labels: { 1: 'paid' } },
      { label: 'Amount', role: 'measure', format: 'currency', unit: 'CNY', scale: 0.01 },
    ]);
  });

  it('is followed up, and opens the rows behind a figure', async () => {
    const say = async (text: string) => (await ask(text, { thread: 'list' })).understood;
    await say('list orders last week');
    expect(await say('only cancelled')).toBe('Orders · status: cancelled · Jun 2 – Jun 8, 2025');
    expect(await say('what about yesterday')).toBe('Orders · status: cancelled · Jun 14, 2025');
    expect(await say('sort by amount')).toBe('Orders · status: cancelled · Jun 14, 2025 · highest amount first');
    await say('revenue last week');
    expect(await say('list them')).toBe('Orders · counted in revenue · Jun 2 – Jun 8, 2025');
  });

  it('says why it has no chart', async () => {
    await ask('list orders last week', { thread: 'chart' });
    expect((await ask('as a pie chart', { thread: 'chart' })).notes).toContain(
      'Pie chart not shown: these rows are a list of records',
    );
  });

  it('looks up a name with its metrics', async () => {
    const { route, text, columns } = await ask('星辰科技现在什么情况');
    expect([route, columns.map(({ name }) => name)]).toEqual([
      'direct',
      ['name', 'region', 'phone', 'revenue', 'cancellations'],
    ]);
    expect(text).toMatch(/^客户：星辰科技有限公司；地区：华东；Phone：\*\*\*；销售额：¥/);
  });

  it('is a reply of the model, with labels and amounts as people type them', async () => {
    const filters = [
      { field: 'status', op: 'in', values: ['cancelled'] },
      { field: 'amount', op: '>', values: [3000] },
    ];
    harness.model.replies({ kind: 'list', table: 'sales', columns: ['order_no', 'clients.region'], filters });
    expect((await ask('anything big that fell through?')).rows).toEqual([
      ['A1021', null],
      ['A1016', 'east'],
    ]);
  });

  it('filters a metric by a scaled dimension in the unit that people type', async () => {
    harness.model.replies({
      kind: 'metric',
      metrics: ['cancellations'],
      filters: [{ field: 'size', op: '>', values: [3000] }],
    });
    expect((await ask('how much big stuff fell through?')).rows).toEqual([['2']]);
  });

  it('opens no rows to someone who has only metrics', async () => {
    const as = 'boss@example.com';
    expect((await ask('order A1024', { as })).error?.code).toBe('metrics_only');
    harness.model.replies(
      { kind: 'list', table: 'sales' },
      { kind: 'list', table: 'sales' },
      { kind: 'list', table: 'sales' },
    );
    expect(await ask('dump it all', { as })).toMatchObject({ status: 'refused', rows: [] });
    const lookup = await ask('how is Acme doing', { as });
    expect(lookup.columns.map(({ name }) => name)).toEqual(['revenue', 'cancellations']);
  });

  it('keeps to row rules, and leaves a hidden column out', async () => {
    const { columns, rows, totalRows } = await ask('list orders last week', { as: 'east@example.com' });
    expect(columns.map(({ name }) => name)).toEqual(['order_no', 'paid_at', 'customer', 'status']);
    expect([firstCells({ rows }), totalRows]).toEqual([['A1010', 'A1004'], 2]);
  });
});

it('reports a wrong title, detail or scale with its line', async () => {
  const { driver } = harness.database;
  const schema = await driver.introspect();
  const load = (entry: string) => () => modelFrom(`tables:\n  clients: ${entry}`, schema, driver.dialect);
  expect(load('{ title: nmae }')).toThrow(/:2.*no column "nmae"/);
  expect(load('{ details: [name, regoin] }')).toThrow(/no column or dimension "regoin"/);
  expect(load('{ columns: { name: { scale: 0.01 } } }')).toThrow(/only a number can have a scale/);
});

describe('free SQL', () => {
  let own: RequestHarness;
  beforeAll(async () => {
    own = await startRequestHarness({ semantic: listShopModel, moreSql: listShopSql });
  });
  afterAll(() => own?.close());
  const run = (sql: string, more = {}, question = 'a question for the model') => {
    own.model.replies(sqlModelReply(sql, more));
    return own.ask(question);
  };
  const cancelled = 'CASE WHEN status = 2 THEN 1 ELSE 0 END';

  it.each([
    ['SELECT SUM(amount) AS takings FROM sales WHERE id < 4', 'Takings: ¥10,501.05', '10501.05'],
    ['SELECT SUM(amount) / 100.0 AS takings FROM sales WHERE id < 4', 'Takings: ¥10,501.05', '10501.05'],
    [
      'WITH s AS (SELECT amount AS a FROM sales WHERE id < 4) SELECT SUM(a) * 1.0 / COUNT(*) AS usual FROM s',
      'Usual: ¥3,500.35',
      '3500.35',
    ],
    ['SELECT SUM(amount) / 1000000.0 AS wan FROM sales WHERE id < 4', 'Wan: 1.05', '1.050105'],
    [`SELECT AVG(${cancelled}) AS cancel_rate FROM sales WHERE id < 5`, 'Cancel rate: 25.0%', '0.25'],
    [`SELECT 100.0 * SUM(${cancelled}) / COUNT(*) AS cancel_pct FROM sales WHERE id < 5`, 'Cancel pct: 25.0%', '0.25'],
    ['SELECT COUNT(*) * 1.0 / COUNT(DISTINCT customer_id) AS each_one FROM sales WHERE id < 7', 'Each one: 2', '2'],
    ['SELECT status FROM sales WHERE id = 1', 'Status: cancelled', '2'],
  ])('shows %s from its source', async (sql, text, cell) => {
    const reply = await run(sql);
    expect([reply.text, Number(reply.rows[0]?.[0])]).toEqual([text, Number(cell)]);
  });

  it('takes the model’s word only where the source says nothing', async () => {
    const columns = [
      { name: 'lost', is: 'percent' },
      { name: 'took', is: 'currency', unit: 'USD' },
    ];
    const { text } = await run(`SELECT AVG(${cancelled}) AS lost, SUM(amount) AS took FROM sales WHERE id < 5`, {
      columns,
    });
    expect(text).toBe('Lost: 25.0%; Took: ¥13,001.30');
    expect((await run('SELECT COUNT(*) AS n FROM sales', { columns: 'nonsense' })).text).toBe('N: 37');
  });

  it('shows a list of orders as rows, with no lowest status', async () => {
    const { text } = await run('SELECT order_no, status, amount FROM sales WHERE id < 5');
    expect(text).toBe('Result: 4 rows');
  });

  it('names those that pass a condition, and not the best of them', async () => {
    const { text } = await run(
      'SELECT c.name, COUNT(*) AS n FROM sales s JOIN clients c ON c.id = s.customer_id WHERE c.id > 1 GROUP BY c.name HAVING COUNT(*) < 50 ORDER BY c.name',
    );
    expect(text).toBe('Matching · Customer: 2 (Acme, Bolt)');
  });

  it('gives no total across periods that are compared', async () => {
    const { text } = await run(
      "SELECT CASE WHEN ordered_on >= '2025-05-01' THEN 'later' ELSE 'earlier' END AS part, SUM(amount) AS took FROM orders GROUP BY 1 ORDER BY 1 DESC",
    );
    expect(text).toBe('Took · later: 5,501.05');
  });
});
