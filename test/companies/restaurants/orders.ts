import type { Warehouse } from '../warehouse.js';
import { dishes, storesOpenOn } from './catalog.js';
import {
  cents,
  compact,
  createDice,
  days,
  epochMs,
  type Row,
  season,
  table,
  today,
  weekday,
  weighted,
} from './tools.js';

const channelShares = Object.entries({ DI: 0.48, FS: 0.25, KM: 0.16, MP: 0.11 });
const meals = weighted({ 午市: 9, 下午茶: 1, 晚市: 8, 夜宵: 2 });
const hours = { 午市: [11, 13], 下午茶: [14, 16], 晚市: [17, 20], 夜宵: [21, 23] };
const reasons = weighted({ 配送超时: 2, 菜品质量: 3, 漏送错送: 2, 顾客取消: 3, 其他: 1 });
const menu = [...dishes, ...dishes.filter(({ name }) => ['酸菜鱼', '米饭', '红烧肉', '酸梅汤'].includes(name))];

function campaignOn(day: string) {
  if (day.slice(5) >= '11-09' && day.slice(5) <= '11-11') return '双11';
  if (day.slice(5) >= '09-15' && day.slice(5) <= '09-19') return '周年庆';
  return day.endsWith('-18') ? '会员日' : null;
}

function plantedDemand(day: string, store: { name: string; city: number }, channel: string) {
  if (store.name === '静安寺店' && day >= '2026-08-03' && day <= '2026-08-31') return 0.08;
  if (channel === 'FS' && day.startsWith('2026-05')) return 1.8;
  if (store.city === 4 && day >= '2026-12-07' && day <= '2026-12-13') return 0.15;
  return 1;
}

export function orderTables(membersOn: Map<string, number>): Warehouse {
  const dice = createDice(31);
  const [orders, items, refunds, reviews, tickets]: Row[][] = [[], [], [], [], []];

  function addItems(id: number, day: string, dineIn: boolean) {
    const chosen = Array.from({ length: dineIn ? dice.int(1, 3) : dice.int(1, 2) }, () => dice.pick(menu));
    if (day >= '2026-11-16' && day <= '2026-11-22' && dice.chance(0.55)) chosen.push(dishes[18]);
    let gross = 0;
    for (const dish of chosen) {
      const quantity = dice.chance(0.25) ? 2 : 1;
      const amount = quantity * dish.price;
      items.push([id, dish.id, quantity, amount, cents(amount * (0.28 + (dish.id % 5) * 0.03))]);
      gross += amount * 100;
    }
    return gross;
  }

  function addAftermath(id: number, day: string, store: number, delivery: boolean, paid: number) {
    const late = delivery && day.startsWith('2026-10') && dice.chance(0.16);
    if (late || dice.chance(0.025))
      refunds.push([
        refunds.length + 1,
        id,
        late ? '配送超时' : dice.pick(reasons),
        cents(paid / 100),
        `${day} 23:59:00`,
      ]);
    if (day > '2026-12-11' || !dice.chance(0.18)) return;
    const bad = dice.chance(store === 7 && day.startsWith('2026-09') ? 0.85 : 0.06);
    const tag = bad ? dice.pick(['上菜慢', '太咸', '分量少', '服务差']) : dice.pick(['好吃', '实惠', '一般', null]);
    reviews.push([reviews.length + 1, id, bad ? dice.int(1, 2) : dice.pick([3, 4, 4, 5, 5, 5, 5]), tag, compact(day)]);
  }

  function addOrder(day: string, store: number, channel: string) {
    const [id, meal, dineIn] = [orders.length + 1, dice.pick(meals), channel === 'DI'];
    const delivery = channel === 'FS' || channel === 'KM';
    const gross = addItems(id, day, dineIn);
    const campaign = dice.chance(0.6) ? campaignOn(day) : null;
    const subsidy = channel === 'KM' && day.startsWith('2026-03') ? 0.3 : 0;
    const discount = Math.round(gross * (dice.random() * 0.12 + (campaign ? 0.12 : 0) + subsidy));
    const paid = gross - discount;
    const status = dice.chance(0.03) ? 9 : day >= '2026-12-13' && delivery ? 2 : 3;
    let payment = dice.pick(['扫码支付', '扫码支付', '扫码支付', '银行卡', '储值卡', '现金', '数字人民币']);
    if (payment === '数字人民币') payment = day < '2026-11-20' ? '扫码支付' : dice.pick([payment, '数币', 'e-CNY']);
    const member = dice.chance(delivery ? 0.2 : 0.55) ? dice.int(1, membersOn.get(day)) : null;
    const money = [gross, discount, paid, delivery ? Math.round(paid * (channel === 'FS' ? 0.18 : 0.15)) : 0];
    const service = [dineIn ? dice.int(1, 4) : null, delivery ? dice.int(20, 46) + (store % 6) : null];
    const labels = [meal, delivery ? '平台代收' : payment, campaign, status];
    const time = dice.time(day, ...hours[meal]);
    orders.push([id, store, channel, member, time, ...labels, ...money, ...service, Number(dice.chance(0.008))]);
    if (status !== 9) addAftermath(id, day, store, delivery, paid);
  }

  for (const day of days)
    for (const store of storesOpenOn(day))
      for (const [channel, share] of channelShares) {
        const mean = store.size * 0.68 * share * season(day) * plantedDemand(day, store, channel);
        for (let left = dice.about(mean); left > 0; left--) addOrder(day, store.id, channel);
      }

  for (const day of [...days.filter((loaded) => loaded >= '2026-09-01'), today])
    for (let left = dice.about(day === today ? 22 : weekday(day) % 6 ? 30 : 55); left > 0; left--) {
      const time = day === today ? dice.time(day, 9, 9) : dice.time(day);
      const state = day === today && dice.chance(0.4) ? 0 : dice.chance(0.17) ? 2 : 1;
      const store = dice.pick([1, 1, 2, 4, 6, 7, 7, 12, 13, 15]);
      tickets.push([tickets.length + 1, store, state, state === 1 ? dice.int(3, 28) : null, epochMs(time)]);
    }

  const itemTable = table(
    '订单明细',
    'order_id bigint|dish_id integer|qty integer|amount decimal 折前，元|food_cost decimal 理论食材成本，元',
    items,
    false,
  );
  return {
    dwd_order: table(
      '门店订单，T+1',
      `order_id bigint|store_id integer|channel_code text|member_id integer 非会员为空|order_time datetime|meal_period text 餐段
      |pay_method text|campaign text|status integer 2已支付待结算 3已结算 9已取消|gross_fen bigint|discount_fen bigint|paid_fen bigint
      |commission_fen bigint 平台佣金|guests integer 仅堂食|delivery_min integer 仅外卖|is_deleted integer`,
      orders,
    ),
    dwd_order_item: { ...itemTable, indexes: [['order_id']] },
    dwd_refund: table(
      '退款',
      'refund_id integer|order_id bigint|reason text|amount decimal 元|refund_time text',
      refunds,
    ),
    t_review: table(
      '评价，晚四天到',
      'review_id integer|order_id bigint|stars integer 1-2为差评|tag text|dt integer',
      reviews,
    ),
    t_queue_ticket: table(
      '排队取号，实时',
      'ticket_id integer|store_id integer|state integer 0等位中 1已入座 2过号|wait_min integer|taken_at bigint 毫秒',
      tickets,
    ),
  };
}
