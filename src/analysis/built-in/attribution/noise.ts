import { mean, median, sum } from '../distribution.js';

interface Noise {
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
const joltRatio = 3;

/**
 * How much `values / bases` wobbles from one bucket to the next. Steps between neighbours, unlike distances from the
 * mean, are not swollen by a change that set in partway. `ofWhole` says that the values are a part of the bases.
 */
export function noiseOf(values: readonly number[], bases: readonly number[], ofWhole: boolean = false): Noise {
  const points = bases.flatMap((base, index) => (base > 0 ? [{ base, level: (values[index] ?? 0) / base }] : []));
  const steps = points.slice(1).map(({ base, level }, index) => {
    const last = points[index] ?? { base, level };
    const size = (level - last.level) ** 2 / (1 / base + 1 / last.base);
    return { size, jolt: Math.abs(base - last.base), span: base + last.base };
  });
  // The median step of a member that is often absent says nothing of the size of its sales. But one that jolts the
  // whole, as a giant order does, is no sampling noise.
  const steady = !isSparse(values) && median(steps.map(({ size }) => size)) * eventRatio ** 2;
  const jolted = ofWhole && median(steps.map(({ jolt }) => jolt)) * joltRatio;
  const capped = steps.map(({ size, jolt, span }) =>
    Math.min(size, steady || (jolted && jolt > jolted ? jolted ** 2 / span : size)),
  );
  return {
    variance: mean(capped),
    // Neighbouring steps share a bucket.
    freedom: Math.max(2, (steps.length * 2) / 3),
    level: sum(values.map(Math.abs)) / (sum(bases.map(Math.abs)) || 1),
  };
}

export function isSparse(values: readonly number[]): boolean {
  return values.filter(Boolean).length < 0.9 * values.length;
}
