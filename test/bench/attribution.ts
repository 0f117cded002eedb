// How often the built-in analyses are right on data with a known truth, and how fast "why" is on the demo.
// npx tsx test/bench/attribution.ts [demo] [plantings] [ratios] [series] [--list] [--from=SEED] [--runs=COUNT]
import { plantedDrop } from '../../examples/shop/planted-drop.js';
import type { Attribution } from '../../src/analysis/built-in/insight.js';
import { runBuiltInAnalysis } from '../../src/analysis/built-in/run-built-in.js';
import { anomalyScores, forecastScores } from '../analysis/built-in/made-series.js';
import { runTrials, type Trial } from '../analysis/built-in/plantings.js';
import { openShop } from '../analysis/built-in/shop.js';

const named = process.argv.slice(2).filter((argument) => !argument.startsWith('--'));
const wanted = (part: string) => named.length === 0 || named.includes(part);
const from = Number(process.argv.find((argument) => argument.startsWith('--from='))?.slice(7) ?? 1);
const runs = Number(process.argv.find((argument) => argument.startsWith('--runs='))?.slice(7) ?? 200);
const percent = (share: number) => `${(100 * share).toFixed(1)}%`;
const percents = (scores: object) =>
  Object.fromEntries(Object.entries(scores).map(([key, share]) => [key, percent(share)]));

if (wanted('demo')) {
  const rows = [];
  for (const today of ['2026-03-09', '2026-05-01', '2026-07-20', '2026-09-30', '2026-12-02', '2027-01-15']) {
    const shop = await openShop(today);
    const { start, end } = plantedDrop(today);
    let [queries, ms, insight] = [0, Number.POSITIVE_INFINITY, undefined as Attribution | undefined];
    const fetch: typeof shop.fetch = (query) => {
      queries += 1;
      return shop.fetch(query);
    };
    for (let run = 0; run < 3; run += 1) {
      const began = performance.now();
      insight = (await runBuiltInAnalysis(
        { kind: 'why', metric: 'revenue', period: { start, end } },
        { ...shop, fetch },
      )) as Attribution;
      ms = Math.min(ms, Math.round(performance.now() - began));
    }
    rows.push({
      today,
      named: [...insight.causes, insight.drilled].map((cause) => cause?.value).join(' > '),
      queries: queries / 3,
      'best of 3, ms': ms,
    });
    await shop.database.drop();
  }
  console.table(rows);
}

if (wanted('plantings')) await plantings(['revenue', 'orders'], runs);
if (wanted('ratios')) await plantings(['basket'], runs / 2);

if (wanted('series')) {
  const forecasts = {
    '36 months, 3 ahead': [36, 12, 3],
    '24 months, 6 ahead': [24, 12, 6],
    '60 months, 12 ahead': [60, 12, 12],
    '14 months, 3 ahead': [14, 12, 3],
    '156 weeks, 8 ahead': [156, 52, 8],
    '364 days, 14 ahead': [364, 7, 14],
    '42 days, 7 ahead': [42, 7, 7],
  };
  console.table(
    Object.entries(forecasts).map(([series, [length, season, steps]]) => ({
      series,
      ...percents(forecastScores(300, length, season, steps)),
    })),
  );
  const searches = {
    '90 of 174 days': [174, 7, 90],
    '30 of 42 days': [42, 7, 30],
    '26 of 183 weeks': [183, 52, 26],
    '24 of 36 months': [36, 12, 24],
    '24 of 72 months': [72, 12, 24],
  };
  console.table(
    Object.entries(searches).map(([series, [length, season, searched]]) => ({
      series,
      ...percents(anomalyScores(300, length, season, searched)),
    })),
  );
}

async function plantings(metrics: string[], count: number) {
  const [planted, quiet]: Trial[][] = [[], []];
  for (let batch = 0; batch < count / 10; batch += 1) {
    const seeds = Array.from({ length: 10 }, (_, index) => from + batch * 10 + index);
    const metric = metrics[batch % metrics.length];
    planted.push(...(await runTrials(seeds, metric, true)));
    quiet.push(
      ...(await runTrials(
        seeds.map((seed) => seed + 1_000_000),
        metric,
        false,
      )),
    );
  }
  const groups: Record<string, (trial: Trial) => boolean> = {
    [`all (${metrics})`]: () => true,
    'one member': ({ planting }) => Object.keys(planting.cell).length === 1,
    'a pair': ({ planting }) => Object.keys(planting.cell).length === 2,
    'effect under 8%': ({ planting }) => Math.abs(planting.effect) < 0.08,
    'under 6,000 orders a month': ({ orders }) => orders < 6000,
  };
  console.table(
    Object.entries(groups).map(([plantings, belongs]) => {
      const trials = planted.filter((trial) => !trial.outweighed && belongs(trial));
      const share = (key: 'found' | 'exact') => percent(trials.filter((trial) => trial[key]).length / trials.length);
      return { plantings, runs: trials.length, found: share('found'), 'and nothing else': share('exact') };
    }),
  );
  const outweighed = planted.filter((trial) => trial.outweighed);
  const unclaimed = outweighed.filter(({ insight }) => insight.causes.length === 0);
  console.log(`No cause claimed in ${unclaimed.length} of ${outweighed.length} runs whose total moved the other way.`);
  console.log(`No cause claimed in ${quiet.filter(({ exact }) => exact).length} of ${count} runs with only noise.`);
  console.log(`An uncertain one was mentioned in ${quiet.filter(({ insight }) => insight.suspected).length} of them.`);
  for (const { seed, orders, planting, insight, exact } of process.argv.includes('--list')
    ? [...planted, ...quiet]
    : []) {
    const named = [...insight.causes, insight.drilled].map((cause) => cause && `${cause.dimension}=${cause.value}`);
    if (!exact)
      console.log(
        seed,
        orders,
        JSON.stringify(planting, (_, value) => (typeof value === 'number' ? Number(value.toFixed(2)) : value)),
        named.join(' '),
      );
  }
}
