import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { compilerFor } from '../../src/semantic/queries/query-compilers.js';
import { type SemanticQuery, semanticQuerySchema } from '../../src/semantic/queries/semantic-query.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { insert, type Modelled, modelled } from './modelled.js';

const [hourMs, dayMs] = [3_600_000, 86_400_000];
const zoneMs = 8 * hourMs;
const clock = { today: '2025-03-12', timezone: 'Asia/Shanghai', dataTimezone: 'UTC' };
const dayOf = (ms: number) => new Date(ms + zoneMs).toISOString().slice(0, 10);
const utcText = (ms: number) => new Date(ms).toISOString().slice(0, 19).replace('T', ' ');
const sample = <T>(arbitrary: fc.Arbitrary<T>, numRuns: number) =>
  fc.sample(fc.noBias(arbitrary), { numRuns, seed: 17 });

/** Six-hour steps make ties, and times exactly at the end of a window, common. */
const moment = fc.integer({ min: 0, max: 300 }).map((n) => Date.parse('2024-12-26T16:00Z') + n * 6 * hourMs);
const user = fc.option(fc.integer({ min: 1, max: 40 }), { freq: 20 });
const customers = sample(fc.record({ region: fc.constantFrom('East', 'West', null), at: moment }), 36).map(
  (each, index) => ({ id: index + 1, ...each }),
);
const events = sample(
  fc.record({
    who: user,
    at: moment,
    name: fc.constantFrom('view', 'view', 'cart'),
    os: fc.constantFrom('ios', 'web', null),
  }),
  700,
);
const orders = sample(fc.record({ who: user, at: moment }), 250);
type Row = { who: number | null; at: number; os?: string | null };
const named = (name: string) => events.filter((each) => each.name === name);

const setup = (engine: string) => {
  const datetime = engine === 'mysql' || engine === 'sqlite' ? 'DATETIME' : 'TIMESTAMP';
  return `CREATE TABLE customers (id INT PRIMARY KEY, region VARCHAR(10), joined_at ${datetime});
    CREATE TABLE events (user_id INT, user_text VARCHAR(10), seen_at ${datetime}, millis BIGINT, name VARCHAR(10), os VARCHAR(10));
    CREATE TABLE orders (customer_id INT, paid_at ${datetime}, paid_on INT);
    ${insert(
      'customers',
      customers.map(({ id, region, at }) => [id, region, utcText(at)]),
    )}
    ${insert(
      'events',
      events.map(({ who, at, name, os }) => [who, who && String(who), utcText(at), at, name, os]),
    )}
    ${insert(
      'orders',
      orders.map(({ who, at }) => [who, utcText(at), Number(dayOf(at).replaceAll('-', ''))]),
    )}`;
};

const step = (name: string, more = '') => `{ names: ${name}, table: events, filter: "name = '${name}'"${more} }`;
const paid = (more = '') => `{ names: paid, table: orders, who: customer_id${more} }`;
const model = `
tables:
  events: { time: seen_at }
  orders: { time: paid_at, joins: { customer_id: customers.id } }
dimensions:
  os: { table: events, sql: os }
  region: { table: customers, sql: region }
funnels:
  open: { who: user_id, steps: [${step('view')}, ${step('cart')}, ${paid()}] }
  windowed: { who: user_id, within: 3d, steps: [${step('view')}, ${step('cart', ', time: millis, who: user_text')}, ${paid()}] }
  by_day: { who: user_id, within: 2d, steps: [${step('view')}, ${step('cart')}, ${paid(', time: paid_on')}] }
  millis: { who: user_id, within: 12h, steps: [${step('view', ', time: millis')}, ${step('cart', ', time: millis')}] }
retention:
  customers: { start: { table: customers, who: id, time: joined_at }, back: { table: events, who: user_id, time: millis } }
  viewers: { start: { table: events, who: user_id, filter: "name = 'view'" }, back: { table: orders, who: customer_id, time: paid_on } }
`;

const funnels = {
  open: { steps: [named('view'), named('cart'), orders], within: undefined },
  windowed: { steps: [named('view'), named('cart'), orders], within: 3 * dayMs },
  by_day: { steps: [named('view'), named('cart'), orders], within: 2 * dayMs },
  millis: { steps: [named('view'), named('cart')], within: 12 * hourMs },
};
const retentions = {
  customers: { start: customers.map(({ id, at }) => ({ who: id, at })), back: events },
  viewers: { start: named('view'), back: orders },
};

type Unit = 'day' | 'week' | 'month';
/** 5 January 1970 was a Monday. */
function bucketNumber(day: string, unit: Unit) {
  if (unit === 'month') return Number(day.slice(0, 4)) * 12 + Number(day.slice(5, 7)) - 1;
  return unit === 'day' ? Date.parse(day) / dayMs : Math.floor((Date.parse(day) / dayMs - 4) / 7);
}
function bucketStart(day: string, unit: Unit) {
  if (unit !== 'week') return unit === 'day' ? day : `${day.slice(0, 7)}-01`;
  return new Date((bucketNumber(day, unit) * 7 + 4) * dayMs).toISOString().slice(0, 10);
}

const fieldOf = (row: Row, field: string) =>
  (field === 'os' ? row.os : customers.find(({ id }) => id === row.who)?.region) ?? null;
const scopeOver = (fields: string[]) =>
  fc.record({
    by: fc.subarray(fields),
    grain: fc.constantFrom(undefined, undefined, 'week' as const, 'month' as const),
    period: fc.option(
      fc.record({
        start: fc.constantFrom(null, '2025-01-01', '2025-01-15'),
        end: fc.constantFrom(null, '2025-01-20', '2025-02-01', '2025-04-01'),
      }),
      { nil: undefined },
    ),
    filters: fc.array(
      fc.record({
        field: fc.constantFrom(...fields),
        op: fc.constantFrom('in' as const, 'not_in' as const),
        values: fc.constant(['ios', 'East']),
      }),
      { maxLength: 1 },
    ),
  });
type Scope = ReturnType<typeof scopeOver> extends fc.Arbitrary<infer Each> ? Each : never;

const isInPeriod = ({ at }: Row, { period }: Scope) =>
  dayOf(at) >= (period?.start ?? '') && dayOf(at) < (period?.end ?? '9');

function groupStarts(rows: Row[], scope: Scope) {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const passes = scope.filters.every(
      ({ field, op, values }) => values.some((value) => value === fieldOf(row, field)) === (op === 'in'),
    );
    if (row.who === null || !passes || !isInPeriod(row, scope)) continue;
    const key = JSON.stringify([
      ...(scope.grain ? [bucketStart(dayOf(row.at), scope.grain)] : []),
      ...scope.by.map((field) => fieldOf(row, field)),
    ]);
    groups.set(key, [...(groups.get(key) ?? []), row]);
  }
  return [...groups].map(([key, starts]) => ({ keys: JSON.parse(key) as unknown[], starts }));
}

/** Tries every chain of rows. */
function naiveFunnel(name: keyof typeof funnels, scope: Scope) {
  const { steps, within } = funnels[name];
  const depth = (first: Row, last: Row, index: number): number => {
    const time = (ms: number) => (name === 'by_day' && index === 2 ? Date.parse(dayOf(ms)) : ms);
    const next = (steps[index] ?? []).filter(
      (row) =>
        row.who === first.who &&
        time(row.at) >= time(last.at) &&
        (within ? time(row.at) <= time(first.at) + within : isInPeriod(row, scope)),
    );
    return Math.max(index, ...next.map((row) => depth(first, row, index + 1)));
  };
  return groupStarts(steps[0] ?? [], scope).map(({ keys, starts }) => ({
    keys,
    counts: steps.map(
      (_, index) => new Set(starts.filter((row) => depth(row, row, 1) > index).map(({ who }) => who)).size,
    ),
  }));
}

function naiveRetention(name: keyof typeof retentions, scope: Scope, unit: Unit, offset: number, active: boolean) {
  const { start, back } = retentions[name];
  const number = ({ at }: Row) => bucketNumber(dayOf(at), unit);
  const starts = (start as Row[]).filter(
    (row) => active || !start.some(({ who, at }) => who === row.who && at < row.at),
  );
  return groupStarts(starts, scope).map(({ keys, starts }) => {
    const members = [...new Map(starts.map((row) => [`${row.who} ${number(row)}`, row])).values()];
    const known = members.filter((row) => number(row) + offset < bucketNumber(clock.today, unit));
    const returned = known.filter((row) =>
      back.some((other) => other.who === row.who && number(other) === number(row) + offset),
    );
    return { keys, size: known.length, back: returned.length };
  });
}

const comparable = (rows: readonly (readonly unknown[])[]) =>
  rows
    .map((row) =>
      row
        .map((cell) => (cell !== null && Number.isFinite(Number(cell)) ? Number(cell).toFixed(6) : String(cell)))
        .join(' '),
    )
    .sort();

for (const engine of testEngines)
  describe.skipIf(engine.missing)(`funnels and retention on ${engine.name}`, () => {
    let database: TestDatabase;
    let all: Modelled;
    beforeAll(async () => {
      database = await engine.create(setup(engine.name));
      all = await modelled(database, model);
    });
    afterAll(() => database?.drop());

    async function ask(asked: SemanticQuery, { context, reader } = all) {
      const query = semanticQuerySchema.parse(asked);
      const compiled = compilerFor(query).compile(query.query, context(clock));
      return compiled.finish(await reader.read(compiled.fetchSql));
    }

    it('counts the steps as a search of every chain does', async () => {
      const asked = fc
        .constantFrom(...(Object.keys(funnels) as (keyof typeof funnels)[]))
        .chain((funnel) => fc.tuple(fc.constant(funnel), scopeOver(funnel === 'millis' ? ['os'] : ['os', 'region'])));
      for (const [funnel, scope] of sample(asked, engine.runs(40))) {
        const { rows } = await ask({ kind: 'funnel', query: { funnel, ...scope } });
        const expected = naiveFunnel(funnel, scope).flatMap(({ keys, counts }) =>
          keys.length > 0
            ? [[...keys, Number(counts.at(-1)) / Number(counts[0]), ...counts]]
            : counts.map((count, at) => [
                ['view', 'cart', 'paid'][at],
                count,
                counts[at - 1] ? count / Number(counts[at - 1]) : null,
                count / Number(counts[0]),
              ]),
        );
        expect(comparable(rows), JSON.stringify([funnel, scope])).toEqual(comparable(expected));
      }
    });

    it('ranks groups by the conversion between two steps', async () => {
      const scope = { by: ['os', 'region'], grain: undefined, period: undefined, filters: [] };
      const rates = naiveFunnel('windowed', scope).flatMap(({ counts: [, cart = 0, paid = 0] }) =>
        cart ? [paid / cart] : [],
      );
      const { rows } = await ask({
        kind: 'funnel',
        query: { funnel: 'windowed', from: 'cart', rate: true, order: 'asc', limit: 2, ...scope },
      });
      expect(rows.map((row) => Number(row[2]).toFixed(6))).toEqual(
        rates
          .sort()
          .slice(0, 2)
          .map((rate) => rate.toFixed(6)),
      );
    });

    it('gives the share who are back, without those too new to tell', async () => {
      const asked = fc
        .constantFrom('customers' as const, 'viewers' as const)
        .chain((name) =>
          fc.tuple(
            fc.constant(name),
            scopeOver(name === 'viewers' ? ['os', 'region'] : ['region']),
            fc.constantFrom<Unit>('day', 'week', 'month'),
            fc.constantFrom(1, 2, 7),
            fc.boolean(),
          ),
        );
      for (const [retention, scope, unit, offset, active] of sample(asked, engine.runs(40))) {
        const query = { retention, unit, after: [offset], cohort: active ? ('active' as const) : undefined, ...scope };
        const expected = naiveRetention(retention, scope, unit, offset, active).flatMap(({ keys, size, back }) =>
          size ? [[...keys, back / size, size, back]] : [],
        );
        expect(comparable((await ask({ kind: 'retention', query })).rows), JSON.stringify(query)).toEqual(
          comparable(expected),
        );
      }
    });

    it('leaves the future of a cohort table blank', async () => {
      const scope = { by: [], grain: 'week' as const, period: undefined, filters: [] };
      const { rows, columns } = await ask({ kind: 'retention', query: { retention: 'customers', unit: 'week' } });
      const offsets = columns.slice(2).map((_, at) => naiveRetention('customers', scope, 'week', at + 1, false));
      const expected = (offsets[0] ?? []).flatMap(({ keys, size }, row) =>
        size
          ? [[...keys, size, ...offsets.map((each) => (each[row]?.size ? each[row].back / each[row].size : null))]]
          : [],
      );
      expect(offsets).toHaveLength(10);
      expect(comparable(rows)).toEqual(comparable(expected));
    });
  });
