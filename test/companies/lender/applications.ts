// Applications and their decisions. This table is live through this morning.
import type { Warehouse } from '../warehouse.js';
import { date, datetime, inWeek, month, season, today } from './calendar.js';
import { type Customer, channelMix } from './customers.js';
import type { Dice } from './dice.js';
import { managersPerBranch, products } from './reference.js';

export type Application = ReturnType<typeof decide> & { readonly id: number };

const branchMix = [1, 1, 1, 2, 2, 3, 4, 4, 4, 4, 5, 6, 6, 7, 8, 8, 9, 10];
const reasons = ['征信不良', '征信不良', '多头借贷', '多头借贷', '收入不足', '资料不全', '疑似欺诈', '其他'];

export function createApplications(customers: readonly Customer[], dice: Dice) {
  const applications: Application[] = [];
  let registered = 0;
  for (let day = 0; day <= today; day++) {
    while (customers[registered]?.day <= day) registered++;
    const add = (mean: number, fixed: { branch?: number; channel?: number } = {}) => {
      for (let left = dice.around(mean); left > 0; left--) {
        const customer = customers[dice.between(dice.chance(0.6) ? Math.max(0, registered - 150) : 0, registered - 1)];
        const { branch = dice.pick(branchMix), channel = dice.pick(channelMix) } = fixed;
        if (month(day) === '2026-07' && branch === 4 && dice.chance(0.9)) continue;
        applications.push({ id: applications.length + 1, ...decide(day, customer, branch, channel, dice) });
      }
    };
    add((day === today ? 12 : 44) * season(day));
    if (month(day) === '2026-04') add(20, { channel: 1 });
    if (inWeek(day, '2026-12-07')) add(20, { branch: 6 });
  }
  return applications;
}

function decide(day: number, customer: Customer, branch: number, channel: number, dice: Dice) {
  const product = dice.pick(customer.merchant ? [3, 4, 4, 5] : [1, 1, 2]);
  const grade = dice.pick(['A', 'B', 'B', 'C', 'C', 'D']);
  const odds = { A: 0.8, B: 0.6, C: 0.42, D: 0.2 }[grade] * (month(day) === '2026-08' && channel === 4 ? 0.15 : 1);
  const isPending = dice.chance([0.8, 0.4, 0.15][today - day] ?? 0);
  const status = isPending ? 10 : dice.chance(0.04) ? 40 : dice.chance(odds) ? 20 : 30;
  const raised = month(day) === '2026-10' && product === 5 ? 3.2 : 1;
  const asked = Math.round((products[product - 1].yuan * raised * dice.between(60, 160)) / 100_000) * 1000;
  const approved = status === 20 ? (asked * dice.between(7, 10)) / 10 : null;
  const manager = (branch - 1) * managersPerBranch + dice.between(1, managersPerBranch);
  return { day, customer, branch, channel, product, grade, status, asked, approved, manager };
}

function campaignOn(day: number) {
  const monthAndDay = date(day).slice(5);
  if (monthAndDay <= '01-15') return '开门红';
  if (monthAndDay >= '06-10' && monthAndDay <= '06-20') return '年中免息';
  return monthAndDay >= '11-01' && monthAndDay <= '11-11' ? '双11备货' : null;
}

export function applicationTables(applications: readonly Application[], dice: Dice): Warehouse {
  return {
    dwd_application: {
      comment: '进件，实时同步',
      columns: {
        id: ['integer'],
        customer_id: ['integer'],
        branch_id: ['integer'],
        product_id: ['integer'],
        channel_id: ['integer'],
        manager_id: ['integer', '客户经理'],
        apply_time: ['datetime'],
        apply_amt: ['decimal', '申请金额，元'],
        approved_amt: ['decimal', '批核金额，元'],
        status: ['integer', '10 审批中，20 通过，30 拒绝，40 客户撤回'],
        reject_reason: ['text'],
        risk_grade: ['text', 'A 最好'],
        review_minutes: ['integer', '审批耗时，分钟'],
        campaign: ['text', '活动，仅活动期间有值'],
        is_test: ['integer', '1 测试'],
      },
      key: ['id'],
      indexes: [['apply_time']],
      rows: applications.map(({ id, day, customer, status, ...rest }) => [
        id,
        customer.id,
        rest.branch,
        rest.product,
        rest.channel,
        rest.manager,
        datetime(day, day === today ? dice.between(7 * 3600, 10 * 3600) : dice.second()),
        rest.asked,
        rest.approved,
        status,
        status === 30 ? dice.pick(reasons) : null,
        rest.grade,
        status === 20 || status === 30 ? dice.between(2, customer.merchant ? 240 : 30) : null,
        dice.chance(0.6) ? campaignOn(day) : null,
        Number(customer.isTest),
      ]),
    },
  };
}
