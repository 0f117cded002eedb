import { describe, expect, it, onTestFinished } from 'vitest';
import { plantedDrop } from '../../../examples/shop/planted-drop.js';
import type { Attribution } from '../../../src/analysis/built-in/insight.js';
import { plannedAnalysisQueries, runBuiltInAnalysis } from '../../../src/analysis/built-in/run-built-in.js';
import type { BuiltInRequest } from '../../../src/semantic/queries/built-in-request.js';
import { ExactDecimal, parseDecimal, sumDecimals } from '../../../src/text/exact-decimal.js';
import { testEngines } from '../../support/databases.js';
import { openLedger, type Sale, salesBetween } from './ledger.js';
import { runTrials } from './plantings.js';
import { openShop, sourceFor } from './shop.js';

const february = { start: '2026-02-01', end: '2026-03-01' };
const slow = { timeout: 120_000 };

/** January and February, with `edit` applied to February. */
async function ledger(edit: (sale: Sale) => Sale[], engine = testEngines[0], today = '2026-03-10') {
  const sales = salesBetween('2026-01-01', february.end, (sale) => (sale.day < february.start ? [sale] : edit(sale)));
  const source = await openLedger(sales, today, engine);
  onTestFinished(() => source.database.drop());
  const why = async (metric: string, more = {}, from = source) =>
    (await runBuiltInAnalysis({ kind: 'why', metric, period: february, ...more }, from)) as Attribution;
  return { source, why, sales };
}

const named = ({ causes, drilled }: Attribution) =>
  [...causes, ...(drilled ? [drilled] : [])].map(({ value }) => value);
const halved = (region: string | null, channel?: string) => (sale: Sale) => [
  sale.region === region && (channel ?? sale.channel) === sale.channel
    ? { ...sale, amount: Math.round(sale.amount * 50) / 100 }
    : sale,
];

function expectToAddUp(insight: Attribution) {
  const total = (cells) => sumDecimals(cells.map(parseDecimal))?.toFixed();
  expect(new ExactDecimal(insight.after).minus(insight.before).toFixed()).toBe(insight.change);
  expect(total(insight.steps.map((step) => step.contribution))).toBe(insight.change);
  expect(total(insight.result.rows.map((row) => row[3]))).toBe(insight.change);
  if (insight.effects) expect(total(Object.values(insight.effects))).toBe(insight.change);
  expect(JSON.parse(JSON.stringify(insight))).toEqual(insight);
}

describe('why', () => {
  it.each(['2026-03-09', '2026-12-02'])('finds the demo’s planted cause on %s', slow, async (today) => {
    const shop = await openShop(today);
    onTestFinished(() => shop.database.drop());
    const { start, end, region, channel } = plantedDrop(today);
    const why = async (metric: string) =>
      (await runBuiltInAnalysis({ kind: 'why', metric, period: { start, end } }, shop)) as Attribution;
    for (const metric of ['revenue', 'orders', 'net_revenue']) {
      const insight = await why(metric);
      expect(named(insight).sort()).toEqual([channel, region]);
      expectToAddUp(insight);
    }
    // Nothing was done to refunds, and a few customers' refunds are no cause.
    expect((await why('refund_rate')).causes.map(({ dimension }) => dimension)).not.toContain('customer');
  });

  it('finds random plantings, and nothing in noise', slow, async () => {
    const seeds = [1, 3, 4, 7];
    expect((await runTrials(seeds, 'revenue', true)).filter(({ found, outweighed }) => found === outweighed)).toEqual(
      [],
    );
    expect((await runTrials(seeds, 'revenue', false)).filter(({ exact }) => !exact).length).toBeLessThanOrEqual(1);
  });

  for (const engine of testEngines)
    it.skipIf(engine.missing)(`adds up exactly on ${engine.name}`, slow, async () => {
      const { why, sales } = await ledger(halved('South', 'Web'), engine);
      const cents = sales.reduce(
        (sum, { day, amount }) => sum + Math.round(amount * 100) * (day < february.start ? -1 : 1),
        0,
      );
      expect((await why('revenue')).change).toBe(String(cents / 100));
      for (const metric of ['revenue', 'profit', 'basket', 'margin', 'ticket']) {
        const insight = await why(metric);
        expect(named(insight).sort(), metric).toEqual(['South', 'Web']);
        expectToAddUp(insight);
      }
    });

  it('blames nobody for a shorter month', async () => {
    const insight = await (await ledger((sale) => [sale])).why('orders', { assumed: 'up' });
    expect(insight).toMatchObject({ change: '-36', causes: [], perDay: { days: [31, 28], before: '12', after: '12' } });
    expect(insight.facts.join()).toMatch(/did not happen.*Nothing stands out/);
  });

  it('names two causes, rows with no value, and an outage of a few days', async () => {
    const two = await ledger((sale) =>
      halved('North')(sale)
        .flatMap(halved('West'))
        .map((each) => (each.region === 'West' ? { ...each, amount: 0 } : each)),
    );
    expect(named(await two.why('revenue'))).toEqual(['West', 'North']);
    expect(named(await (await ledger(halved(null, 'Web'))).why('revenue'))).toEqual([null, 'Web']);
    const outage = await ledger((sale) => (sale.channel === 'Web' && /-1[0-4]$/.test(sale.day) ? [] : [sale]));
    expect(named(await outage.why('revenue'))).toEqual(['Web']);
  });

  it('tells a shift in mix from a change in rate', async () => {
    const sales = salesBetween('2026-01-01', february.end, (sale) => {
      if (sale.channel !== 'Phone') return [{ ...sale, amount: 100 }];
      return Array(sale.day < february.start ? 1 : 3).fill({ ...sale, amount: 40 });
    });
    const source = await openLedger(sales, '2026-03-10');
    onTestFinished(() => source.database.drop());
    expect(await runBuiltInAnalysis({ kind: 'why', metric: 'basket', period: february }, source)).toMatchObject({
      before: '80',
      after: '64',
      effects: { mix: '-16', rate: '0' },
      causes: [{ value: 'Phone', effect: 'mix', size: { after: '0.6' } }],
    });
  });

  it('splits a difference by its terms, even when it turns to a loss', async () => {
    const insight = await (await ledger((sale) => [sale.region === 'West' ? { ...sale, cost: 260 } : sale])).why(
      'profit',
    );
    expect(Number(insight.after)).toBeLessThan(0);
    expect(named(insight)).toEqual(['West']);
    expect(sumDecimals(insight.parts.map(({ contribution }) => parseDecimal(contribution)))?.toFixed()).toBe(
      insight.change,
    );
  });

  it('shows what of a distinct count belongs to no member', async () => {
    const insight = await (await ledger((sale) => (sale.channel === 'Web' ? [] : [sale]))).why('buyers');
    expect(named(insight)).toEqual(['Web']);
    expect(insight.steps.at(-1)?.kind).toBe('overlap');
    expect(insight.caveats).toContainEqual({ kind: 'overlap' });
    expectToAddUp(insight);
  });

  it('compares an unfinished period like for like', async () => {
    const insight = await (
      await ledger((sale) => (sale.day > '2026-02-10' ? [] : [sale]), testEngines[0], '2026-02-10')
    ).why('orders');
    expect(insight).toMatchObject({ change: '0', previous: { start: '2026-01-01', end: '2026-01-10' } });
    expect(insight.caveats).toContainEqual({ kind: 'data_ends', lastDay: '2026-02-09' });
  });

  it('says when the data stops early', async () => {
    const { why, source } = await ledger((sale) => (sale.day > '2026-02-20' ? [] : [sale]));
    const insight = await why('orders', {}, sourceFor(source.reader, '2026-03-10', undefined, '2026-02-21'));
    expect(insight.change).toBe('0');
    expect(insight.caveats).toContainEqual({ kind: 'data_ends', lastDay: '2026-02-20' });
  });

  it('skips a dimension that is cut off, and stops if the total is', async () => {
    const { why, source } = await ledger(halved('South'));
    const capped = (rows: number) => ({ ...source, ...sourceFor(source.reader, '2026-03-10', rows) });
    const insight = await why('revenue', {}, capped(130));
    expect(named(insight)).toEqual(['South']);
    expect(insight.caveats).toEqual([{ kind: 'skipped', why: 'too_many_values', dimensions: ['buyer'] }]);
    await expect(why('revenue', {}, capped(10))).rejects.toMatchObject({ code: 'result_too_large' });
  });

  it('gives away no group that is too small to show', async () => {
    const yaml = `
tables: { sales: { time: sold_on } }
metrics: { revenue: { table: sales, sql: sum(amount) } }
dimensions: { region: { table: sales, sql: region }, channel: { table: sales, sql: channel } }`;
    const lone = { day: '2026-02-05', region: 'Moon', channel: 'Web', buyer: 1, amount: 777, cost: 0 };
    const source = await openLedger([...salesBetween('2026-01-01', february.end), lone], '2026-03-10', testEngines[0], {
      yaml,
      minGroupSize: 5,
    });
    onTestFinished(() => source.database.drop());
    const insight = (await runBuiltInAnalysis(
      { kind: 'why', metric: 'revenue', period: february },
      source,
    )) as Attribution;
    expect(insight.examined).toEqual(['channel']);
    expect(insight.caveats).toContainEqual({ kind: 'skipped', why: 'unavailable', dimensions: ['region'] });
  });

  it('runs only what an approver saw, filtered or regrouped', async () => {
    const { source } = await ledger(halved('South', 'Web'));
    const request: BuiltInRequest = {
      kind: 'why',
      metric: 'revenue',
      period: { start: '2026-02-09', end: '2026-02-16' },
    };
    const [shown, run] = [plannedAnalysisQueries(request, source), []];
    await runBuiltInAnalysis(request, { ...source, fetch: (query) => run.push(query) && source.fetch(query) });
    expect(run).toEqual(expect.arrayContaining(shown));
    for (const { by, filters, ...rest } of run) expect(shown).toContainEqual(rest);
  });

  it('refuses what it cannot split', async () => {
    const { why } = await ledger((sale) => [sale]);
    await expect(why('revenu')).rejects.toThrow(/no metric "revenu"/);
    await expect(why('largest')).rejects.toMatchObject({ code: 'metric_invalid' });
    await expect(why('revenue', { period: { start: '2027-01-01', end: null } })).rejects.toThrow(/not begun/);
    await expect(why('revenue', { period: { start: '2020-01-01', end: '2020-02-01' } })).rejects.toMatchObject({
      code: 'cannot_answer',
    });
  });
});

it('compares two groups across the other dimensions', async () => {
  const { source } = await ledger(halved('South', 'Web'));
  const compare = async (groups: [string, string]) =>
    (await runBuiltInAnalysis(
      { kind: 'compare', metric: 'revenue', dimension: 'region', groups, period: february },
      source,
    )) as Attribution;
  const insight = await compare(['South', 'North']);
  expect(named(insight)).toEqual(['Web']);
  expect(Number(insight.change)).toBeLessThan(-1000);
  expectToAddUp(insight);
  expect(named(await compare(['West', 'North']))).toEqual([]);
  await expect(compare(['West', 'West'])).rejects.toMatchObject({ code: 'metric_invalid' });
  await expect(compare(['West', 'Nowhere'])).rejects.toMatchObject({ code: 'cannot_answer' });
});
