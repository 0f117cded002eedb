import { expect, it } from 'vitest';
import { extractChineseName, parseCodeLabels } from '../../../src/app/drafting/profiling/column-comment.js';
import { testEngines } from '../../support/databases.js';
import { databaseOn, drafted } from './drafted.js';

it.each([
  ['订单金额（元），含运费', '订单金额'],
  ['Order amount / 订单金额', '订单金额'],
  ['【渠道】', '渠道'],
  ['VIP等级', 'VIP等级'],
  ['客户的城市', '客户城市'],
  ['性别1男2女', '性别'],
  ['已支付的订单', undefined],
  ['用户ID', undefined],
  ['非会员为空', undefined],
  ['Paid before 发货', undefined],
])('names a column commented "%s"', (comment, name) => expect(extractChineseName(comment)).toBe(name));

it.each([
  ['状态：1=待支付，2=已支付', 'number', { 1: '待支付', 2: '已支付' }],
  ['删除标志（0代表存在 2代表删除）', 'text', { 0: '存在', 2: '删除' }],
  ['性别 M男 F女', 'text', { M: '男', F: '女' }],
  ['状态 待支付1 已支付2 已取消3', 'number', {}],
  ['等级 1-3初级 4-6高级', 'number', {}],
  ['状态 1待支付 2已支付 3-PayPal', 'number', {}],
  ['近30天销量，含7天退货', 'number', {}],
  ['Status: 1 = paid, 9 = cancelled', 'number', { 1: 'paid', 9: 'cancelled' }],
  ['满100减20元', 'number', {}],
])('reads the codes in "%s"', (comment, type, codes) =>
  expect(Object.fromEntries(parseCodeLabels({ comment, type }))).toEqual(codes),
);

const tables = {
  kh: ['客户信息表', { id: ['integer PRIMARY KEY', '主键'], khmc: ['varchar(20)', '客户名称'] }],
  dd: [
    '订单主表',
    {
      id: ['integer PRIMARY KEY', '主键'],
      kh_id: ['integer', '客户ID'],
      je: ['decimal(8,2)', '订单金额（元）'],
      zt: ['integer', '订单状态：0-待支付，1-已支付，2-已取消，3-已完成'],
      qd: ['integer', '渠道 1门店 2小程序'],
      sc: ['integer', '删除标志(1正常 0删除)'],
      xdsj: ['date', '下单时间'],
      gxsj: ['date', '更新时间'],
    },
  ],
};

const duckdb = testEngines.find(({ name }) => name === 'duckdb');

it.skipIf(duckdb.missing)('drafts right numbers in Chinese where only the comments mean anything', async () => {
  const statements = Object.entries(tables).flatMap(([table, [about, columns]]) => [
    `CREATE TABLE ${table} (${Object.entries(columns).map(([name, [type]]) => `${name} ${type}`)})`,
    `COMMENT ON TABLE ${table} IS '${about}'`,
    ...Object.entries(columns).map(([name, [, comment]]) => `COMMENT ON COLUMN ${table}.${name} IS '${comment}'`),
  ]);
  const { draft, names, rows } = await drafted(
    await databaseOn(
      duckdb,
      `${statements.join(';\n')};
      INSERT INTO kh VALUES (1, '甲'), (2, '乙');
      INSERT INTO dd VALUES (1, 1, 10, 1, 1, 1, '2025-01-05', '2025-03-01'), (2, 2, 20, 1, 2, 1, '2025-02-05', '2025-03-01'),
        (3, 2, 40, 0, 2, 1, '2025-02-06', '2025-03-01'), (4, 1, 80, 1, 1, 0, '2025-02-07', '2025-03-01')`,
    ),
  );
  expect(names).toEqual(expect.arrayContaining(['销售额', '订单数', '订单金额', '客户', '渠道', '订单状态']));
  expect(draft.tables.dd.columns.qd.values).toEqual({ 1: ['门店'], 2: ['小程序'] });
  expect([draft.tables.dd.filter, draft.metrics.revenue.filter]).toEqual(['coalesce(sc, 1) = 1', 'zt NOT IN (0, 2)']);
  expect(
    await rows({ metrics: ['revenue'], by: ['客户'], period: { start: '2025-02-01', end: '2025-03-01' } }),
  ).toEqual([['乙', 20]]);
});

it('takes high numbers for codes when the column holds them, and a listed value for no name', () => {
  const column = { comment: '2已支付 3已结算 9已取消', type: 'number' };
  expect([...parseCodeLabels(column, ['3', '9']).keys()]).toEqual(['2', '3', '9']);
  expect(parseCodeLabels(column, ['3', '40']).size).toBe(0);
  expect(extractChineseName('线上/线下', ['线上', '线下'])).toBeUndefined();
});
