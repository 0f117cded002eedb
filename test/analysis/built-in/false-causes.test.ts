import { expect, it, onTestFinished } from 'vitest';
import { attributionBlocks } from '../../../cards/blocks/attribution-blocks.js';
import { insightBlocks } from '../../../cards/blocks/insight-blocks.js';
import type { Attribution } from '../../../src/analysis/built-in/insight.js';
import { plannedAnalysisQueries, runBuiltInAnalysis } from '../../../src/analysis/built-in/run-built-in.js';
import { parseDecimal, sumDecimals } from '../../../src/text/exact-decimal.js';
import { addDays } from '../../../src/text/periods/days.js';
import { insert, modelled } from '../../semantic/modelled.js';
import { testEngines } from '../../support/databases.js';
import { sourceFor } from './shop.js';

const model = `
tables:
  orders: { time: day }
  refunds: { time: day, joins: { order_id: orders.id } }
metrics:
  gmv: { table: orders, sql: sum(amount) }
  refunded: { table: refunds, sql: sum(amount) }
  refund_rate: { formula: refunded / gmv, format: percent }
dimensions:
  channel: { table: orders, sql: channel }
  label: { table: orders, sql: label }
  reason: { table: refunds, sql: reason }`;
const november = { start: '2026-11-01', end: '2026-12-01', unit: 'month' } as const;
const lastWeek = { start: '2026-11-23', end: '2026-11-30', unit: 'week' } as const;

interface Order {
  id: number;
  day: string;
  channel: string;
  /** Its place among the 25 orders of its day and channel. */
  place: number;
}

/** Four channels with 25 orders of 1 a day, in October and November. `edit` returns nothing to drop an order. */
async function shop(
  edit: (order: Order) => { amount?: number; label?: string; reason?: string; refund?: number } | undefined,
) {
  const [orders, refunds] = [[], [{ order_id: 0, day: '2020-01-01', reason: 'old', amount: 1 }]];
  for (let id = 0; id < 6100; id += 1) {
    const [day, channel] = [addDays('2026-10-01', Math.floor(id / 100)), 'ABCD'[id % 4]];
    const edited = edit({ id, day, channel, place: Math.floor(id / 4) % 25 });
    if (edited) orders.push({ id, day, channel, label: edited.label ?? null, amount: edited.amount ?? 1 });
    if (edited?.reason) refunds.push({ order_id: id, day, reason: edited.reason, amount: edited.refund ?? 1 });
  }
  const database = await testEngines[0].create(`
    CREATE TABLE orders (id INTEGER PRIMARY KEY, day DATE, channel TEXT, label TEXT, amount DECIMAL(12,2));
    CREATE TABLE refunds (order_id INTEGER, day DATE, reason TEXT, amount DECIMAL(12,2));
    ${insert('orders', orders)}; ${insert('refunds', refunds)}`);
  onTestFinished(() => database.drop());
  const source = sourceFor((await modelled(database, model)).reader, '2026-12-02');
  const why = async (metric: string, more = {}) =>
    (await runBuiltInAnalysis({ kind: 'why', metric, period: november, ...more }, source)) as Attribution;
  return { why, source };
}

const named = ({ causes, drilled }: Attribution) =>
  [...causes, ...(drilled ? [drilled] : [])].map(({ value }) => value);
const skipped = (why: string) => ({ kind: 'skipped', why, dimensions: ['label'] });
const inNovember = ({ day }: Order) => day >= november.start;

it.each([25, 15])('does not blame a campaign that is set on %i of 25 orders on some days', async (labelled) => {
  const { why } = await shop((order) => {
    if (inNovember(order) && order.channel === 'A' && order.place >= 10) return undefined;
    return { label: inNovember(order) && order.day <= '2026-11-11' && order.place < labelled ? '1111' : undefined };
  });
  const insight = await why('gmv');
  expect(insight.causes).toMatchObject([{ value: 'A', contribution: '-475' }]);
  expect(insight.drilled).toBeUndefined();
  expect(insight.caveats).toEqual([skipped('relabels')]);
  expect(JSON.stringify(insightBlocks(insight, 'en'))).toContain('Not examined: label (rows mostly move');
  expect((await why('gmv', { by: ['label'] })).examined).toEqual(['label']);
});

it.each([
  ['at once', ({ day }: Order) => day >= '2026-11-25'],
  ['by degrees', ({ day, place }: Order) => place < (day >= lastWeek.start ? 20 : 3)],
])('does not blame a status that follows a row’s age %s', async (_, isYoung) => {
  const { why } = await shop((order) => ({
    amount: order.channel === 'B' && order.day >= lastWeek.start ? 2 : 1,
    label: isYoung(order) ? 'shipped' : 'completed',
  }));
  const insight = await why('gmv', { period: lastWeek });
  expect(named(insight)).toEqual(['B']);
  expect(insight.caveats).toEqual([skipped('relabels')]);
});

it('does not drill into a status that follows a row’s age, within a cause that dwarfs it', async () => {
  const { why } = await shop((order) => ({
    amount: order.channel === 'B' && inNovember(order) ? 4 : 1,
    label: order.channel === 'B' && order.place < (inNovember(order) ? 1 : 15) ? 'settled' : 'open',
  }));
  const insight = await why('gmv');
  expect(named(insight)).toEqual(['B']);
});

it('does not single out a member for having had a rate of zero', async () => {
  const { why } = await shop((order) => ({
    reason: order.place < (inNovember(order) ? 10 : 0) + (order.channel === 'A' ? 0 : 1) ? 'late' : undefined,
  }));
  expect(named(await why('refund_rate'))).toEqual([]);
});

it('names a value that comes or goes and takes the total with it', async () => {
  const added = await shop((order) => (order.place < 20 ? {} : inNovember(order) ? { label: 'new' } : undefined));
  expect(named(await added.why('gmv'))).toEqual(['new']);
  const gone = await shop((order) => (order.place < 15 ? {} : inNovember(order) ? undefined : { label: 'old' }));
  expect(named(await gone.why('gmv'))).toEqual(['old']);
});

it('mentions a burst among very few rows as uncertain, and not as the cause', async () => {
  const { why } = await shop(({ day, channel, place }) => {
    const date = Number(day.slice(8));
    const isUsual = place === 0 && (date + 'ABCD'.indexOf(channel)) % 3 === 0;
    return isUsual || (channel === 'B' && day >= lastWeek.start && place < [5, 3, 6, 4, 5, 3, 6][date % 7])
      ? {}
      : undefined;
  });
  const insight = await why('gmv', { period: lastWeek });
  expect(insight).toMatchObject({ causes: [], suspected: { value: 'B' } });
  expect(attributionBlocks(insight, 'en').summary).toContain('No cause is certain. The likeliest is B (channel)');
});

it('names no cause that moved against the change', async () => {
  const { why } = await shop((order) => ({ amount: !inNovember(order) ? 1 : order.channel === 'C' ? 1.2 : 0.7 }));
  const insight = await why('gmv');
  expect(insight).toMatchObject({ change: '-625', causes: [], opposed: { value: 'C', contribution: '125' } });
  expect(attributionBlocks(insight, 'en').summary).toContain('Nothing stands out in this direction');
});

it.each([1, 0.4])('does not blame the status "refunded" for the refund rate, with %d refunded', async (refund) => {
  const { why } = await shop((order) =>
    order.place < (inNovember(order) && order.channel === 'D' ? 8 : 1)
      ? { label: 'refunded', reason: 'late', refund }
      : { label: 'paid' },
  );
  const insight = await why('refund_rate');
  expect(named(insight)).toEqual(['D']);
  expect(insight.caveats).toEqual([skipped('defines_metric')]);
});

it('splits a ratio by a dimension that only its numerator has', async () => {
  const { why, source } = await shop((order) => ({
    reason:
      order.place < 3
        ? ['late', 'broken', 'unwanted'][order.place]
        : inNovember(order) && order.place < 6
          ? 'late'
          : undefined,
  }));
  const insight = await why('refund_rate');
  expect(insight).toMatchObject({ before: '0.12', after: '0.24', effects: undefined });
  expect(insight.causes).toEqual([
    {
      dimension: 'reason',
      value: 'late',
      before: '0.04',
      after: '0.16',
      contribution: '0.12',
      size: { before: '0.333333333333', after: '0.666666666667' },
      rest: { before: '0.08', after: '0.08' },
    },
  ]);
  expect(sumDecimals(insight.result.rows.map((row) => parseDecimal(row[3])))?.toFixed()).toBe('0.12');
  expect(plannedAnalysisQueries({ kind: 'why', metric: 'refund_rate', period: november }, source)).toContainEqual(
    expect.objectContaining({ metrics: ['refunded'], by: ['reason'] }),
  );
});

it('splits a ratio by a reason that is kept on the order itself', async () => {
  const { why } = await shop((order) => {
    const label = ['late', 'broken', 'unwanted'][order.place] ?? (inNovember(order) && order.place < 6 && 'late');
    return label ? { label, reason: 'any' } : {};
  });
  expect((await why('refund_rate')).causes).toMatchObject([
    { dimension: 'label', value: 'late', contribution: '0.12' },
  ]);
});

it('does not drill into the rows with no value, where most rows have none', async () => {
  const { why } = await shop((order) => {
    if (order.place < 2) return { label: 'late' };
    return order.place < 12 || (order.channel === 'B' && inNovember(order)) ? {} : undefined;
  });
  expect(named(await why('gmv'))).toEqual(['B']);
});

it('drills from a member into a dimension of the numerator, or the other way', async () => {
  const { why } = await shop((order) => {
    if (order.place < 3) return { reason: ['late', 'broken', 'unwanted'][order.place] };
    return { reason: inNovember(order) && order.channel === 'A' && order.place < 12 ? 'late' : undefined };
  });
  const insight = await why('refund_rate');
  expect(named(insight).sort()).toEqual(['A', 'late']);
  expect(insight.drilled?.contribution).toBe('0.09');
  expect(sumDecimals(insight.steps.map(({ contribution }) => parseDecimal(contribution)))?.toFixed()).toBe('0.09');
});
