import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { MetricFilter, MetricQuery } from '../../src/semantic/queries/metric-query.js';
import { grains } from '../../src/text/periods/period.js';
import { type TestDatabase, testEngines } from '../support/databases.js';
import { calendar, type Modelled, modelled } from './modelled.js';
import { canFilter, canGroup, hasRunning, hasShare, metricNames, mixesReach, naiveRows } from './naive.js';
import { storeModel, storeSql } from './store.js';

const stored = {
  region: ['east', 'north', 'west'],
  channel: ['app', 'web'],
  status: ['done'],
  category: ['books', 'games', 'tools'],
  tag: ['gift', 'new', 'sale'],
};
/** Engines round a product of quotients differently, which may break a tie either way. */
const sortable = metricNames.filter((name) => name !== 'per_buyer');
/** These filter on the status, so the compiler refuses to group them by it. */
const paidOnly = ['paid_revenue', 'buyers', 'unpaid', 'frequency', 'per_buyer'];

const sometimes = <T>(arbitrary: fc.Arbitrary<T>, oneIn = 3) =>
  fc.oneof({ arbitrary, weight: 1 }, { arbitrary: fc.constant(undefined), weight: oneIn - 1 });
const day = fc.nat(500).map((days) => new Date(Date.UTC(2023, 11, 1 + days)).toISOString().slice(0, 10));
const period = fc.oneof(
  fc
    .uniqueArray(day, { minLength: 2, maxLength: 2 })
    .map((days) => ({ start: days.sort()[0] ?? null, end: days[1] ?? null })),
  day.filter((start) => start <= calendar.today).map((start) => ({ start, end: null })),
  fc.constantFrom(
    { start: '2025-03-01', end: '2025-04-01', unit: 'month' as const },
    { start: '2025-01-01', end: '2026-01-01', unit: 'year' as const },
    { start: '2024-04-01', end: '2024-07-01', unit: 'quarter' as const },
  ),
);
const rowFilter = fc.constantFrom(...Object.entries(stored)).chain(([field, values]) =>
  fc.record({
    field: fc.constant(field),
    op: fc.constantFrom('in', 'not_in'),
    values: fc.subarray(values, { minLength: 1 }),
  }),
);
const valueFilter = fc
  .tuple(fc.constantFrom(...sortable), fc.constantFrom('>', '>=', '<', '<=', 'between'), fc.constantFrom(0, 2, 50))
  .map(([field, op, value]): MetricFilter => ({ field, op, values: op === 'between' ? [value, 400] : [value] }));

const question = fc
  .record({
    first: fc.constantFrom(...sortable),
    others: fc.shuffledSubarray(metricNames, { maxLength: 2 }),
    by: fc.shuffledSubarray(Object.keys(stored), { maxLength: 2 }),
    grain: sometimes(fc.constantFrom(...grains), 2),
    grainAt: fc.nat(2),
    period: sometimes(period, 2),
    rowFilters: fc.array(rowFilter, { maxLength: 2 }),
    valueFilter: sometimes(valueFilter, 4),
    orderBy: sometimes(fc.nat(99)),
    direction: fc.constantFrom('asc', 'desc'),
    limit: sometimes(fc.integer({ min: 1, max: 4 })),
    per: fc.boolean(),
    share: sometimes(fc.constant(true)),
    running: sometimes(fc.constant(true)),
    compare: sometimes(fc.constantFrom('previous', 'last_year')),
    weekStart: fc.integer({ min: 1, max: 7 }),
  })
  .map(({ first, others, rowFilters, valueFilter, orderBy, direction, per, weekStart, ...drawn }) => {
    const metrics = [...new Set([first, ...others])];
    const used = [...metrics, ...(valueFilter ? [valueFilter.field] : [])];
    const by = drawn.by.filter((dimension) =>
      used.every((metric) => canGroup(metric, dimension) && !(dimension === 'status' && paidOnly.includes(metric))),
    );
    const groups = [...by, ...(drawn.grain ? ['time'] : [])];
    const filters = rowFilters.filter(({ field, op }) =>
      used.every((metric) => canFilter(metric, field) && !(op === 'not_in' && mixesReach(metric, field))),
    );
    const orders = [...groups, ...used.filter((name) => sortable.includes(name))];
    const query: MetricQuery = {
      ...drawn,
      metrics,
      by,
      filters: [...filters, ...(valueFilter ? [valueFilter] : [])],
      order: orderBy === undefined ? undefined : { by: orders[orderBy % orders.length] ?? first, direction },
      limitPer: drawn.limit && per ? groups.slice(1) : [],
      compare: drawn.grain || drawn.period ? drawn.compare : undefined,
    };
    query.share &&= groups.length > 0 && metrics.some((metric) => hasShare(metric, query));
    query.running &&= groups.length > 0 && metrics.some((metric) => hasRunning(metric, query));
    return { query, weekStart };
  });

describe.each(testEngines)('on $name', (engine) => {
  let database: TestDatabase;
  let store: Modelled;
  beforeAll(async () => {
    if (engine.missing) return;
    database = await engine.create(storeSql(engine.name));
    store = await modelled(database, storeModel);
  });
  afterAll(() => database?.drop());

  it.skipIf(engine.missing)('random metric queries equal a naive calculation', { timeout: 600_000 }, async () => {
    const property = fc.asyncProperty(fc.noBias(question), async ({ query, weekStart }) => {
      const expected = naiveRows(query, { ...calendar, weekStart });
      const near = expected.map((row) =>
        row.map((cell) => (typeof cell === 'number' ? expect.closeTo(cell, 6) : cell)),
      );
      expect(await store.rows(query, { weekStart })).toEqual(near);
    });
    await fc.assert(property, {
      seed: engine.name.length,
      numRuns: Number(process.env.PROPERTY_RUNS ?? engine.runs(120)),
    });
  });
});
