import type { Warehouse } from '../warehouse.js';
import { storesOpenOn } from './catalog.js';
import { cents, compact, createDice, days, months, type Row, season, table } from './tools.js';

const suppliers = ['青禾岭肉业', '澄湾渔港水产', '露畦农产品', '穗满仓粮油', '味庭序调味品', '百汇川冷链'];
const warehouses = ['昆山仓', '廊坊仓', '东莞仓'];
const materials = Object.entries({
  肉禽: '牛肉:68 五花肉:28 鸡腿:16 排骨:42',
  水产: '黑鱼:24 鱼头:22',
  蔬菜: '花菜:7 黄瓜:5 莲藕:9',
  粮油: '大米:6 菜籽油:14',
  调料: '干辣椒:32 酱油:11',
})
  .flatMap(([kind, list], group) => list.split(' ').map((item) => [kind, group + 1, ...item.split(':')]))
  .map(([kind, supplier, name, price], at) => ({ id: at + 1, kind, supplier, name, price: Number(price) }));

export function supplyTables(): Warehouse {
  const dice = createDice(51);
  const [purchases, stock, waste]: Row[][] = [[], [], []];
  for (const day of days) {
    for (const { id, name, price, supplier } of materials) {
      if (!dice.chance(0.6)) continue;
      const kilos = dice.about(11 * season(day) * (name === '牛肉' && day.startsWith('2026-11') ? 1.8 : 1));
      const rise = name === '牛肉' && day >= '2026-11-01' ? 2.1 : 1;
      const amount = cents(kilos * price * rise * (0.95 + dice.random() * 0.1));
      const status = dice.chance(0.02) ? 0 : day >= '2026-12-14' ? 1 : 2;
      const from = dice.chance(0.25) ? 6 : supplier;
      purchases.push([purchases.length + 1, day, from, id, dice.pick(warehouses), kilos, amount, status]);
    }
    if (day >= '2026-08-01')
      for (const warehouse of warehouses)
        for (const { id, price } of materials) {
          const kilos = dice.int(8, 70);
          stock.push([compact(day), warehouse, id, kilos, kilos * price]);
        }
    const open = storesOpenOn(day);
    const spoil = (reason: string) =>
      waste.push([day, dice.pick(open).id, dice.pick(materials).id, reason, dice.int(800, 4500)]);
    for (let left = dice.about(3); left > 0; left--) spoil(dice.pick(['过期', '过期', '加工失误', '盘亏', '设备故障']));
    if (day.startsWith('2026-07')) for (let left = dice.about(3); left > 0; left--) spoil('设备故障');
  }
  return {
    dim_supplier: table(
      '供应商',
      'supplier_id integer|supplier_name text',
      suppliers.map((name, at) => [at + 1, `${name}有限公司`]),
    ),
    dim_material: table(
      '原料',
      'material_id integer|material_name text|material_kind text',
      materials.map(({ id, name, kind }) => [id, name, kind]),
    ),
    t_purchase: table(
      '采购单',
      'po_id integer|po_date date|supplier_id integer|material_id integer|warehouse text|qty_kg integer|amount decimal 元|status integer 0作废 1在途 2已入库',
      purchases,
    ),
    dws_stock_day: table(
      '库存日快照，2026-08-01 起',
      'dt integer|warehouse text|material_id integer|qty_kg integer|amount decimal 元',
      stock,
      false,
    ),
    t_waste: table(
      '门店报损',
      'waste_date date|store_id integer|material_id integer|reason text|amount_fen bigint',
      waste,
      false,
    ),
  };
}

export function planTables(): Warehouse {
  const dice = createDice(61);
  const [targets, costs]: Row[][] = [[], []];
  for (const month of months)
    for (const { id, size } of storesOpenOn(`${month}-20`).filter(({ test }) => !test)) {
      targets.push([month, id, dice.about(size * 18) * 100]);
      if (month < '2026-12')
        costs.push([compact(month), id, dice.about(size * 400), size * 230, dice.about(size * 70)]);
    }
  return {
    t_store_target: table(
      '门店月度营业额目标',
      'month text 2026-11|store_id integer|target decimal 元',
      targets,
      false,
    ),
    dws_store_cost_month: table(
      '门店月度费用，月结后才有',
      'ym integer 202611|store_id integer|labor decimal 元|rent decimal 元|utilities decimal 元',
      costs,
      false,
    ),
  };
}
