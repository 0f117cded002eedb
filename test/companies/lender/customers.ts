// Who borrows: people, the firms that some of them own, and what they do in the app.
import type { Warehouse } from '../warehouse.js';
import { date, datetime, dayOf, epochMs, loadedDays, month, season, today } from './calendar.js';
import type { Dice } from './dice.js';
import { branches } from './reference.js';

export interface Customer {
  readonly id: number;
  readonly day: number;
  readonly channel: number;
  readonly merchant: number | null;
  readonly isTest: boolean;
}

export const channelMix = [1, 1, 1, 2, 2, 3, 4, 4, 4, 5, 6, 7];
const merchantCount = 20_500;
const letters = '岚禾澄栖沐屿桐晟珩霖芮朔棠翎澜祺昀璟榕笙筠湛熠蔚铎峤岑苒';
const trades = [
  ['餐饮管理', '餐饮'],
  ['商贸', '批发零售'],
  ['机械', '制造'],
  ['物流', '物流'],
  ['装饰工程', '建筑'],
  ['科技', '服务'],
];

export function createCustomers(dice: Dice) {
  const customers: Customer[] = [];
  let merchants = 0;
  for (const day of loadedDays) {
    const channels = Array.from({ length: dice.around(19 * season(day)) }, () => dice.pick(channelMix));
    if (month(day) === '2026-01') channels.push(...Array(dice.around(9)).fill(6));
    for (const channel of channels) {
      const id = customers.length + 1;
      customers.push({ id, day, channel, merchant: id % 5 < 2 ? ++merchants : null, isTest: id % 97 === 0 });
    }
  }
  return customers;
}

export function customerTables(customers: readonly Customer[], dice: Dice): Warehouse {
  return {
    t_customer: {
      comment: '注册客户',
      columns: {
        id: ['integer'],
        real_name: ['text'],
        mobile: ['text'],
        gender: ['text', 'M 男，F 女'],
        age_band: ['text', '年龄段'],
        channel_id: ['integer', '注册渠道'],
        merchant_id: ['integer', '名下企业，个人客户为空'],
        reg_time: ['datetime'],
        is_test: ['integer', '1 测试账号'],
      },
      key: ['id'],
      rows: customers.map(({ id, day, channel, merchant, isTest }) => [
        id,
        dice.name(),
        dice.phone(),
        dice.pick(['M', 'M', 'M', 'F', 'F']),
        dice.pick(['22-29', '30-39', '30-39', '30-39', '40-49', '40-49', '50+', null]),
        channel,
        merchant,
        datetime(day, dice.between(0, 8 * 3600 - 1)),
        Number(isTest),
      ]),
    },
    t_merchant: {
      comment: '企业名录，含尚未注册的线索',
      columns: {
        id: ['integer'],
        legal_name: ['text', '工商全称'],
        industry: ['text'],
        is_deleted: ['integer', '1 已删除'],
      },
      key: ['id'],
      rows: Array.from({ length: merchantCount }, (_, at) => {
        const [trade, industry] = dice.pick(trades);
        const [city] = dice.pick(branches);
        const isDeleted = at > 12_000 && dice.chance(0.03);
        return [at + 1, `${city}${brand(at)}${trade}有限公司`, dice.chance(0.04) ? null : industry, Number(isDeleted)];
      }),
    },
    t_app_event: {
      comment: 'App 埋点，2026 年 8 月上线',
      columns: {
        device_id: ['integer', '访客'],
        event: ['text', 'open 打开，quota 测额，verify 实名，submit 提交'],
        os: ['text'],
        ts: ['bigint', '毫秒时间戳'],
      },
      rows: appEvents(dice),
    },
    t_credit_line: {
      comment: '循环授信额度',
      columns: {
        customer_id: ['integer'],
        limit_wan: ['decimal', '额度，万元'],
        start_date: ['date'],
        end_date: ['date', '最后有效日'],
      },
      rows: customers
        .filter(({ isTest }) => !isTest && dice.chance(0.2))
        .map(({ id, day, merchant }) => [
          id,
          dice.between(2, merchant ? 40 : 8),
          date(day),
          date(day + dice.pick([179, 364])),
        ]),
    },
  };
}

/** Three letters, different for each merchant. */
function brand(at: number) {
  const size = letters.length;
  const code = (at * 7919 + 311) % size ** 3;
  return [1, size, size ** 2].map((place) => letters[Math.floor(code / place) % size]).join('');
}

function appEvents(dice: Dice) {
  const rows: (string | number)[][] = [];
  let device = 0;
  for (let first = dayOf('2026-08-01'); first < today; first++) {
    for (let left = dice.around(38 * season(first)); left > 0; left--) {
      device++;
      const os = dice.pick(['Android', 'Android', 'iOS', 'HarmonyOS']);
      const second = dice.second();
      for (const [step, event] of ['open', 'quota', 'verify', 'submit'].entries()) {
        rows.push([device, event, os, epochMs(first, second + step * 90)]);
        if (!dice.chance(0.62)) break;
      }
      for (const later of [1, 2, 3, 7, 14, 30])
        if (first + later < today && dice.chance(0.3 / Math.sqrt(later)))
          rows.push([device, 'open', os, epochMs(first + later, dice.second())]);
    }
  }
  return rows;
}
