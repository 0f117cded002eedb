import { repeatByWeight } from '../../../examples/shop/random.js';
import { type Day, dateTime, days, hour, today } from './calendar.js';
import { hubs, products } from './network.js';
import { monthlyCount, type Shipper, shippers } from './shippers.js';
import { createDice, round, table } from './tables.js';

type Dice = ReturnType<typeof createDice>;

const hubPool = repeatByWeight(hubs, (hub) => hub.size);
const productPool = repeatByWeight(products, (product) => product.weight);
const channels = ['API', 'API', 'API', '小程序', '小程序', '小程序', 'APP', 'APP', '电话', '网点'];

function campaignOn({ date }: Day) {
  const within = (first: string, last: string) => date.slice(5) >= first && date.slice(5) <= last;
  if (within('11-01', '11-12')) return '双11';
  if (within('06-10', '06-20')) return '618';
  if (within('01-08', '01-20')) return '年货节';
  return within('09-01', '09-07') ? '开学季' : null;
}

function pickShipper(dice: Dice, { start }: Day) {
  if (dice.chance(0.12)) return null;
  const shipper = dice.chance(0.75) ? shippers[dice.skewed(monthlyCount, 2)] : dice.pick(shippers);
  return shipper.created < start && !shipper.test && !shipper.deleted ? shipper : null;
}

/** How many waybills one drawn waybill stands for: the planted changes in volume. */
function copiesOf({ date, month }: Day, shipper: Shipper | null, city: string, product: string, channel: string) {
  if (month === '2026-08' && city === '广州') return 0.1;
  if (month === '2026-08' && city === '深圳') return 1.4;
  if (month === '2026-06' && product === '大件') return 0.7;
  if (month === '2026-06' && product === '冷链') return 3;
  if (date >= '2026-11-30' && date <= '2026-12-06' && channel === '小程序') return 0.25;
  return month.endsWith('-11') && date.slice(8) <= '15' && shipper?.industry === '电商' ? 5 : 1;
}

function statusOf(dice: Dice, created: number, arrives: number) {
  if (dice.chance(0.025)) return 90;
  if (arrives < today) return dice.chance(0.015) ? 50 : 40;
  if (today - created < 7 * hour) return 10;
  return arrives - today < 12 * hour ? 30 : 20;
}

function* waybillsOn(dice: Dice, when: Day) {
  for (let left = dice.around(92 * when.season); left > 0; left--) {
    const [shipper, hub, product] = [pickShipper(dice, when), dice.pick(hubPool), dice.pick(productPool)];
    const channel = dice.pick(channels);
    const respelt = channel === '小程序' && when.date >= '2026-12-07';
    for (let copies = dice.around(copiesOf(when, shipper, hub.city, product.name, channel)); copies > 0; copies--) {
      const created = when.start + dice.between(8, 21) * hour;
      const late = dice.chance(when.month === '2026-09' && hub.city === '武汉' ? 0.7 : 0.05 + hub.id / 400);
      const arrives = created + product.hours * hour * (late ? dice.between(1.05, 1.6) : dice.between(0.55, 0.98));
      const kg = round(product.kg * dice.between(0.3, 1.7));
      yield {
        when,
        shipper,
        hub,
        product,
        created,
        arrives,
        late,
        kg,
        channel: respelt ? dice.pick(['小程序', '微信小程序', 'WX小程序']) : channel,
        fen: Math.round((12 + kg * product.price * dice.between(0.85, 1.1)) * 100),
        status: statusOf(dice, created, arrives),
        test: dice.chance(0.008),
        deleted: dice.chance(0.006),
      };
    }
  }
}

export function createWaybills() {
  const dice = createDice(5);
  return days
    .flatMap((when) => [...waybillsOn(dice, when)])
    .map((bill, index) => Object.assign(bill, { id: index + 1 }));
}

export type Waybill = ReturnType<typeof createWaybills>[number];

export function waybillTable(waybills: Waybill[]) {
  const { pick, chance, whole } = createDice(6);
  return table(
    '运单明细，T+1',
    `*waybill_id bigint | waybill_no text 运单号 | created_at datetime 开单时间 | shipper_id integer 散客为空
    | hub_id integer 始发分拨 | dest_city text 目的城市 | product_code text | channel text 下单渠道
    | pay_type integer 1寄付 2到付 3月结 | status integer 10待揽收 20运输中 30派送中 40已签收 50已退回 90已取消
    | weight_kg decimal 计费重量 | freight_fen bigint 运费（分） | insure_fen bigint 保价费（分），不计入运费收入
    | signed_at datetime 签收时间 | is_late integer 1超时 0准时，未签收为空 | transit_hours decimal 开单到签收的小时数
    | campaign text 营销活动，平日为空 | is_test integer | is_deleted integer`,
    waybills.map((bill) => {
      const signed = bill.status === 40;
      return [
        bill.id,
        `YD${80_000_000 + bill.id}`,
        dateTime(bill.created),
        bill.shipper?.id ?? null,
        bill.hub.id,
        pick(hubPool).city,
        bill.product.code,
        bill.channel,
        bill.shipper && bill.shipper.id <= monthlyCount ? 3 : pick([1, 1, 2]),
        bill.status,
        bill.kg,
        bill.fen,
        chance(0.3) ? whole(2, 30) * 100 : 0,
        signed ? dateTime(bill.arrives) : null,
        signed ? Number(bill.late) : null,
        signed ? round((bill.arrives - bill.created) / hour) : null,
        chance(0.25) ? campaignOn(bill.when) : null,
        Number(bill.test),
        Number(bill.deleted),
      ];
    }),
    ['created_at', 'shipper_id'],
  );
}
