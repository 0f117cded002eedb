import { createSeededRandom, type RandomGenerator } from '../../../examples/shop/random.js';
import { forecastWithBacktest } from '../../../src/analysis/built-in/series/backtest.js';
import { computeExpectedValues } from '../../../src/analysis/built-in/series/expected-values.js';

export const normal = (random: RandomGenerator) =>
  Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

/** Growth, a cycle, a wandering level and noise, each of a random size. `noise` is a fraction of the level. */
function madeSeries(seed: number, length: number, season: number) {
  const random = createSeededRandom(seed);
  const perYear = season === 7 ? 365 : season;
  const [growth, swing, noise] = [-0.1 + 0.5 * random(), 0.25 * random(), 0.02 + 0.08 * random()];
  const wander = (0.1 * random()) / Math.sqrt(perYear);
  const pattern = Array.from({ length: season }, () => swing * normal(random));
  let level = Math.log(1000);
  const values = Array.from({ length }, (_, index) => {
    level += growth / perYear + wander * normal(random);
    return Math.exp(level + pattern[index % season] + noise * normal(random));
  });
  return { values, noise, random };
}

/** How forecasts fare on buckets that they never saw. */
export function forecastScores(runs: number, length: number, season: number, steps: number) {
  const score = { covered: 0, totalCovered: 0, error: 0, naiveError: 0, statedError: 0 };
  for (let seed = 1; seed <= runs; seed += 1) {
    const { values } = madeSeries(seed, length + steps, season);
    const outlook = forecastWithBacktest(values.slice(0, length), season, steps);
    const actual = values.slice(length);
    const total = actual.reduce((a, b) => a + b);
    const cycle = length >= season ? season : 1;
    for (const [step, { value, margin }] of outlook.steps.entries()) {
      score.covered += Number(Math.abs(actual[step] - value) <= margin) / steps / runs;
      score.error += Math.abs(actual[step] - value) / total / runs;
      score.naiveError += Math.abs(actual[step] - values[length - cycle + (step % cycle)]) / total / runs;
    }
    score.totalCovered += Number(Math.abs(outlook.totalFrom(0).value - total) <= outlook.totalFrom(0).margin) / runs;
    score.statedError += outlook.backtest.error / runs;
  }
  return score;
}

/** The share of quiet series with any alarm in their last `searched` buckets, and of 8-deviation shocks found there. */
export function anomalyScores(runs: number, length: number, season: number, searched: number) {
  const score = { falseAlarms: 0, found: 0 };
  for (let seed = 1; seed <= runs; seed += 1) {
    const { values, noise, random } = madeSeries(seed, length, season);
    const flags = (series: number[]) => computeExpectedValues(series, season, searched).map((each) => each.score > 1);
    score.falseAlarms += Number(flags(values).slice(-searched).includes(true)) / runs;
    const at = length - 1 - Math.floor(random() * searched);
    score.found += Number(flags(values.with(at, values[at] * Math.exp((seed % 2 ? 8 : -8) * noise)))[at]) / runs;
  }
  return score;
}
