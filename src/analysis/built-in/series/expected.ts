import { criticalT, mean, median, quantile } from '../distribution.js';

interface Expectation {
  readonly expected: number;
  readonly low: number;
  readonly high: number;
  /** The distance from what was expected, where 1 is the edge of the range. */
  readonly score: number;
}

type Values = readonly (number | null)[];

/** The chance that a whole search of a quiet series flags anything. */
const falseAlarm = 0.03;
/** Like buckets on each side that give a place in the cycle its effect. */
const cycles = 8;
const maxRounds = 8;
/** A smaller departure is no news, however steady the series. */
const leastDeparture = 0.005;

/**
 * What each bucket should have been, judging only by the others. The worst are set aside and the rest judged again, so
 * that an anomaly neither hides a neighbour nor echoes a cycle away. `season` is 1 for none.
 */
export function expectationsOf(values: Values, season: number, searched: number): Expectation[] {
  const known = values.filter((value) => value !== null);
  const positive = known.every((value) => value >= 0) && median(known) > 0;
  // The noise of counts and of sums of sales grows as their square root.
  const [bend, unbend] = positive
    ? [Math.sqrt, (value: number): number => Math.max(0, value) ** 2]
    : [(value: number): number => value, (value: number): number => value];
  const bent = values.map((value) => (value === null ? null : bend(value)));
  const reach = criticalT(falseAlarm / searched, Math.max(4, known.length / 2));
  const trusted = [...bent];

  for (let round = 1; ; round += 1) {
    const centres = centresOf(trusted, season, positive);
    const errors = bent.map((value, index) => (value === null ? null : value - (centres[index] ?? 0)));
    const spreads = spreadsOf(errors, centres, season);
    const judged = centres.map((centre, index) => {
      const margin = Math.max(reach * (spreads[index] ?? 0), leastDeparture * Math.abs(centre), 1e-9);
      const score = Math.abs(errors[index] ?? 0) / margin;
      return { index, score, expected: unbend(centre), low: unbend(centre - margin), high: unbend(centre + margin) };
    });
    const outside = judged.filter(({ index, score }) => score > 1 && trusted[index] !== null);
    if (outside.length === 0 || round === maxRounds) return judged;
    const worst = Math.max(...outside.map(({ score }) => score));
    for (const { index, score } of outside) if (score >= 0.7 * worst) trusted[index] = null;
  }
}

/** The local level from a bucket's neighbours, and the effect of its place in the cycle from like buckets. */
function centresOf(values: Values, season: number, multiplies: boolean): number[] {
  const radius = season === 7 ? 10 : 6;
  const remove = (value: number, base: number): number | null =>
    multiplies ? (base > 0 ? value / base : null) : value - base;
  const removed = (bases: readonly number[]): Values =>
    values.map((value, index) => (value === null ? null : remove(value, bases[index] ?? 0)));
  const effectsOf = (levels: readonly number[]): number[] => {
    const departures = removed(levels);
    return values.map((_, index) => {
      const like = season > 1 ? around(departures, index, cycles, season) : [];
      return like.length > 0 ? median(like.map(({ value }) => value)) : Number(multiplies);
    });
  };
  const rough = effectsOf(levelsOf(values, Math.max(radius, Math.floor(season / 2))));
  const levels = levelsOf(removed(rough), radius);
  return effectsOf(levels).map((effect, index) =>
    multiplies ? effect * (levels[index] ?? 0) : effect + (levels[index] ?? 0),
  );
}

/** The median of the neighbours, each carried along the local slope, so that a trend is followed to the very end. */
function levelsOf(values: Values, radius: number): number[] {
  const slopes = values.map((value, index) => {
    const later = values[index + radius] ?? null;
    return value === null || later === null ? null : (later - value) / radius;
  });
  const overall = median(values.filter((value) => value !== null));
  return values.map((_, index) => {
    const slope = median(around(slopes, index, 3 * radius, 1).map(({ value }) => value));
    const near = around(values, index, radius, 1).map(({ value, offset }) => value - slope * offset);
    return near.length > 0 ? median(near) : overall;
  });
}

/** A robust deviation for each bucket: the series' own, or more where the level, the stretch or the weekday is noisier. */
function spreadsOf(errors: Values, centres: readonly number[], season: number): number[] {
  const sizes = errors.map((error) => (error === null ? null : Math.abs(error)));
  // A day on which the business is always closed has no error, and would hide the size of the others'.
  const open = sizes.map((size, index) => (size === 0 && centres[index] === 0 ? null : size));
  const deviation = (values: readonly number[]): number => quantile(values, 0.75) / 1.15;
  const overall = deviation(open.filter((size) => size !== null));
  const usual = median(centres.map(Math.abs));
  return centres.map((centre, index) => {
    const near = (radius: number, step: number): number =>
      median(around(open, index, radius, step).map(({ value }) => value)) / 0.675;
    const larger = usual > 0 ? Math.min(2, Math.sqrt(Math.abs(centre) / usual)) : 1;
    const floor = overall * Math.max(1, larger);
    return Math.max(floor, mean([floor, near(20, 1)]), season === 7 ? 0.6 * near(cycles, season) : 0);
  });
}

/** The values up to `radius` steps either way, without the one at `index`. */
function around(values: Values, index: number, radius: number, step: number): { value: number; offset: number }[] {
  const found = [];
  for (let offset = -radius * step; offset <= radius * step; offset += step) {
    const value = offset === 0 || index + offset < 0 ? null : (values[index + offset] ?? null);
    if (value !== null) found.push({ value, offset });
  }
  return found;
}
