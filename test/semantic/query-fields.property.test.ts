import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { MetricFilter, MetricQuery } from '../../src/semantic/queries/metric-query.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { insert, type Modelled, modelled } from './modelled.js';

const rolls = fc.sample(fc.noBias(fc.nat(999_999)), { seed: 17, numRuns: 6000 });
const roll = (below: number) => (rolls.pop() as number) % below;
const pick = <T>(...choices: T[]) => choices[roll(choices.length)] as T;
const dayMs = 86_400_000;
const dayAt = (ms: number) => new Date(ms).toISOString().slice(0, 10);
const addDays = (day: string, count: number) => dayAt(Date.parse(day) + count * dayMs);

const orders = Array.from({ length: 500 }, (_, index) => {
  const paid = Date.UTC(2023, 0) + roll(790 * 24) * 3_600_000 + roll(60) * 60_000;
  return {
    id: index + 1,
    note: pick('Gift wrap', 'a GIFT', '100%_off', '加急 gift', 'a.b', 'axb', '', '  ', null),
    fen: roll(12) === 0 ? null : pick(10_000, 50_000, 30, -2500, roll(90_000)),
    paid_at: new Date(paid).toISOString().slice(0, 19).replace('T', ' '),
    shipped_on: roll(6) === 0 ? null : dayAt(paid + roll(9) * dayMs),
    due: Number(dayAt(paid + 30 * dayMs).replaceAll('-', '')),
  };
});
const tags = orders.flatMap(({ id }) =>
  ['Red', 'dark red', 'blue', ''].filter(() => roll(4) === 0).map((tag) => ({ order_id: id, tag })),
);
type Order = (typeof orders)[number];

const model = `
tables:
  orders: { time: paid_at, columns: { fen: { scale: 0.01 }, due: { storage: yyyymmdd } } }
  tags: { joins: { order_id: orders.id } }
metrics:
  orders: { table: orders, sql: count(*) }
  fen: { table: orders, sql: sum(fen) }
dimensions:
  note: { table: orders, sql: note }
  tag: { table: tags, sql: tag }
`;

const zones = ['UTC', 'Asia/Kolkata', 'America/New_York'];
const clocks = Object.fromEntries(
  zones.map((timeZone) => {
    const format = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'short' });
    return [timeZone, orders.map(({ paid_at }) => format.format(Date.parse(`${paid_at}Z`)))];
  }),
);

const sometimes = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const months = (start: string, end: string) => ({ start: `${start}-01`, end: `${end}-01` });
/** Each period, with the one before it, the one a year earlier and as long a one at the start of its year. */
const periods = [
  [
    months('2024-07', '2024-10'),
    months('2024-04', '2024-07'),
    months('2023-07', '2023-10'),
    months('2024-01', '2024-04'),
  ],
  [
    months('2024-03', '2024-04'),
    months('2024-02', '2024-03'),
    months('2023-03', '2023-04'),
    months('2024-01', '2024-02'),
  ],
  [
    { start: '2024-10-20', end: '2024-11-29' },
    { start: '2024-09-10', end: '2024-10-20' },
    { start: '2023-10-20', end: '2023-11-29' },
    { start: '2024-01-01', end: '2024-02-10' },
  ],
];
const anyPeriod = fc
  .tuple(fc.nat(650), fc.integer({ min: 1, max: 120 }))
  .map(([from, length]) => ({ start: addDays('2023-01-01', from), end: addDays('2023-01-01', from + length) }));

const filter: fc.Arbitrary<MetricFilter> = fc.oneof(
  fc.record({
    field: fc.constantFrom('note', 'tag'),
    op: fc.constantFrom('contains', 'not_contains'),
    values: fc.subarray(['gift', 'RED', '%_', '加急', 'a.b', "o'"], { minLength: 1, maxLength: 2 }),
  }),
  fc.record({
    field: fc.constantFrom('note', 'tag', 'orders.fen'),
    op: fc.constantFrom('empty', 'not_empty'),
    values: fc.constant([]),
  }),
  fc.record({
    field: fc.constant('orders.fen'),
    op: fc.constant('>='),
    values: fc.tuple(fc.constantFrom(100, 0.3, 500)),
  }),
  fc.record({ field: fc.constant('hour'), op: fc.constant('between'), values: fc.tuple(fc.nat(23), fc.nat(23)) }),
  fc.record({
    field: fc.constant('weekday'),
    op: fc.constantFrom('in', 'not_in'),
    values: fc.subarray([1, 3, 7], { minLength: 1 }),
  }),
  fc.record({ field: fc.constant('weekend'), op: fc.constant('in'), values: fc.tuple(fc.boolean()) }),
);

const question = fc.record({
  timezone: fc.constantFrom(...zones),
  by: fc.shuffledSubarray(['hour', 'weekday', 'weekend', 'orders.fen'], { maxLength: 2 }),
  bands: fc.constantFrom({ edges: [500, 100, 0.3] }, { step: 100 }, { step: 0.1 }),
  filters: fc.array(filter, { maxLength: 2 }),
  timeColumn: fc.constantFrom(undefined, undefined, 'shipped_on', 'orders.due'),
  periods: sometimes(fc.constantFrom(...periods)),
  named: fc.shuffledSubarray(['previous', 'last_year', 'year_start'] as const),
  other: sometimes(anyPeriod),
});

function readOrder(order: Order, timezone: string, timeColumn?: string) {
  const clock = clocks[timezone]?.[order.id - 1] as string;
  const day = !timeColumn
    ? clock.slice(0, 10)
    : timeColumn === 'shipped_on'
      ? order.shipped_on
      : String(order.due).replace(/(....)(..)(..)/, '$1-$2-$3');
  const weekday = day === null ? null : new Date(day).getUTCDay() || 7;
  const fields: Record<string, string | number | null> = {
    note: order.note,
    'orders.fen': order.fen,
    hour: Number(clock.slice(11, 13)),
    weekday,
    weekend: weekday && Number(weekday > 5),
  };
  return { ...order, day, fields };
}

function passes(order: ReturnType<typeof readOrder>, { field, op, values }: MetricFilter): boolean {
  const own = order.fields[field] ?? null;
  const cells = field === 'tag' ? tags.filter(({ order_id }) => order_id === order.id).map(({ tag }) => tag) : [own];
  const holds = cells.some((cell) =>
    values.some((value) =>
      String(cell ?? '')
        .toLowerCase()
        .includes(String(value).toLowerCase()),
    ),
  );
  const isSet = cells.some((cell) => String(cell ?? '').trim() !== '');
  const [from = 0, to = 0] = values.map(Number);
  if (op === 'contains' || op === 'not_contains') return holds === (op === 'contains');
  if (op === 'empty' || op === 'not_empty') return isSet === (op === 'not_empty');
  if (op === '>=') return own !== null && Number(own) >= Math.round(from * 100);
  if (op === 'between') return (Number(own) - from + 24) % 24 <= (to - from + 24) % 24;
  return values.map(Number).includes(own as number) === (op === 'in');
}

function bandOf(fen: number | null, { step }: { step?: number }): [order: number, label: string | null] {
  if (fen === null) return [Number.MAX_VALUE, null];
  if (!step) {
    const index = [30, 10_000, 50_000].filter((edge) => fen >= edge).length;
    return [index, ['< 0.3', '0.3–100', '100–500', '≥ 500'][index] as string];
  }
  const width = Math.round(step * 100);
  const from = Math.floor(fen / width) * width;
  return [from, `${from / 100}${from + width < 0 ? ' – ' : '–'}${(from + width) / 100}`];
}

describe.each(testEngines)('on $name', (engine) => {
  describe.skipIf(engine.missing)('a metric query', () => {
    let database: TestDatabase;
    let shop: Modelled;
    beforeAll(async () => {
      database = await engine.create(`
        CREATE TABLE orders (id INT PRIMARY KEY, note VARCHAR(20), fen INT,
          paid_at ${engine.name === 'postgres' ? 'TIMESTAMP' : 'DATETIME'}, shipped_on DATE, due INT);
        CREATE TABLE tags (order_id INT, tag VARCHAR(20));
        ${insert('orders', orders)} ${insert('tags', tags)}`);
      shop = await modelled(database, model);
    });
    afterAll(() => database?.drop());

    it('agrees with a naive count for any mix of time parts, bands, filters, date columns and comparisons', async () => {
      await fc.assert(
        fc.asyncProperty(question, async (asked) => {
          const { timezone, timeColumn, bands, other } = asked;
          const by = asked.by.filter((field) => !timeColumn || field !== 'hour');
          const filters = asked.filters.filter(({ field }) => !timeColumn || field !== 'hour');
          const [period, ...earlier] = asked.periods ?? [];
          const compare = period ? [...asked.named, ...(other ? [other] : [])] : [];
          const query: MetricQuery = {
            metrics: ['fen'],
            by,
            filters,
            timeColumn,
            period,
            ...(by.includes('orders.fen') && { bands: { field: 'orders.fen', ...bands } }),
            ...(compare.length > 0 && { compare }),
          };
          const sides = [
            period,
            ...compare.map((each) =>
              typeof each === 'string' ? earlier[['previous', 'last_year', 'year_start'].indexOf(each)] : each,
            ),
          ];
          const groups = new Map<string, { keys: [number, unknown][]; sums: number[] }>();
          if (by.length === 0) groups.set('[]', { keys: [], sums: sides.map(() => 0) });
          for (const order of orders.map((each) => readOrder(each, timezone, timeColumn))) {
            if (!filters.every((each) => passes(order, each))) continue;
            const keys = by.map((field): [number, unknown] =>
              field === 'orders.fen'
                ? bandOf(order.fen, bands)
                : [Number(order.fields[field] ?? 99), order.fields[field]],
            );
            for (const [index, side] of sides.entries()) {
              if (side && !(order.day && side.start <= order.day && order.day < side.end)) continue;
              const group = groups.get(JSON.stringify(keys)) ?? { keys, sums: sides.map(() => 0) };
              group.sums[index] = (group.sums[index] ?? 0) + (order.fen ?? 0);
              groups.set(JSON.stringify(keys), group);
            }
          }
          const expected = [...groups.values()]
            .sort((a, b) => a.keys.map(([order], at) => order - (b.keys[at]?.[0] ?? 0)).find(Boolean) ?? 0)
            .map(({ keys, sums: [now = 0, ...before] }) => [
              ...keys.map(([, shown]) => shown),
              now,
              ...before.flatMap((was) => [
                was,
                now - was,
                was === 0 ? null : expect.closeTo((now - was) / Math.abs(was), 5),
              ]),
            ]);
          expect(await shop.rows(query, { timezone })).toEqual(expected);
        }),
        { seed: 17, numRuns: engine.runs(120) },
      );
    });

    it('divides a daily average by the days that its weekdays and filters keep', async () => {
      const asked = fc.tuple(
        anyPeriod,
        fc.constantFrom('weekday', 'weekend', undefined),
        fc.subarray([1, 2, 6, 7], { minLength: 1 }),
        fc.boolean(),
      );
      await fc.assert(
        fc.asyncProperty(asked, async ([period, by, left, monthly]) => {
          const groups = new Map<string, number[]>();
          for (let day = period.start; day < period.end; day = addDays(day, 1)) {
            const weekday = new Date(day).getUTCDay() || 7;
            const key = JSON.stringify([
              ...(monthly ? [`${day.slice(0, 7)}-01`] : []),
              ...(by ? [by === 'weekday' ? weekday : Number(weekday > 5)] : []),
            ]);
            const count = orders.filter(({ paid_at }) => paid_at.startsWith(day)).length;
            if (!left.includes(weekday)) groups.set(key, [...(groups.get(key) ?? []), count]);
          }
          const expected = [...groups]
            .filter(([, counts]) => counts.some(Boolean))
            .sort(([a], [b]) => (a < b ? -1 : 1))
            .map(([key, counts]) => [
              ...JSON.parse(key),
              expect.closeTo(counts.reduce((a, b) => a + b) / counts.length, 5),
            ]);
          const rows = await shop.rows({
            metrics: ['orders'],
            perDay: true,
            period,
            by: by && [by],
            grain: monthly ? 'month' : undefined,
            filters: [{ field: 'weekday', op: 'not_in', values: left }],
          });
          expect(rows.filter((row) => row.at(-1))).toEqual(expected);
        }),
        { seed: 17, numRuns: engine.runs(25) },
      );
    });

    it('sets each day beside the same day of any other period, and adds no day of its own', async () => {
      const countOn = (day: string) => orders.filter(({ paid_at }) => paid_at.startsWith(day)).length;
      await fc.assert(
        fc.asyncProperty(anyPeriod, anyPeriod, async (period, other) => {
          const expected = [];
          for (
            let [day, match] = [period.start, other.start];
            day < period.end;
            [day, match] = [addDays(day, 1), addDays(match, 1)]
          ) {
            const before = match < other.end ? countOn(match) : null;
            if (countOn(day) || before) expected.push([day, countOn(day), before]);
          }
          const rows = await shop.rows({ metrics: ['orders'], grain: 'day', period, compare: other });
          expect(rows.map((row) => row.slice(0, 3))).toEqual(expected);
        }),
        { seed: 17, numRuns: engine.runs(25) },
      );
    });
  });
});
