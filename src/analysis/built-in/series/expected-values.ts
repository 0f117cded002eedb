import { criticalT, mean, median, quantile } from '../../../base/distribution.js';

interface ExpectedValue {
  readonly expected: number;
  readonly low: number;
  readonly high: number;
  /** The distance from what was expected, where 1 is the edge of the range. */
  readonly score: number;
}

type NullableNumbers = readonly (number | null)[];

/** The probability that a search of a series with no anomalies reports one. */
const falsePositiveRate = 0.03;
/** How many cycles on each side are used to estimate a seasonal effect. */
const seasonalRadius = 8;
const maxRounds = 8;
/** A smaller deviation is never reported, however steady the series is. */
const minRelativeDeviation = 0.005;

/**
 * The expected value of each bucket, estimated only from the other buckets. The worst outliers are excluded and the
 * rest estimated again, so that an anomaly does not hide a neighbour or cause a false one a cycle later. `season` is 1
 * for no seasonality.
 */
export function computeExpectedValues(values: NullableNumbers, season: number, searched: number): ExpectedValue[] {
  const known = values.filter((value) => value !== null);
  const positive = known.every((value) => value >= 0) && median(known) > 0;
  // The noise of counts and of sums of sales grows as their square root.
  const [transform, inverseTransform] = positive
    ? [Math.sqrt, (value: number): number => Math.max(0, value) ** 2]
    : [(value: number): number => value, (value: number): number => value];
  const transformed = values.map((value) => (value === null ? null : transform(value)));
  const criticalValue = criticalT(falsePositiveRate / searched, Math.max(4, known.length / 2));
  const trusted = [...transformed];

  for (let round = 1; ; round += 1) {
    const centres = estimateCentres(trusted, season, positive);
    const errors = transformed.map((value, index) => (value === null ? null : value - (centres[index] ?? 0)));
    const spreads = estimateSpreads(errors, centres, season);
    const judged = centres.map((centre, index) => {
      const margin = Math.max(criticalValue * (spreads[index] ?? 0), minRelativeDeviation * Math.abs(centre), 1e-9);
      const score = Math.abs(errors[index] ?? 0) / margin;
      return {
        index,
        score,
        expected: inverseTransform(centre),
        low: inverseTransform(centre - margin),
        high: inverseTransform(centre + margin),
      };
    });
    const outside = judged.filter(({ index, score }) => score > 1 && trusted[index] !== null);
    if (outside.length === 0 || round === maxRounds) return judged;
    const worst = Math.max(...outside.map(({ score }) => score));
    for (const { index, score } of outside) if (score >= 0.7 * worst) trusted[index] = null;
  }
}

/**
 * Combines the local level (from a bucket's neighbours) with its seasonal effect (from the same position in other
 * cycles).
 */
function estimateCentres(values: NullableNumbers, season: number, isMultiplicative: boolean): number[] {
  const radius = season === 7 ? 10 : 6;
  const remove = (value: number, base: number): number | null =>
    isMultiplicative ? (base > 0 ? value / base : null) : value - base;
  const removed = (bases: readonly number[]): NullableNumbers =>
    values.map((value, index) => (value === null ? null : remove(value, bases[index] ?? 0)));
  const seasonalEffects = (levels: readonly number[]): number[] => {
    const departures = removed(levels);
    return values.map((_, index) => {
      const samePosition = season > 1 ? neighbourValues(departures, index, seasonalRadius, season) : [];
      return samePosition.length > 0 ? median(samePosition.map(({ value }) => value)) : Number(isMultiplicative);
    });
  };
  const rough = seasonalEffects(estimateLevels(values, Math.max(radius, Math.floor(season / 2))));
  const levels = estimateLevels(removed(rough), radius);
  return seasonalEffects(levels).map((effect, index) =>
    isMultiplicative ? effect * (levels[index] ?? 0) : effect + (levels[index] ?? 0),
  );
}

/**
 * The median of the neighbours, each adjusted by the local slope, so that a trend is followed to both ends of the
 * series.
 */
function estimateLevels(values: NullableNumbers, radius: number): number[] {
  const slopes = values.map((value, index) => {
    const later = values[index + radius] ?? null;
    return value === null || later === null ? null : (later - value) / radius;
  });
  const overall = median(values.filter((value) => value !== null));
  return values.map((_, index) => {
    const slope = median(neighbourValues(slopes, index, 3 * radius, 1).map(({ value }) => value));
    const near = neighbourValues(values, index, radius, 1).map(({ value, offset }) => value - slope * offset);
    return near.length > 0 ? median(near) : overall;
  });
}

/**
 * A robust standard deviation for each bucket: that of the whole series, or more where the level, the nearby buckets or
 * the weekday are noisier.
 */
function estimateSpreads(errors: NullableNumbers, centres: readonly number[], season: number): number[] {
  const sizes = errors.map((error) => (error === null ? null : Math.abs(error)));
  // A day on which the business is always closed has no error, and would hide the size of the others'.
  const open = sizes.map((size, index) => (size === 0 && centres[index] === 0 ? null : size));
  const deviation = (values: readonly number[]): number => quantile(values, 0.75) / 1.15;
  const overall = deviation(open.filter((size) => size !== null));
  const usual = median(centres.map(Math.abs));
  return centres.map((centre, index) => {
    const near = (radius: number, step: number): number =>
      median(neighbourValues(open, index, radius, step).map(({ value }) => value)) / 0.675;
    const larger = usual > 0 ? Math.min(2, Math.sqrt(Math.abs(centre) / usual)) : 1;
    const floor = overall * Math.max(1, larger);
    return Math.max(floor, mean([floor, near(20, 1)]), season === 7 ? 0.6 * near(seasonalRadius, season) : 0);
  });
}

/** The values up to `radius` steps either way, without the one at `index`. */
function neighbourValues(
  values: NullableNumbers,
  index: number,
  radius: number,
  step: number,
): { value: number; offset: number }[] {
  const found = [];
  for (let offset = -radius * step; offset <= radius * step; offset += step) {
    const value = offset === 0 || index + offset < 0 ? null : (values[index + offset] ?? null);
    if (value !== null) found.push({ value, offset });
  }
  return found;
}
