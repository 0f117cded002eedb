// The small tables that everything else points at. An id is a place in its list, from 1.
import type { Warehouse } from '../warehouse.js';
import { date, today } from './calendar.js';
import type { Dice } from './dice.js';

export const branches = [
  ['杭州', '华东'],
  ['苏州', '华东'],
  ['宁波', '华东'],
  ['深圳', '华南'],
  ['佛山', '华南'],
  ['成都', '西南'],
  ['重庆', '西南'],
  ['武汉', '华中'],
  ['长沙', '华中'],
  ['济南', '华北'],
];
export const products = [
  { name: '随心花', business: false, yuan: 15_000, rate: 0.2, terms: [1, 3, 3] },
  { name: '工薪贷', business: false, yuan: 40_000, rate: 0.16, terms: [3, 3, 6] },
  { name: '周转', business: true, yuan: 60_000, rate: 0.15, terms: [1] },
  { name: '商户贷', business: true, yuan: 90_000, rate: 0.13, terms: [3, 6] },
  { name: '税票贷', business: true, yuan: 130_000, rate: 0.11, terms: [3, 6] },
];
const channels = [
  ['短视频', '线上'],
  ['搜索', '线上'],
  ['朋友圈', '线上'],
  ['助贷平台', '合作'],
  ['地推', '线下'],
  ['转介绍', '线下'],
  ['自然流量', '线上'],
];
export const managersPerBranch = 5;
export const firstCollector = branches.length * managersPerBranch + 1;
export const collectors = 12;

export function referenceTables(dice: Dice): Warehouse {
  const names = new Set<string>();
  while (names.size < firstCollector - 1 + collectors) names.add(dice.name());
  return {
    dim_branch: {
      comment: '分公司',
      columns: { id: ['integer'], name: ['text', '分公司名称'], region: ['text', '大区'] },
      key: ['id'],
      rows: branches.map(([city, region], at) => [at + 1, `${city}分公司`, region]),
    },
    dim_product: {
      comment: '贷款产品',
      columns: {
        id: ['integer'],
        name: ['text'],
        biz_line: ['text', '业务线'],
        list_rate: ['decimal', '挂牌年利率，小数'],
      },
      key: ['id'],
      rows: products.map(({ name, business, rate }, at) => [at + 1, name, business ? '小微' : '消费', rate]),
    },
    dim_channel: {
      comment: '获客渠道',
      columns: { id: ['integer'], name: ['text'], channel_type: ['text', '线上、线下或合作'] },
      key: ['id'],
      rows: channels.map((channel, at) => [at + 1, ...channel]),
    },
    dim_funder: {
      comment: '资金方',
      columns: { id: ['integer'], name: ['text'], cost_rate: ['decimal', '年化资金成本，小数'] },
      key: ['id'],
      rows: [
        [1, '自有资金', 0.03],
        [2, '青岚银行', 0.052],
        [3, '望川信托', 0.071],
        [4, '栖禾消金', 0.064],
      ],
    },
    dim_staff: {
      comment: '员工',
      columns: {
        id: ['integer'],
        name: ['text'],
        job: ['text', '岗位'],
        branch_id: ['integer', '总部员工为空'],
        email: ['text'],
        phone: ['text'],
        hire_date: ['date'],
        leave_date: ['date', '在职为空'],
      },
      key: ['id'],
      rows: [...names].map((name, at) => {
        const isManager = at + 1 < firstCollector;
        return [
          at + 1,
          name,
          isManager ? '客户经理' : '催收员',
          isManager ? Math.floor(at / managersPerBranch) + 1 : null,
          `staff${at + 1}@example.com`,
          dice.phone(),
          `${dice.between(2019, 2024)}-0${dice.between(1, 9)}-15`,
          at % 13 === 7 ? date(today - 1) : null,
        ];
      }),
    },
  };
}
