import { criticalT, mean, median, sum } from '../../../base/distribution.js';
import type { Forecast } from '../insight.js';
import { type ForecastMethod, minSeasonRepeats, naiveForecast, predictNextValues } from './predict.js';

export interface ForecastEstimate {
  readonly value: number;
  /** Half the width of its range. */
  readonly margin: number;
}

interface BacktestedForecast {
  readonly steps: readonly ForecastEstimate[];
  readonly season: 'used' | 'not_better' | 'too_short';
  readonly backtest: Forecast['backtest'];
  /** The sum of the steps from this one on. */
  totalFrom(step: number): ForecastEstimate;
}

/** One forecast from a past date: by our method, and by repeating the last cycle. */
type BacktestTrial = Readonly<Record<'actual' | 'ours' | 'theirs', readonly number[]>>;

/** The share of outcomes that a range is meant to hold. */
export const confidenceLevel = 0.8;

const maxBacktestOrigins = 60;
/** A season has many values to fit, so it can win narrowly by chance. Its error must be below this part of the other. */
const seasonWinRatio = 0.95;
/**
 * For normal errors: standard deviation divided by mean absolute error. The mean absolute error is used because a rare
 * promotion day affects it less.
 */
const meanAbsErrorToStdDev = Math.sqrt(Math.PI / 2);

/**
 * A forecast whose ranges come from back-testing: the errors that the same method made from past dates, using no later
 * data. A season is used only if it makes those errors smaller.
 */
export function forecastWithBacktest(values: readonly number[], season: number, count: number): BacktestedForecast {
  const { length } = values;
  const canBeSeasonal = season > 1 && length >= season + 2 * minSeasonRepeats;
  const first = Math.max(canBeSeasonal ? season + minSeasonRepeats : 3, Math.floor(length * 0.4));
  // Growth is measured best over a whole cycle if it is steady, and between neighbours after a level shift. The season
  // has to beat both, or it would win for its trend alone.
  const methods = [
    { season: 1, hasPattern: false },
    ...(canBeSeasonal ? [false, true].map((hasPattern) => ({ season, hasPattern })) : []),
  ];
  const { method, trials } = methods
    .map((method) => {
      const trials = runTrials(values, method, first, count);
      return { method, trials, error: relativeError(trials, 'ours') / (method.hasPattern ? seasonWinRatio : 1) };
    })
    .reduce((best, each) => (each.error < best.error ? each : best));
  const seasonal = method.hasPattern;

  // In a positive series errors grow with the level, so they are measured relative to it.
  const floor = values.every((value) => value >= 0) ? median(values) / 3 : 0;
  const scaleOf = (value: number): number => (floor > 0 ? Math.max(value, floor) : 1);
  const errors = trials.map(({ actual, ours }) =>
    actual.map((value, step) => (value - (ours[step] ?? 0)) / scaleOf(ours[step] ?? 0)),
  );
  const deviationAt = fitErrorByHorizon(errors);
  // At a longer horizon the trials overlap more, so they give fewer degrees of freedom.
  const criticalValueAt = (step: number): number =>
    criticalT(1 - confidenceLevel, Math.max(3, (length - first) / (1 + step)));
  // A shock in the last week or month may be temporary or permanent, and back-testing cannot tell which.
  const shock = Math.abs(errors[0]?.[0] ?? 0);
  const shockUncertainty = season !== 7 && shock > 3 * deviationAt(0) ? shock / 2 : 0;
  const steps = predictNextValues(values, method, count).map((value, step) => ({
    value,
    margin: Math.hypot(deviationAt(step), shockUncertainty) * scaleOf(value) * criticalValueAt(step),
  }));

  const correlation = estimateErrorCorrelation(errors);
  return {
    steps,
    season: seasonal ? 'used' : canBeSeasonal ? 'not_better' : 'too_short',
    backtest: {
      origins: trials.length,
      error: relativeError(trials, 'ours'),
      baselineError: relativeError(trials, 'theirs'),
      baseline: seasonal ? 'seasonal_naive' : 'naive',
    },
    totalFrom(step) {
      const margins = steps.slice(step).map(({ margin }) => margin);
      const apart = sum(margins.map((margin) => margin ** 2));
      return {
        value: sum(steps.slice(step).map(({ value }) => value)),
        margin: Math.sqrt(correlation * sum(margins) ** 2 + (1 - correlation) * apart),
      };
    },
  };
}

function runTrials(values: readonly number[], method: ForecastMethod, first: number, count: number): BacktestTrial[] {
  const { length } = values;
  const stride = Math.ceil((length - first) / maxBacktestOrigins);
  return Array.from({ length: Math.ceil((length - first) / stride) }, (_, index) => {
    const origin = length - 1 - index * stride;
    const [past, actual] = [values.slice(0, origin), values.slice(origin, origin + count)];
    return {
      actual,
      ours: predictNextValues(past, method, actual.length),
      theirs: naiveForecast(past, method.hasPattern ? method.season : 1, actual.length),
    };
  });
}

function relativeError(trials: readonly BacktestTrial[], side: 'ours' | 'theirs'): number {
  const misses = trials.flatMap((trial) =>
    trial.actual.map((value, step) => Math.abs(value - (trial[side][step] ?? 0))),
  );
  return sum(misses) / (sum(trials.flatMap(({ actual }) => actual.map(Math.abs))) || 1);
}

/** Fits a non-decreasing line to the absolute errors by forecast horizon. */
function fitErrorByHorizon(errors: readonly (readonly number[])[]): (step: number) => number {
  const points = errors.flatMap((trial) =>
    trial.map((error, step) => ({ x: Math.sqrt(step + 1), y: Math.abs(error) })),
  );
  const [x, y] = [mean(points.map((point) => point.x)), mean(points.map((point) => point.y))];
  const fitted =
    sum(points.map((point) => (point.x - x) * (point.y - y))) / (sum(points.map((point) => (point.x - x) ** 2)) || 1);
  // Few trials cover long horizons, so the slope is clamped between a gentle rise and that of a random walk.
  const slope = Math.min(Math.max(fitted, (0.2 * y) / x), y / x);
  return (step) => (y + slope * (Math.sqrt(step + 1) - x)) * meanAbsErrorToStdDev;
}

/** The correlation of the errors within one trial, which decides how much they cancel in a total. */
function estimateErrorCorrelation(errors: readonly (readonly number[])[]): number {
  const squares = errors.map((trial) => sum(trial.map((error) => error ** 2)));
  const together = sum(errors.map((trial, index) => sum(trial) ** 2 - (squares[index] ?? 0)));
  const most = sum(errors.map((trial, index) => (trial.length - 1) * (squares[index] ?? 0)));
  return Math.min(1, Math.max(0.15, most > 0 ? together / most : 1));
}
