import type { Warehouse } from '../warehouse.js';
import { addDays, createDice, days, type Row, table } from './tools.js';

const cities = ['上海 华东', '杭州 华东', '南京 华东', '北京 华北', '天津 华北', '深圳 华南', '广州 华南', '成都 西南'];

export const stores = (
  [
    ['静安寺店', 1, '旗舰店', 12],
    ['徐家汇店', 1, '商场店', 7],
    ['五角场店', 1, '社区店', 4],
    ['湖滨店', 2, '商场店', 7],
    ['滨江店', 2, '写字楼店', 6],
    ['新街口店', 3, '商场店', 5],
    ['国贸店', 4, '旗舰店', 9],
    ['望京店', 4, '写字楼店', 5],
    ['中关村店', 4, '写字楼店', 4],
    ['和平路店', 5, '社区店', 3, '2021-05-01', '2026-01-31'],
    ['科技园店', 6, '写字楼店', 6],
    ['福田店', 6, '商场店', 5],
    ['天河店', 7, '商场店', 6],
    ['北京路店', 7, '社区店', 3, '2025-06-18'],
    ['春熙路店', 8, '旗舰店', 7],
    ['高新店', 8, '社区店', 3, '2026-01-08'],
    ['系统测试店', 1, '社区店', 1],
  ] as [string, number, string, number, string?, string?][]
).map(([name, city, format, size, opened = '2022-03-01', closed = null], at) => {
  return { id: at + 1, name, city, format, size, opened, closed, test: name === '系统测试店' };
});
export const storesOpenOn = (day: string) =>
  stores.filter(({ opened, closed }) => opened <= day && (!closed || day <= closed));

export const dishes = Object.entries({
  招牌: '酸菜鱼:88 红烧肉:68 脆皮烧鸡:78 剁椒鱼头:98',
  热菜: '宫保鸡丁:42 麻婆豆腐:26 小炒黄牛肉:58 干锅花菜:32 糖醋排骨:56 全家福:72',
  凉菜: '口水鸡:36 拍黄瓜:16 桂花糖藕:24',
  主食: '米饭:3 扬州炒饭:26 葱油拌面:20 小笼包:24',
  饮料: '酸梅汤:12 柠檬茶:15 鲜榨玉米汁:28',
  套餐: '一人食套餐:39 双人套餐:138',
})
  .flatMap(([category, list]) => list.split(' ').map((dish) => [category, ...dish.split(':')]))
  .map(([category, name, price], at) => ({ id: at + 1, category, name, price: Number(price) }));

function staffRows() {
  const dice = createDice(11);
  const rows: Row[] = [];
  for (const store of stores.filter(({ test }) => !test))
    for (let at = 0; at < 12 + store.size * 2; at++) {
      const id = rows.length + 1;
      const role = at ? dice.pick(['服务员', '服务员', '服务员', '厨师', '厨师', '收银员', '洗碗工']) : '店长';
      const hired = at ? addDays(store.opened, dice.int(0, store.opened < '2025' ? 1700 : 330)) : store.opened;
      const quit = at && dice.chance(0.4) ? addDays(hired, dice.int(30, 900)) : null;
      const left = quit && quit <= days.at(-1) ? quit : null;
      const ended = store.closed && !(left && left < store.closed) ? store.closed : left;
      rows.push([id, dice.person(), store.id, role, `staff${id}@example.com`, dice.phone(), hired, ended]);
    }
  return rows;
}

export function catalogTables(): Warehouse {
  return {
    dim_city: table(
      '城市',
      'city_id integer|city_name text|region text 大区',
      cities.map((city, at) => [at + 1, ...city.split(' ')]),
    ),
    dim_store: table(
      '门店',
      'store_id integer|store_name text|city_id integer|store_format text 店型|operate_type integer 1直营 2加盟|seats integer 座位数|area_sqm integer 面积|open_date date|close_date date 空为在营|is_test integer',
      stores.map(({ id, name, city, format, size, opened, closed, test }) => {
        return [
          id,
          name,
          city,
          format,
          id % 3 ? 1 : 2,
          30 + size * 14 + id,
          90 + size * 35 + id * 3,
          opened,
          closed,
          Number(test),
        ];
      }),
    ),
    dim_channel: table('下单渠道', 'channel_code text|channel_name text|channel_type text', [
      ['DI', '店内点餐', '堂食'],
      ['FS', '飞送', '外卖'],
      ['KM', '快马', '外卖'],
      ['MP', '小程序', '自提'],
    ]),
    dim_dish: table(
      '菜品',
      'dish_id integer|dish_name text|category text|list_price decimal 元',
      dishes.map(({ id, name, category, price }) => [id, name, category, price]),
    ),
    dim_staff: table(
      '门店员工',
      'staff_id integer|staff_name text|store_id integer|job_title text|email text|phone text|hire_date date|leave_date date 空为在职',
      staffRows(),
    ),
  };
}
