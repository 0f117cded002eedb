import { date, dateTime, day, firstDay, hour, today } from './calendar.js';
import { hubs } from './network.js';
import { createDice, table } from './tables.js';

const trades = [
  ['电商', '电子商务'],
  ['服装', '服饰'],
  ['医药', '医药'],
  ['汽配', '汽车配件'],
  ['食品', '食品'],
  ['电子', '电子科技'],
  ['家居', '家居'],
  [null, '商贸'],
] as const;
const heads = [...'澜栖禾岚璟沐晟霁芮珩砚朗汐榕骁曜棠泓翊蔚'];
const tails = [...'川桐屿辰野禧帆岳萱舟溪宸橙拓麓锦昀淳沅柏越庭森'];

/** The first shippers settle monthly and send most of the freight. */
export const monthlyCount = 300;
const count = 21_000;

function createShippers() {
  const { pick, whole, between } = createDice(3);
  const brands = heads.length * tails.length;
  return Array.from({ length: count }, (_, index) => {
    const lap = Math.floor(index / brands);
    const brand = heads[index % heads.length] + tails[index % tails.length];
    const [industry, trade] = pick(trades);
    const hub = pick(hubs);
    // Key accounts have a short name of their own; the long tail shares brands, told apart by one more character.
    const suffix =
      lap === 0
        ? ''
        : '达通源盛丰泰隆兴和信诚瑞祥恒安顺利发昌荣华美佳优创新联合众汇聚鑫宏伟博远航程捷迅金银宝益康'[lap - 1];
    const stem = lap > 0 && index % brands < 40 ? [...brand].reverse().join('') : brand;
    const offset =
      index < monthlyCount
        ? -whole(30, 1500)
        : Math.floor(((index - monthlyCount) / (count - monthlyCount)) * 1569) - 800;
    return {
      id: index + 1,
      name: `${hub.city}${stem}${suffix}${trade}有限公司`,
      industry,
      level: index < 40 ? 'KA' : index < monthlyCount ? 'A' : pick(['B', 'C', 'C']),
      sales: hub.id + hubs.length * whole(0, 1),
      created: firstDay + offset * day + between(9, 18) * hour,
      test: index >= monthlyCount && index % 211 === 0,
      deleted: index >= monthlyCount && index % 97 === 0,
    };
  });
}

export const shippers = createShippers();
export type Shipper = (typeof shippers)[number];

function contractRows() {
  const { whole, chance } = createDice(4);
  return shippers
    .slice(0, 700)
    .filter(({ test, deleted }) => !test && !deleted)
    .flatMap(({ id, level }) => {
      const first = firstDay - whole(0, 364) * day;
      return [0, 1, 2, 3]
        .map((year) => first + year * 365 * day)
        .filter((start) => start < today && (level === 'KA' || chance(0.85)))
        .map((start, index) => [
          id * 10 + index,
          id,
          date(start),
          date(start + 364 * day),
          whole(5, 30) * (level === 'KA' ? 10_000 : 1000),
          whole(75, 98) / 100,
          whole(1, 3) * 30,
        ]);
    });
}

export function shipperTables() {
  return {
    dim_shipper: table(
      '企业客户（托运方）',
      `*shipper_id integer | shipper_name text 工商全称 | industry text 行业，未填为空 | level text KA/A为月结，B/C为现结
      | sales_id integer 负责销售 | created_at datetime 开户时间 | is_test integer | is_deleted integer`,
      shippers.map(({ id, name, industry, level, sales, created, test, deleted }) => [
        id,
        name,
        industry,
        level,
        sales,
        dateTime(created),
        Number(test),
        Number(deleted),
      ]),
    ),
    t_contract: table(
      '年度运输合同',
      `*contract_id integer | shipper_id integer | start_date date | end_date date 含当天
      | amount decimal 合同金额（元） | discount decimal 折扣，0.85为85折 | credit_days integer 账期天数`,
      contractRows(),
    ),
  };
}
