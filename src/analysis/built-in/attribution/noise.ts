import { mean, median, sum } from '../distribution.js';

export interface Noise {
  /** Of a level measured over a base of 1; over a base of B it is B times smaller. */
  readonly variance: number;
  /** The degrees of freedom of that estimate. */
  readonly freedom: number;
  /** The mean size of the level in the buckets that were measured. */
  readonly level: number;
}

/** With fewer buckets, noise is not measured. */
export const leastBuckets = 8;
/** A step this many times the median step is an event, such as an outage, and not noise. */
const eventRatio = 6;

/**
 * How much `values / bases` wobbles from one bucket to the next. Steps between neighbours, unlike distances from the
 * mean, are not swollen by a change that set in partway. `ceiling` is the most that one bucket's value can move by chance.
 */
export function noiseOf(values: readonly number[], bases: readonly number[], ceiling: number): Noise {
  const steps: number[] = [];
  const ceilings: number[] = [];
  let last: { level: number; base: number } | undefined;
  for (const [index, base] of bases.entries()) {
    if (base <= 0) continue;
    const level = (values[index] ?? 0) / base;
    if (last) {
      steps.push((level - last.level) ** 2 / (1 / base + 1 / last.base));
      ceilings.push(ceiling ** 2 / (base + last.base));
    }
    last = { level, base };
  }
  // The median step of a member that is often absent says nothing of the size of its sales.
  const steady = values.filter((value) => value !== 0).length >= 0.9 * values.length;
  const usual = steady ? median(steps) * eventRatio ** 2 : 0;
  return {
    variance: mean(steps.map((step, index) => Math.min(step, usual || (ceilings[index] ?? step)))),
    // Neighbouring steps share a bucket.
    freedom: Math.max(2, (steps.length * 2) / 3),
    level: sum(values.map(Math.abs)) / (sum(bases.map(Math.abs)) || 1),
  };
}

/** A move in one bucket that is far beyond the whole's usual step is no sampling noise, whoever made it. */
export function ceilingOf(whole: readonly number[]): number {
  const steps = whole.slice(1).map((value, index) => Math.abs(value - (whole[index] ?? 0)));
  return median(steps) * 3 || Number.POSITIVE_INFINITY;
}
