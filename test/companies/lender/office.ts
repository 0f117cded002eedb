// Advertising, complaints, targets, budgets and expenses.
import type { Warehouse } from '../warehouse.js';
import { date, datetime, inWeek, loadedDays, month, months, season, today } from './calendar.js';
import type { Dice } from './dice.js';
import { branches } from './reference.js';

const placements = [
  [1, '信息流', 2600],
  [1, '开屏', 500],
  [3, '开屏', 400],
  [2, '关键词', 1400],
  [2, '品牌专区', 800],
  [3, '信息流', 1100],
  [4, '导流位', 1800],
] as const;
const subjects = [
  ['人力', 12_000],
  ['房租', 4000],
  ['征信数据', 2500],
  ['诉讼', 1200],
  ['差旅', 900],
] as const;
const branchTargets = [560, 380, 190, 720, 200, 370, 180, 390, 190, 180];

export function officeTables(dice: Dice): Warehouse {
  return {
    dws_ad_spend: {
      comment: '广告消耗，媒体对账后入库，晚四天',
      columns: {
        stat_date: ['date'],
        channel_id: ['integer'],
        placement: ['text', '广告位'],
        cost: ['decimal', '元'],
        impressions: ['integer'],
        clicks: ['integer'],
      },
      rows: loadedDays.slice(0, today - 4).flatMap((day) =>
        placements.map(([channel, placement, yuan]) => {
          const cut = month(day) === '2026-06' && channel === 2 ? 0.15 : 1;
          const surge = month(day) === '2026-11' && placement === '开屏' ? 5 : 1;
          const cost = dice.around(yuan * season(day) * cut * surge);
          return [date(day), channel, placement, cost, dice.around(cost * 28), dice.around(cost / (2 + channel / 2))];
        }),
      ),
    },
    t_complaint: {
      comment: '客户投诉',
      columns: {
        id: ['integer'],
        branch_id: ['integer'],
        created_at: ['datetime'],
        category: ['text'],
        source: ['text', '投诉来源'],
        status: ['integer', '0 处理中，1 已办结'],
        is_deleted: ['integer', '1 重复单，已删除'],
      },
      key: ['id'],
      rows: loadedDays.flatMap((day) => complaintsOn(day, dice)).map((row, at) => [at + 1, ...row]),
    },
    t_branch_target: {
      comment: '分公司月度目标',
      columns: {
        target_month: ['text', '如 2026-11'],
        branch_id: ['integer'],
        loan_target_wan: ['decimal', '放款目标，万元'],
      },
      key: ['target_month', 'branch_id'],
      rows: months.flatMap((name, index) =>
        branchTargets.map((wan, at) => [name, at + 1, dice.around(wan * (0.65 + index * 0.011))]),
      ),
    },
    t_marketing_budget: {
      comment: '渠道月度投放预算',
      columns: { ym: ['integer', '如 202611'], channel_id: ['integer'], budget: ['decimal', '元'] },
      rows: months.flatMap((name) =>
        [105, 72, 50, 58].map((thousands, at) => [
          Number(name.replace('-', '')),
          at + 1,
          dice.around(thousands) * 1000,
        ]),
      ),
    },
    dws_expense_month: {
      comment: '月度运营费用，月结后入库',
      columns: {
        fin_month: ['date', '当月 1 日'],
        branch_id: ['integer'],
        subject: ['text', '费用科目'],
        amount: ['decimal', '元'],
      },
      rows: months
        .slice(0, -1)
        .flatMap((name) =>
          branches.flatMap((_, at) =>
            subjects.map(([subject, yuan]) => [
              `${name}-01`,
              at + 1,
              subject,
              dice.around(name === '2026-03' && subject === '诉讼' ? yuan * 7 : yuan),
            ]),
          ),
        ),
    },
  };
}

function complaintsOn(day: number, dice: Dice) {
  const some = (mean: number, category?: string, source?: string) =>
    Array.from({ length: dice.around(mean) }, () => [
      dice.between(1, branches.length),
      datetime(day, dice.second()),
      category ?? dice.pick(['催收态度', '息费争议', '征信异议', '扣款异常', '其他']),
      source ?? dice.pick(['热线', '热线', '在线客服', '监管转办']),
      Number(today - day > dice.between(1, 12)),
      Number(dice.chance(0.04)),
    ]);
  return [
    ...some(2 * season(day)),
    ...some(month(day) === '2026-09' ? 2.5 : 0, '息费争议'),
    ...some(inWeek(day, '2026-11-09') ? 4 : 0, undefined, '监管转办'),
  ];
}
