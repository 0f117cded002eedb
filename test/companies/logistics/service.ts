import { dateTime, day, days, daysWithToday, epochMs, hour, now, today } from './calendar.js';
import { createDice, type Row, round, table } from './tables.js';
import type { Waybill } from './waybills.js';

function claimRows(waybills: Waybill[]) {
  const { chance, pick, between } = createDice(7);
  const rows: Row[] = [];
  for (const bill of waybills) {
    const filed = bill.arrives + between(2, 40) * hour;
    const flooded = bill.when.date >= '2026-10-01' && bill.when.date <= '2026-10-25' && chance(0.035);
    if (filed >= today || !(flooded || chance(0.022))) continue;
    const status = today - filed < between(2, 9) * day ? 0 : chance(0.18) ? 2 : 1;
    const asked = round(between(40, 260));
    const type = flooded ? '水湿' : pick(['破损', '破损', '破损', '丢失', '延误', '延误', '水湿', '短少']);
    rows.push([
      rows.length + 1,
      bill.id,
      dateTime(filed),
      type,
      status,
      asked,
      status === 1 ? round(asked * between(0.6, 1)) : 0,
      Number(chance(0.01)),
    ]);
  }
  return rows;
}

function complaintRows(waybills: Waybill[]) {
  const { chance, pick, between, whole } = createDice(8);
  const rows: Row[] = [];
  for (const bill of waybills) {
    const rude = bill.when.date >= '2026-11-16' && bill.when.date <= '2026-11-20' && chance(0.1);
    const filed = bill.created + between(3, 48) * hour;
    if (filed >= today || !(rude || chance(bill.late ? 0.15 : 0.025))) continue;
    const type = rude ? '服务态度' : pick(['时效慢', '时效慢', '服务态度', '乱收费', '虚假签收', '其他']);
    const closed = today - filed > between(1, 6) * day;
    rows.push([
      rows.length + 1,
      bill.id,
      epochMs(filed),
      type,
      pick(['热线', '热线', '在线客服', '监管转办']),
      Number(closed),
      closed && chance(0.7) ? whole(1, 5) : null,
    ]);
  }
  return rows;
}

function eventRows() {
  const { around, chance, between, skewed, pick } = createDice(9);
  const steps = [
    ['open', 1],
    ['quote', 0.72],
    ['fill_address', 0.68],
    ['submit', 0.75],
    ['pay', 0.86],
  ] as const;
  const rows: Row[] = [];
  let users = 0;
  for (const when of daysWithToday.slice(-days.length / 2)) {
    for (let left = around(26 * when.season); left > 0; left--) {
      const user = users < 20 || chance(0.35) ? ++users : users - skewed(users, 3);
      const platform = ['iOS', 'Android', 'H5'][user % 3];
      let moment = when.start + between(7, 22) * hour;
      for (const [event, rate] of steps) {
        moment += pick([20, 45, 90]) * 1000;
        if (moment >= now || !chance(rate)) break;
        rows.push([user, event, epochMs(moment), platform]);
      }
    }
  }
  return rows;
}

export function serviceTables(waybills: Waybill[]) {
  return {
    t_claim: table(
      '理赔单',
      `*claim_id integer | waybill_id bigint | filed_at datetime 报案时间 | claim_type text | status integer 0审核中 1已赔付 2已拒赔
      | asked_amt decimal 索赔金额（元） | paid_amt decimal 赔付金额（元） | is_deleted integer`,
      claimRows(waybills),
    ),
    t_complaint: table(
      '投诉工单',
      `*ticket_id integer | waybill_id bigint | create_ts bigint 毫秒时间戳 | complaint_type text | source text
      | is_closed integer 1已结案 | score integer 回访满意度1-5，未回访为空`,
      complaintRows(waybills),
    ),
    log_app_event: table(
      '线上寄件埋点，实时',
      `user_id integer | event text open打开 quote查运费 fill_address填地址 submit提交 pay支付
      | ts bigint 毫秒时间戳 | platform text`,
      eventRows(),
      ['ts', 'user_id'],
    ),
  };
}
