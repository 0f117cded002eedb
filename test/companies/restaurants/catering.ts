import type { Warehouse } from '../warehouse.js';
import { addDays, createDice, days, months, type Row, table, weekday } from './tools.js';

const places = ['上海', '杭州', '南京', '北京', '深圳', '广州', '成都'];
const heads = [...'澜岚霁翊珩晟璟骁沐栎芮昶铎熠淳嵘泓琢峤珂蔚朔砚舸筠榕澈曜漪屹'];
const middles = [...'舟禾川屿桥杉石帆庭野溪谷峰田林湾原岭泉穹序墨弦翎棠笙荻樾汐岑'];
const tails = [...'达源盛和通恒瑞创联拓悦诚安信优元隆立捷嘉智博汇'];
const trades = [
  ['网络科技', '互联网'],
  ['资产管理', '金融'],
  ['精密机械', '制造'],
  ['教育咨询', '教育'],
  ['医疗器械', '医疗'],
];
const managers = ['沈若桐', '顾明轩', '陆思远', '韩雨岚', '程嘉航', '许知宁'];

export function cateringTables(): Warehouse {
  const dice = createDice(41);
  const accounts: Row[] = Array.from({ length: 20_500 }, (_, at) => {
    const code = (at * 7919) % 20_700;
    const brand = heads[code % 30] + middles[Math.floor(code / 30) % 30] + tails[Math.floor(code / 900)];
    const [trade, industry] = trades[at % 5];
    const name = `${places[at % 7]}${brand}${trade}有限公司`;
    return [at + 1, name, at % 37 === 36 ? null : industry, dice.pick(managers), Number(at > 900 && dice.chance(0.02))];
  });
  const orders: Row[] = [];
  const order = (day: string, account: number) => {
    const portions = dice.int(15, 60);
    const paid = day < addDays('2026-12-16', -dice.int(20, 60)) && dice.chance(0.985);
    const status = dice.chance(0.03) ? 'X' : paid ? 'P' : 'D';
    const scene = dice.pick(['工作餐', '工作餐', '会议餐', '加班餐', '茶歇']);
    orders.push([orders.length + 1, account, day, scene, portions, portions * dice.int(25, 42), status]);
  };
  for (const day of days) {
    for (let left = dice.about(weekday(day) % 6 ? 8 : 1); left > 0; left--) order(day, dice.skewed(600));
    if (day.startsWith('2026-06')) for (let left = dice.about(4); left > 0; left--) order(day, dice.int(0, 60) * 5 + 4);
  }
  const contracts = accounts.slice(0, 600).map(([id]) => {
    const start = dice.pick(days);
    return [id, id, start, addDays(start, dice.pick([181, 364, 364, 729])), dice.int(10, 200) * 500];
  });
  return {
    t_corp_account: table(
      '团餐企业客户，含未成交的线索',
      'account_id integer|account_name text 工商全称|industry text|manager text 客户经理|is_deleted integer',
      accounts,
    ),
    t_catering_order: table(
      '团餐订单',
      'catering_id integer|account_id integer|serve_date date|scene text|portions integer|amount decimal 元|status text D已送达未回款 P已回款 X已取消',
      orders,
    ),
    t_catering_contract: table(
      '团餐合同',
      'contract_id integer|account_id integer|start_date date|end_date date|amount decimal 元',
      contracts,
    ),
    t_catering_target: table(
      '团餐月目标',
      'month_start date|manager text|target decimal 元',
      months.flatMap((month) => managers.map((manager) => [`${month}-01`, manager, dice.int(36, 48) * 1000])),
      false,
    ),
  };
}
