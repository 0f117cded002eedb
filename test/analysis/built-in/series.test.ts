import { describe, expect, it, onTestFinished } from 'vitest';
import { createSeededRandom } from '../../../examples/shop/random.js';
import type { AnomalyReport, Forecast } from '../../../src/analysis/built-in/insight.js';
import { runBuiltInAnalysis } from '../../../src/analysis/built-in/run-built-in.js';
import { forecastWithBacktest } from '../../../src/analysis/built-in/series/backtest.js';
import { criticalT } from '../../../src/base/distribution.js';
import { isoWeekday } from '../../../src/text/periods/days.js';
import { openLedger, type Sale, salesBetween } from './ledger.js';
import { anomalyScores, forecastScores, normal } from './made-series.js';
import { sourceFor } from './shop.js';

/** One sale a day, up to and including today. */
async function daily(start: string, edit: (sale: Sale) => Sale[] = (sale) => [sale], completeUntil = '2026-03-10') {
  const sales = salesBetween(start, '2026-03-11', (sale) =>
    sale.region === 'North' && sale.channel === 'Web' ? edit(sale) : [],
  );
  const { database, reader } = await openLedger(sales, '2026-03-10');
  onTestFinished(() => database.drop());
  const source = sourceFor(reader, '2026-03-10', undefined, completeUntil);
  return {
    forecast: async (more = {}) =>
      (await runBuiltInAnalysis({ kind: 'forecast', metric: 'revenue', ...more }, source)) as Forecast,
    anomalies: async (more = {}) =>
      (await runBuiltInAnalysis({ kind: 'anomalies', metric: 'revenue', ...more }, source)) as AnomalyReport,
  };
}

it('knows Student’s t', () => {
  for (const [chance, freedom, value] of [
    [0.2, 5, 1.476],
    [0.05, 10, 2.228],
    [0.001, 40, 3.551],
    [0.05, 1e9, 1.96],
  ])
    expect(criticalT(chance, freedom) / value).toBeCloseTo(1, 1);
});

describe('forecast', () => {
  it.each([
    [36, 12, 3],
    [120, 7, 7],
  ])(
    'keeps the promise of its range with %i buckets of history, and beats seasonal-naive',
    { timeout: 60_000 },
    (length, season, steps) => {
      const { covered, totalCovered, error, naiveError, statedError } = forecastScores(80, length, season, steps);
      for (const share of [covered, totalCovered]) expect(Math.abs(share - 0.83)).toBeLessThan(0.1);
      expect(error).toBeLessThan(naiveError);
      expect(statedError / error).toBeCloseTo(1, 0);
    },
  );

  it('carries on a steady rise, and reads no season into it', () => {
    const balance = [
      10, 60, 186, 260, 356, 464, 581, 703, 812, 956, 1051, 1124, 1212, 1335, 1406, 1571, 1621, 1811, 1878, 1891, 1952,
      2010, 2054,
    ];
    const { steps, season } = forecastWithBacktest(balance, 12, 3);
    expect(season).toBe('not_better');
    for (const [step, { value }] of steps.entries()) {
      const rise = value - (steps[step - 1]?.value ?? 2054);
      expect(rise).toBeGreaterThan(40);
      expect(rise).toBeLessThan(110);
    }
  });

  const wave = (month: number) => 1 + 0.25 * Math.sin((month * Math.PI) / 6);
  it.each([
    ['a trend', (month: number) => 300 + 40 * month, false],
    ['a season', (month: number) => 1000 * wave(month), true],
    ['a trend and a season', (month: number) => (600 + 20 * month) * wave(month), true],
    ['noise alone', () => 1000, false],
    ['a level shift', (month: number) => (month < 16 ? 1000 : 1500), false],
  ])('uses a season only where there is one: %s', (_, level, isSeasonal) => {
    for (const length of [23, 30, 48]) {
      const runs = Array.from({ length: 20 }, (_, seed) => {
        const random = createSeededRandom(seed + 1);
        const values = Array.from({ length }, (_, month) => level(month) * (1 + 0.03 * normal(random)));
        return forecastWithBacktest(values, 12, 3);
      });
      const errors = runs.flatMap(({ steps }) => steps.map(({ value }, step) => value / level(length + step) - 1));
      const right = runs.filter(({ season }) => (season === 'used') === isSeasonal).length;
      const error = errors.reduce((total, each) => total + Math.abs(each), 0) / errors.length;
      expect(right, `${length} months`).toBeGreaterThanOrEqual(16);
      expect(error, `${length} months`).toBeLessThan(0.06);
    }
  });

  it('follows the season, and leaves out the unfinished and the part-filled month', async () => {
    const { forecast } = await daily('2023-01-20', (sale) => [
      { ...sale, amount: sale.day.includes('-05-') ? 200 : 100 },
    ]);
    const { history, points, period, total, caveats } = await forecast({ horizon: 2 });
    expect(history.at(-1)).toEqual({ start: '2026-02-01', value: '2800' });
    expect(period).toEqual({ start: '2026-04-01', end: '2026-06-01' });
    expect(points.map(({ value }) => Math.round(Number(value) / 100))).toEqual([31, 30, 62]);
    expect(Number(total?.value)).toBe(Number(points[1].value) + Number(points[2].value));
    expect(caveats).toEqual([]);
  });

  it('counts what has happened of the period, and days with no sales as zero', async () => {
    const { forecast } = await daily('2025-11-03', (sale) =>
      isoWeekday(sale.day) > 5 ? [] : [{ ...sale, amount: 100 }],
    );
    const { total, grain, caveats } = await forecast({ period: { start: '2026-03-01', end: '2026-04-01' } });
    expect([grain, total?.actual, Math.round(Number(total?.value) / 100)]).toEqual(['day', '600', 22]);
    expect(caveats).toMatchObject([{ kind: 'filled', as: 'zero' }]);
  });

  it('gives a ratio no total', async () => {
    const insight = await (await daily('2024-01-01')).forecast({ metric: 'basket' });
    expect(insight.total).toBeUndefined();
    expect(Number(insight.points[0].value)).toBeCloseTo(100, -1);
  });

  it('does not read the end of the data as a collapse', async () => {
    const { forecast } = await daily('2023-01-01', (sale) => (sale.day > '2026-02-10' ? [] : [sale]), '2026-02-11');
    const { history, caveats } = await forecast();
    expect(history.at(-1)?.start).toBe('2026-01-01');
    expect(caveats).toEqual([{ kind: 'data_ends', lastDay: '2026-02-10' }]);
  });

  it('refuses too little history, too far a reach, and the past', async () => {
    const { forecast } = await daily('2025-09-01');
    await expect(forecast()).rejects.toMatchObject({ code: 'too_little_history', message: /6 finished months/ });
    await expect(forecast({ grain: 'week', horizon: 40 })).rejects.toMatchObject({ code: 'too_little_history' });
    await expect(forecast({ period: { start: '2026-01-01', end: '2026-02-01' } })).rejects.toThrow(/is over/);
  });
});

describe('anomalies', () => {
  it('seldom cries wolf, and finds a shock', { timeout: 60_000 }, () => {
    const { falseAlarms, found } = anomalyScores(60, 120, 7, 60);
    expect(falseAlarms).toBeLessThan(0.08);
    expect(found).toBeGreaterThan(0.9);
  });

  it('finds a spike and a day with no rows among growth and closed weekends', async () => {
    const { anomalies } = await daily('2025-09-01', (sale) => {
      const growth = 1 + (Date.parse(sale.day) - Date.parse('2025-09-01')) / 2e10;
      if (isoWeekday(sale.day) > 5 || sale.day === '2026-02-11') return [];
      return [{ ...sale, amount: Math.round(sale.amount * growth * (sale.day === '2026-01-20' ? 2 : 1)) }];
    });
    const { found, period, caveats } = await anomalies({ period: { start: '2026-01-01', end: '2026-04-01' } });
    expect(found.map(({ start }) => start).sort()).toEqual(['2026-01-20', '2026-02-11']);
    expect(period.end).toBe('2026-03-10');
    expect(caveats).toContainEqual({ kind: 'unfinished_left_out' });
  });

  it('finds none in a constant, and refuses a series that is mostly empty', async () => {
    expect((await (await daily('2025-09-01')).anomalies({ metric: 'orders' })).found).toEqual([]);
    const monthly = await daily('2023-01-01', (sale) => (sale.day.endsWith('-02') ? [sale] : []));
    await expect(monthly.anomalies()).rejects.toMatchObject({ code: 'too_little_history' });
    expect((await monthly.anomalies({ grain: 'month' })).points).toHaveLength(24);
  });
});
