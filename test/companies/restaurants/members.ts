import { stores } from './catalog.js';
import { addDays, createDice, days, epochMs, type Row, season, table, weighted } from './tools.js';

const sources = weighted({ 扫码: 5, 公众号: 2, 老带新: 2, 地推: 1 });
const levels = weighted({ 普通: 12, 银卡: 5, 金卡: 2, 黑卡: 1 });
const steps = ['open', 'view_menu', 'add_cart', 'submit', 'pay'];

/** The member tables, and how many members there were at the end of each day. */
export function generateMembers() {
  const dice = createDice(21);
  const [members, recharges, balances, events]: Row[][] = [[], [], [], []];
  const countOn = new Map<string, number>();
  const join = (day: string, source: string | null) => {
    const row = [dice.person(), dice.phone(), dice.pick(levels), source, dice.time(day), Number(dice.chance(0.02))];
    members.push([members.length + 1, ...row]);
  };
  for (let at = 0; at < 900; at++) join(addDays('2023-06-01', Math.floor(at * 0.57)), null);
  for (const day of days) {
    for (let left = dice.about(7 * season(day)); left > 0; left--) join(day, dice.pick(sources));
    if (day.startsWith('2026-04')) for (let left = dice.about(8); left > 0; left--) join(day, '地推');
    countOn.set(day, members.length);

    const recharge = (yuan: number) => {
      const row = [dice.int(1, members.length), dice.int(1, 9), `充${yuan}`, yuan * 100, yuan * 10];
      recharges.push([recharges.length + 1, ...row, epochMs(dice.time(day))]);
    };
    for (let left = dice.about(3 * season(day)); left > 0; left--) recharge(dice.pick([200, 200, 200, 500, 500, 1000]));
    if (day.startsWith('2026-02')) for (let left = dice.about(1.6); left > 0; left--) recharge(1000);

    if (addDays(day, 1).endsWith('-01'))
      for (const { id, size } of stores.slice(0, 9)) balances.push([day, id, dice.about(size * members.length * 0.9)]);

    if (day < '2026-07-01') continue;
    for (let left = dice.about(30 * season(day)); left > 0; left--) {
      const member = members.length + 1 - dice.skewed(members.length);
      const [start, system] = [epochMs(dice.time(day)), dice.pick(['ios', 'android'])];
      for (const [at, step] of steps.entries()) {
        events.push([member, step, system, start + at * 45_000]);
        if (!dice.chance([0.82, 0.55, 0.7, 0.88, 0][at])) break;
      }
    }
  }
  const tables = {
    dim_member: table(
      '会员',
      'member_id integer|member_name text|mobile text|member_level text|reg_source text 老系统迁入的为空|reg_time datetime|is_deleted integer',
      members,
    ),
    t_recharge: table(
      '储值卡充值',
      'recharge_id integer|member_id integer|store_id integer|tier text 档位|amount_fen bigint|bonus_fen bigint 赠送|paid_at bigint 毫秒',
      recharges,
    ),
    dws_card_balance: table('储值余额月末快照', 'snap_date date|store_id integer|balance decimal 元', balances, false),
    log_app_event: table(
      '小程序埋点，2026-07-01 起',
      'member_id integer|event_name text open view_menu add_cart submit pay|os text|ts bigint 毫秒',
      events,
      false,
    ),
  };
  return { tables, countOn };
}
