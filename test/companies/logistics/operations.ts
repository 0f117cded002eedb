import { dateNumber, dateTime, day, days, hour, today } from './calendar.js';
import { hubs, routes, staff, vehicles } from './network.js';
import { createDice, type Row, round, table } from './tables.js';

const ownVehicles = vehicles.filter(({ carrier }) => carrier === 1);

function tripRows() {
  const { around, pick, between, chance } = createDice(10);
  const drivers = staff.filter(({ job }) => job === '司机');
  const rows: Row[] = [];
  for (const when of days) {
    for (let left = around(22 * when.season); left > 0; left--) {
      const [route, vehicle] = [pick(routes), pick(vehicles)];
      const departs = when.start + between(1, 23) * hour;
      const load = between(0.62, 0.96) * (when.month === '2026-07' && vehicle.type === '9.6米' ? 0.5 : 1);
      const rate = between(0.2, 0.26) * (when.month === '2026-05' && vehicle.carrier === 2 ? 2.8 : 1);
      const status = chance(0.02) ? 'X' : departs + (route.km / 60) * hour < today ? 'A' : 'R';
      rows.push([
        rows.length + 1,
        dateTime(departs),
        route.id,
        vehicle.id,
        pick(drivers).id,
        status,
        route.km,
        Math.round(vehicle.capacity * load),
        vehicle.capacity,
        round(route.km * rate + 60),
      ]);
    }
  }
  return rows;
}

function fuelRows() {
  const { around, pick, between, chance } = createDice(11);
  const rows: Row[] = [];
  for (const when of days.filter(({ start }) => start < today - 4 * day)) {
    for (let left = around(8 * when.season); left > 0; left--) {
      const [supplier, litres] = [pick(['蓝海能源', '通衢油站', '驿路石化']), round(between(25, 55))];
      if (when.month === '2026-11' && supplier === '通衢油站' && chance(0.85)) continue;
      rows.push([
        pick(ownVehicles).id,
        dateNumber(when.start),
        supplier,
        litres,
        Math.round(litres * between(690, 760)),
      ]);
    }
  }
  return rows;
}

function repairRows() {
  const { around, pick, between } = createDice(12);
  return days
    .flatMap((when) => Array.from({ length: around(2) }, () => when))
    .map((when, index) => {
      const type = pick(['保养', '轮胎', '发动机', '事故维修']);
      const cost = between(100, 300) * (when.month === '2026-03' && type === '轮胎' ? 5 : 1);
      return [index + 1, pick(ownVehicles).id, when.date, type, round(cost)];
    });
}

function hubDayRows(seed: number, values: (volume: number, dice: ReturnType<typeof createDice>) => number[]) {
  const dice = createDice(seed);
  return days.flatMap((when) => {
    const dt = dateNumber(when.start);
    return hubs.map((hub) => [dt, hub.id, ...values(hub.size * when.season, dice)]);
  });
}

export function operationTables() {
  return {
    dwd_trip: table(
      '班车车次',
      `*trip_id integer | depart_time text 发车时间 | route_id integer | vehicle_id integer | driver_id integer
      | status text A已到达 R在途 X取消 | km integer | load_kg integer 实载 | capacity_kg integer 核载 | cost decimal 运输成本（元）`,
      tripRows(),
      ['depart_time'],
    ),
    t_fuel: table(
      '自营车加油流水，晚4天到数',
      'vehicle_id integer | dt integer yyyymmdd | supplier text 油站 | litres decimal | amount_fen bigint 金额（分）',
      fuelRows(),
    ),
    t_repair: table(
      '车辆维修',
      '*repair_id integer | vehicle_id integer | repair_date date | repair_type text | cost decimal 元',
      repairRows(),
    ),
    dws_hub_sort_daily: table(
      '分拨分拣日汇总',
      'dt integer yyyymmdd | hub_id integer | sorted_pcs integer 分拣件数 | missort_pcs integer 错分件数 | work_hours integer 工时',
      hubDayRows(13, (volume, { around, between }) => [
        around(volume * 400),
        around(volume * between(0.5, 2)),
        around(volume * between(5, 7)),
      ]),
    ),
    dws_hub_backlog_daily: table(
      '分拨日终滞留快照',
      '*dt integer yyyymmdd | *hub_id integer | backlog_pcs integer 日终滞留件数',
      hubDayRows(14, (volume, { around, between }) => [around(volume * between(10, 30))]),
    ),
  };
}
