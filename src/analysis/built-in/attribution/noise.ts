import { mean, median, sum } from '../../../base/distribution.js';

interface NoiseEstimate {
  /** The variance of a level measured over a base of 1. Over a base of B it is B times smaller. */
  readonly variance: number;
  /** The degrees of freedom of that estimate. */
  readonly freedom: number;
  /** The mean size of the level in the buckets that were measured. */
  readonly level: number;
}

/** With fewer buckets, noise is not measured. */
export const minNoiseBuckets = 8;
/** A step this many times the median step is an event, such as an outage, and not noise. */
const outlierStepRatio = 6;
const baseJumpRatio = 3;

/**
 * How much `values / bases` varies from one bucket to the next. It uses differences between neighbours, because a level
 * shift in the middle would inflate distances from the mean. `isPartOfBase` means that the values are a part of the
 * bases.
 */
export function estimateNoise(
  values: readonly number[],
  bases: readonly number[],
  isPartOfBase: boolean = false,
): NoiseEstimate {
  const points = bases.flatMap((base, index) => (base > 0 ? [{ base, level: (values[index] ?? 0) / base }] : []));
  const steps = points.slice(1).map(({ base, level }, index) => {
    const last = points[index] ?? { base, level };
    const size = (level - last.level) ** 2 / (1 / base + 1 / last.base);
    return { size, jolt: Math.abs(base - last.base), span: base + last.base };
  });
  // For a member that is often zero, the median step says nothing about the size of its sales. But a step that also
  // moves the total sharply (a huge order, for example) is not sampling noise.
  const stepCap = !hasManyZeros(values) && median(steps.map(({ size }) => size)) * outlierStepRatio ** 2;
  const baseJumpCap = isPartOfBase && median(steps.map(({ jolt }) => jolt)) * baseJumpRatio;
  const capped = steps.map(({ size, jolt, span }) =>
    Math.min(size, stepCap || (baseJumpCap && jolt > baseJumpCap ? baseJumpCap ** 2 / span : size)),
  );
  return {
    variance: mean(capped),
    // Neighbouring steps share a bucket.
    freedom: Math.max(2, (steps.length * 2) / 3),
    level: sum(values.map(Math.abs)) / (sum(bases.map(Math.abs)) || 1),
  };
}

export function hasManyZeros(values: readonly number[]): boolean {
  return values.filter(Boolean).length < 0.9 * values.length;
}
