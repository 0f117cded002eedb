import { mean, median, sum } from '../../../base/distribution.js';

/** Seasonality is estimated once this many positions in the cycle have been seen twice. */
export const minSeasonRepeats = 3;

const smoothingRates = [0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 0.95];
const damping = 0.95;
/** A step larger than this many typical errors is treated partly as a one-time event, such as a promotion day. */
const outlierErrorRatio = 3;

export interface ForecastMethod {
  /** The length of the cycle. Growth is measured between buckets this far apart. */
  readonly season: number;
  readonly hasPattern: boolean;
}

/** The next `steps` values: a smoothed level and a damped trend, times a seasonal pattern if the method has one. */
export function predictNextValues(
  values: readonly number[],
  { season, hasPattern }: ForecastMethod,
  steps: number,
): number[] {
  // For a positive series the seasonal pattern is multiplicative, so that it grows with the level. Otherwise it is
  // additive.
  const isMultiplicative = values.every((value) => value >= 0) && median(values) > 0;
  const pattern = hasPattern ? estimateSeasonalPattern(values, season, isMultiplicative) : [];
  const effect = (index: number): number => pattern[index % season] ?? 0;
  // A day on which the business is closed tells nothing of the level.
  const deseasonalized = values.map((value, index) => {
    if (!isMultiplicative) return value - effect(index);
    return effect(index) > -0.8 ? value / (1 + effect(index)) : null;
  });
  const slope = estimateSlope(values, season);
  const level = estimateLevel(deseasonalized, slope);
  let trend = 0;
  return Array.from({ length: steps }, (_, step) => {
    trend += slope * damping ** (step / Math.max(1, season / 12));
    const at = values.length + step;
    return isMultiplicative ? Math.max(0, level + trend) * (1 + effect(at)) : level + trend + effect(at);
  });
}

/** The value one cycle earlier, or the last one. */
export function naiveForecast(values: readonly number[], season: number, steps: number): number[] {
  return Array.from({ length: steps }, (_, step) => values[values.length - season + (step % season)] ?? 0);
}

/** The deviation from the trend at each position in the cycle, shrunk towards zero in proportion to the noise. */
function estimateSeasonalPattern(values: readonly number[], season: number, isMultiplicative: boolean): number[] {
  if (season < 2 || values.length < season + minSeasonRepeats) return [];
  const trend = estimateTrend(values, season);
  const places = Array.from({ length: season }, (): number[] => []);
  for (const [index, value] of values.entries()) {
    const base = trend[index] ?? 0;
    if (!isMultiplicative || base > 0) places[index % season]?.push(isMultiplicative ? value / base - 1 : value - base);
  }
  const centres = places.map((place) => trimmedMean(place.slice(-16)));
  const repeated = places.flatMap((place, index) =>
    place.length < 2
      ? []
      : place.map((value) => ((value - (centres[index] ?? 0)) ** 2 * place.length) / (place.length - 1)),
  );
  const noise = mean(repeated) / Math.min(16, values.length / season);
  const offset = mean(centres);
  const spread = mean(centres.map((centre) => (centre - offset) ** 2));
  // A large effect is hardly shrunk, even when most positions have none.
  return centres.map((centre) => {
    const signal = Math.max(spread, (centre - offset) ** 2 / 2);
    return (centre - offset) * Math.max(0, 1 - noise / (signal || 1));
  });
}

/** The mean of one cycle around each value, carried on in a straight line at the ends. */
function estimateTrend(values: readonly number[], season: number): number[] {
  const slope = estimateSlope(values, season);
  return values.map((_, index) => {
    const from = Math.min(Math.max(0, index - Math.floor(season / 2)), values.length - season);
    return mean(values.slice(from, from + season)) + slope * (index - from - (season - 1) / 2);
  });
}

/** Growth per bucket, measured between buckets one cycle apart, and shrunk towards zero in proportion to the noise. */
function estimateSlope(values: readonly number[], season: number): number {
  const cycle = season === 7 ? 7 * Math.min(13, Math.floor(values.length / 14)) : season;
  const lag = values.length >= cycle + minSeasonRepeats ? Math.max(1, cycle) : Math.ceil(values.length / 2);
  const recent = values.slice(-Math.max(3 * lag, 12));
  const slopes = recent.slice(lag).map((value, index) => (value - (recent[index] ?? 0)) / lag);
  const centre = trimmedMean(slopes);
  // Neighbouring differences overlap, so there are fewer independent ones than it seems.
  const noise = mean(slopes.map((slope) => (slope - centre) ** 2)) / Math.max(1, Math.min(slopes.length, 8));
  return centre * (centre ** 2 / (centre ** 2 + noise) || 0);
}

/** Exponential smoothing at several rates, weighted by how well each rate predicted the next value. */
function estimateLevel(values: readonly (number | null)[], slope: number): number {
  const known = values.filter((value) => value !== null);
  const limit = outlierErrorRatio * median(known.slice(1).map((value, index) => Math.abs(value - (known[index] ?? 0))));
  const start = median(known.slice(0, 3)) - 2 * slope;
  const fits = smoothingRates.map((rate) => {
    let [level, loss, last] = [start, 0, 0];
    for (const value of values) {
      level += slope;
      if (value === null) continue;
      const error = value - level;
      // Two large errors in the same direction mean a level shift.
      const shifted = !limit || (Math.abs(last) > limit && last * error > 0);
      level += rate * (shifted ? error : Math.max(-limit, Math.min(limit, error)));
      loss += Math.abs(error);
      last = error;
    }
    return { level, loss };
  });
  const least = Math.min(...fits.map(({ loss }) => loss));
  const weights = fits.map(({ loss }) => (loss === least ? 1 : (least / loss) ** (known.length / 2)));
  return sum(fits.map(({ level }, index) => level * (weights[index] ?? 0))) / sum(weights);
}

/** Without the highest and lowest fifth. */
function trimmedMean(values: readonly number[]): number {
  const cut = Math.round(values.length / 5);
  return mean(values.toSorted((a, b) => a - b).slice(cut, values.length - cut));
}
