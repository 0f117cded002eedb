import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createSeededRandom, pickRandom } from '../../examples/shop/random.js';
import { addDays, daysBetween } from '../../src/text/periods/days.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { insert, type Modelled, modelled } from './modelled.js';

const random = createSeededRandom(17);
const pick = (...items) => pickRandom(items, random);
const today = '2026-12-16';
const clock = { today, completeUntil: today, rowsUntil: '2027-01-01' };
const months = ['2026-10-01', '2026-11-01', '2026-12-01', '2027-01-01'];
/** The fifth store sells nothing, and the sixth has no target. */
const stores = [1, 2, 3, 4, 5, 6].map((id) => ({ id, name: `s${id}`, region: id % 2 ? 'east' : 'west' }));
const sales = Array.from({ length: 400 }, () => ({
  store: pick(1, 2, 3, 4, 6),
  day: addDays('2026-10-01', Math.floor(random() * 76)),
  fen: Math.floor(random() * 20_000),
}));
const goals = [1, 2, 3, 4, 5].flatMap((store) =>
  months.slice(0, 3).map((month) => ({ store, month: month.slice(0, 7), amount: 2500 + Math.floor(random() * 2000) })),
);
const sql = `
  CREATE TABLE stores (id INT PRIMARY KEY, name VARCHAR(9), region VARCHAR(9));
  CREATE TABLE sales (store_id INT, sold_on DATE, fen INT);
  CREATE TABLE goals (store_id INT, goal_month VARCHAR(7), amount INT);
  ${insert('stores', stores)} ${insert('sales', sales)} ${insert('goals', goals)}`;
const model = `
tables:
  sales: { time: sold_on, joins: { store_id: stores.id } }
  goals: { time: goal_month, joins: { store_id: stores.id } }
metrics:
  revenue: { table: sales, sql: sum(fen) / 100, target: revenue_target }
  spend: { table: sales, sql: sum(fen) / 100, target: revenue_target, better: lower }
  orders: { table: sales, sql: count(*) }
  revenue_target: { table: goals, sql: sum(amount) }
dimensions:
  store: { table: stores, sql: name }
  region: { table: stores, sql: region }`;

/** Each as it is asked, and then the days that it counts. */
const periods = [
  [undefined, months[2], months[3]],
  [{ start: months[1], end: months[2] }, months[1], months[2]],
  [{ start: months[0], end: months[3], unit: 'quarter' }, months[0], months[3]],
  [{ start: months[1], end: null }, months[1], months[3]],
  [{ start: months[2], end: '2026-12-17', unit: 'month' }, months[2], months[3]],
  [{ start: '2026-11-20', end: '2026-12-05' }, '2026-11-20', '2026-12-05'],
  [{ start: '2026-12-14', end: '2026-12-21', unit: 'week' }, '2026-12-14', today],
];

function naive({ metric, by, start, end, only, below, region }) {
  const [gone, total] = [daysBetween(start, today), daysBetween(start, end)];
  const share = end > today ? gone / total : 1;
  const members = stores.filter((store) => !region || store.region === region);
  const keyOf = (store) => (by === 'store' ? store.name : by && store.region);
  const rows = [...new Set(members.map(keyOf))].map((key) => {
    const has = ({ store }) => members.some((each) => each.id === store && keyOf(each) === key);
    const actual =
      sales.reduce((sum, row) => sum + (has(row) && row.day >= start && row.day < end ? row.fen : 0), 0) / 100;
    let target = 0;
    for (let day = start; day < end; day = addDays(day, 1))
      for (const goal of goals.filter((each) => has(each) && day.startsWith(each.month)))
        target += goal.amount / (goal.month === '2026-11' ? 30 : 31);
    return { key, actual, target };
  });
  const isGood = ({ actual, target }, part) => (metric === 'spend' ? actual <= target * part : actual >= target * part);
  const passes = {
    missed: (row) => !isGood(row, 1),
    met: (row) => isGood(row, 1),
    behind: (row) => !isGood(row, share),
    on_track: (row) => isGood(row, share),
  };
  return rows
    .filter((row) => row.actual || row.target)
    .filter((row) => !only || (row.target && passes[only](row)))
    .filter((row) => !below || (row.target && row.actual / row.target < below))
    .map(({ key, actual, target }) => [
      ...(by ? [key] : []),
      actual,
      ...(target ? [target, actual / target, target - actual] : [null, null, null]),
      ...(end > today && (!by || only === 'behind' || only === 'on_track')
        ? [Math.max(0, target - actual) / (total - gone)]
        : []),
    ]);
}

const cases = Array.from({ length: 60 }, () => {
  const [period, start, end] = pick(...periods);
  const by = pick(undefined, 'store', 'store', 'region');
  const only = by && pick(undefined, undefined, 'missed', 'met', 'behind', 'on_track');
  const below = by && pick(undefined, undefined, 0.8);
  return { metric: pick('revenue', 'spend'), period, start, end, by, only, below, region: pick(undefined, 'west') };
});
const close = (rows) =>
  rows.map((row) => row.map((cell) => (typeof cell === 'number' ? expect.closeTo(cell, 3) : cell)));

describe.each(testEngines.filter(({ missing }) => !missing))('targets on $name', (engine) => {
  let database: TestDatabase;
  let shop: Modelled;
  beforeAll(async () => {
    database = await engine.create(sql);
    shop = await modelled(database, model);
  });
  afterAll(() => database.drop());

  it('agrees with a day-by-day calculation', async () => {
    for (const each of cases.slice(0, engine.runs(cases.length))) {
      const { metric, period, by, only, below, region } = each;
      const filters = [
        ...(region ? [{ field: 'region', op: 'in', values: [region] }] : []),
        ...(below ? [{ field: `${metric}.attainment`, op: '<', values: [below] }] : []),
      ];
      const rows = await shop.rows({ metrics: [metric], period, by: by && [by], filters, target: { only } }, clock);
      expect(rows.sort(), JSON.stringify(each)).toEqual(close(naive(each).sort()));
    }
  });

  it.each(['attainment', 'gap'])('ranks by %s, with groups that have no target last', async (measure) => {
    const at = measure === 'gap' ? 4 : 3;
    const ranked = naive({ by: 'store', start: months[2], end: months[3] })
      .filter((row) => row[at] !== null)
      .sort((a, b) => a[at] - b[at]);
    const order = { by: `revenue.${measure}`, direction: 'asc' };
    expect(await shop.rows({ metrics: ['revenue'], by: ['store'], order, limit: 3 }, clock)).toEqual(
      close(ranked.slice(0, 3)),
    );
  });

  it('does not say that a month has missed before it is over', async () => {
    const query = { metrics: ['revenue'], grain: 'month', target: { only: 'missed' } };
    const missed = months
      .slice(0, 2)
      .flatMap((start, index) =>
        naive({ start, end: months[index + 1], only: 'missed' }).map((row) => [start, ...row]),
      );
    expect(missed).not.toEqual([]);
    expect(await shop.rows(query, clock)).toEqual(close(missed));
  });

  it('filters by attainment after a share is taken', async () => {
    const query = { metrics: ['revenue', 'revenue_target'], by: ['store'], share: true, target: { only: 'missed' } };
    const all = naive({ by: 'store', start: months[2], end: months[3] });
    const total = all.reduce((sum, row) => sum + row[1], 0);
    const missed = all.filter((row) => row[4] > 0).map((row) => [...row, row[1] / total]);
    expect((await shop.rows(query, clock)).sort()).toEqual(close(missed));
  });

  it('leaves a day that is not complete out of the pace, but not out of the attainment', async () => {
    const lagging = { ...clock, today: '2026-12-15', completeUntil: '2026-12-15' };
    const [[all, target]] = naive({ start: months[2], end: months[3] });
    const [[complete]] = naive({ start: months[2], end: '2026-12-15' });
    const firstTwo = async (request) =>
      (await shop.rows({ metrics: ['revenue'], target: request }, lagging)).map((row) => row.slice(0, 2));
    expect(await firstTwo({})).toEqual(close([[all, target]]));
    expect(await firstTwo({ focus: 'pace' })).toEqual(close([[complete, target]]));
  });

  it('declines where there is no target', async () => {
    await expect(shop.rows({ metrics: ['orders'], target: {} }, clock)).rejects.toThrow('orders has no target');
    const query = { metrics: ['revenue'], by: ['store'], period: { start: months[3] }, target: { only: 'missed' } };
    await expect(shop.rows(query, clock)).rejects.toThrow('No target for revenue is set');
  });
});
