import { date, day, firstDay } from './calendar.js';
import { createDice, table } from './tables.js';

const dice = createDice(1);
const regions = {
  华东: '上海 杭州 苏州 南京 合肥',
  华南: '广州 深圳 厦门',
  华北: '北京 天津',
  华中: '武汉 郑州 长沙',
  西部: '成都 重庆 西安',
};

export const hubs = Object.entries(regions)
  .flatMap(([region, cities]) => cities.split(' ').map((city) => ({ region, city })))
  .map((hub, index) => {
    const major = ['上海', '杭州', '广州', '北京', '武汉', '成都'].includes(hub.city);
    return { ...hub, id: index + 1, major, size: hub.city === '广州' ? 6 : major ? 4 : 2 };
  });

export const routes = hubs
  .filter((hub) => hub.major)
  .flatMap((from) =>
    hubs.filter((to) => to !== from && (to.major || to.region === from.region)).map((to) => ({ from, to })),
  )
  .flatMap(({ from, to }) =>
    to.major
      ? [{ from, to }]
      : [
          { from, to },
          { from: to, to: from },
        ],
  )
  .map(({ from, to }, index) => {
    const trunk = from.region !== to.region;
    return { id: index + 1, from, to, trunk, km: trunk ? dice.whole(800, 1500) : dice.whole(150, 500) };
  });

export const products = [
  { code: 'P1', name: '次日达', line: '快递', weight: 8, kg: 12, price: 9, hours: 30 },
  { code: 'P2', name: '标准', line: '快递', weight: 14, kg: 20, price: 5, hours: 60 },
  { code: 'P3', name: '经济', line: '快递', weight: 7, kg: 30, price: 3, hours: 96 },
  { code: 'F1', name: '零担', line: '快运', weight: 6, kg: 220, price: 1.5, hours: 96 },
  { code: 'F2', name: '大件', line: '特运', weight: 3, kg: 120, price: 2.4, hours: 84 },
  { code: 'C1', name: '冷链', line: '特运', weight: 3, kg: 60, price: 6, hours: 48 },
];

const carriers = ['自营车队', '骏驰运输', '远畅车队', '恒岳运力', '泰辰货运'];
const vehicleTypes = [
  ['4.2米', 3000],
  ['9.6米', 15000],
  ['17.5米', 30000],
  ['冷藏车', 8000],
] as const;

export const vehicles = Array.from({ length: 120 }, (_, index) => {
  const [type, capacity] = vehicleTypes[index % 4];
  return { id: index + 1, type, capacity, carrier: index < 48 ? 1 : 2 + (Math.floor(index / 4) % 4) };
});

const jobs = ['销售', '司机', '司机', '快递员', '快递员', '快递员', '分拣员', '分拣员', '客服', '财务'];

/** The first of the staff are each hub's salespeople, so that salesperson N works at hub N. */
export const staff = Array.from({ length: 480 }, (_, index) => ({
  id: index + 1,
  name:
    '王李张刘陈杨赵黄周吴徐孙马朱胡郭何林罗高'[index % 20] +
    '志晓文建雅海'[index % 6] +
    '峰岚博宁航琳涛悦'[Math.floor(index / 60)],
  job: index < 32 ? '销售' : dice.pick(jobs.slice(1)),
  hub: hubs[index % hubs.length],
}));

export function networkTables() {
  const { whole, chance, pick } = createDice(2);
  return {
    dim_hub: table(
      '分拨中心',
      '*hub_id integer | hub_name text | city text | region text 大区 | hub_level integer 1一级枢纽 2二级分拨 | area_sqm integer 面积',
      hubs.map((hub) => [
        hub.id,
        `${hub.city}分拨中心`,
        hub.city,
        hub.region,
        hub.major ? 1 : 2,
        hub.size * whole(4000, 6000),
      ]),
    ),
    dim_route: table(
      '班车线路',
      '*route_id integer | route_name text | from_hub_id integer | to_hub_id integer | route_type text | distance_km integer',
      routes.map(({ id, from, to, trunk, km }) => [
        id,
        `${from.city}-${to.city}`,
        from.id,
        to.id,
        trunk ? '干线' : '支线',
        km,
      ]),
    ),
    dim_product: table(
      '产品',
      '*product_code text | product_name text | product_line text 业务线 | promise_hours integer 承诺时效',
      products.map(({ code, name, line, hours }) => [code, name, line, hours]),
    ),
    dim_carrier: table(
      '承运商',
      '*carrier_id integer | carrier_name text',
      carriers.map((name, index) => [index + 1, name]),
    ),
    dim_vehicle: table(
      '车辆',
      `*vehicle_id integer | plate_no text 车牌 | vehicle_type text | capacity_kg integer 核定载重
      | carrier_id integer | buy_date date | insurance_end date 保险到期日`,
      vehicles.map(({ id, type, capacity, carrier }) => [
        id,
        `${pick([...'沪粤京浙鄂川'])}Z${10000 + id * 37}`,
        type,
        capacity,
        carrier,
        date(firstDay - whole(30, 2500) * day),
        date(firstDay + whole(770, 1130) * day),
      ]),
    ),
    dim_staff: table(
      '员工',
      `*staff_id integer | staff_name text | job text 岗位 | hub_id integer | email text | phone text
      | hire_date date | leave_date date 离职日期，在职为空`,
      staff.map(({ id, name, job, hub }) => {
        const hired = id > 32 && chance(0.3) ? whole(0, 760) : -whole(30, 2000);
        const left =
          id > 32 && hired < 600 && chance(0.22) ? date(firstDay + whole(Math.max(hired, 0) + 30, 765) * day) : null;
        return [
          id,
          name,
          job,
          hub.id,
          `staff${id}@example.com`,
          `1990000${1000 + id}`,
          date(firstDay + hired * day),
          left,
        ];
      }),
    ),
  };
}
