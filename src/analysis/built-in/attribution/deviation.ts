import { median } from '../../../base/distribution.js';
import type { SidePair } from './attribution-plan.js';
import {
  addScaledSeries,
  type MemberSeries,
  type QuantitySeries,
  scaleSeries,
  subtractMember,
} from './member-series.js';
import { estimateNoise, hasManyZeros, minNoiseBuckets } from './noise.js';

/** How much a member's change differs from that of the other members. */
export interface Deviation {
  /** Its contribution beyond what its size predicts, in the metric's unit. */
  readonly excess: number;
  /** The excess in standard errors. */
  readonly t: number;
  readonly freedom: number;
  /**
   * The excess relative to the member's size. The real cause scores higher than a larger group that contains it, and
   * higher than each of its parts.
   */
  readonly strength: number;
  /** Its own relative change. This separates a member that fell from another whose share rose only as a result. */
  readonly moved: number;
  readonly effect?: 'mix' | 'rate';
  /** For a mix effect: the excess in the denominator. */
  readonly shift?: number;
}

/** Even with unlimited rows, members drift relative to each other by about this fraction, with no single cause. */
const naturalDrift = { share: 0.02, rate: 0.01, unmeasured: 0.06 };

/** `lengths` are the lengths of the two sides, in buckets. A ratio can have two deviations: rate and mix. */
export function computeDeviations(member: MemberSeries, whole: MemberSeries, lengths: SidePair<number>): Deviation[] {
  if (!member.denominator || !whole.denominator) {
    const sign = whole.numerator.sides[0] < 0 ? -1 : 1;
    const total = scaleSeries(whole.numerator, sign);
    const positive = total.buckets.filter((value) => value > 0).length >= 0.9 * total.buckets.filter(Boolean).length;
    if (total.sides.includes(0)) return [];
    if (total.sides[1] < 0 || !positive) return [absoluteDeviation(member, whole, lengths)];
    const share = shareDeviation(scaleSeries(member.numerator, sign), total, lengths);
    return [{ ...share, excess: share.excess * sign, t: share.t * sign }];
  }

  const rest = subtractMember(whole, member) as Required<MemberSeries>;
  if (!rest.denominator.sides.every((side) => side > 0)) return [];
  const [own, others] = [
    estimateRate(member.numerator, member.denominator),
    estimateRate(rest.numerator, rest.denominator),
  ];
  const weight = sumOfSides(member.denominator) / sumOfSides(whole.denominator);
  const spread = Math.max(weight * (1 - weight), 1e-9);
  const degreesOfFreedom = Math.min(own.freedom, others.freedom);

  // A shift in share matters only as far as the member's rate surely differs from the others'.
  const share = shareDeviation(member.denominator, whole.denominator, lengths);
  const gap = own.pooled - others.pooled;
  const gapError = Math.sqrt(
    own.variance / sumOfSides(member.denominator) + others.variance / sumOfSides(rest.denominator),
  );
  const mix = (share.excess / whole.denominator.sides[1]) * gap;
  const mixT = Math.sign(mix) / Math.hypot(1 / share.t, gapError / gap) || 0;
  const shifted: Deviation = {
    ...share,
    excess: mix || 0,
    t: mixT,
    strength: mix ** 2 / spread || 0,
    effect: 'mix',
    shift: share.excess,
  };
  if (!member.denominator.sides.every((side) => side > 0)) return [shifted];

  const growth = others.rates[0] > 0 && others.rates[1] > 0 ? others.rates[1] / others.rates[0] : undefined;
  // The member is usual if it moved by the others' factor, by their difference, or by anything between. A factor alone
  // would expect a rate of zero to stay zero.
  const byDifference = own.rates[0] + others.rates[1] - others.rates[0];
  const expected = median([growth ? own.rates[0] * growth : byDifference, byDifference, own.rates[1]]);
  const relative = growth ? own.pooled / others.pooled : 1;
  const driftError = (hasEnoughBuckets(whole.numerator) ? naturalDrift.rate : naturalDrift.unmeasured) * own.pooled;
  // A member with few events cannot show its own noise, so it is given no less than the others'.
  const variance = Math.max(
    own.variance,
    hasManyZeros(member.numerator.buckets) ? others.variance * Math.max(1, relative) : 0,
  );
  // The others' noise counts as far as their factor is applied, which is to the member's earlier rate.
  const leverage = Math.min(relative, Math.max(1, own.rates[0] / others.rates[0] || 1));
  const error = Math.sqrt(
    variance * sumOfInverses(member.denominator) +
      others.variance * sumOfInverses(rest.denominator) * leverage ** 2 +
      driftError ** 2,
  );
  const departure = own.rates[1] - expected;
  const excess = departure * spread;
  const moved = Math.abs((own.rates[1] - own.rates[0]) / own.pooled) || 0;
  return [
    {
      excess,
      t: departure / error || 0,
      freedom: degreesOfFreedom,
      strength: excess ** 2 / spread,
      moved,
      effect: 'rate',
    },
    shifted,
  ];
}

/**
 * Shares do not depend on the lengths of the periods, or on anything that affects all members equally (season, growth,
 * a promotion).
 */
function shareDeviation(member: QuantitySeries, whole: QuantitySeries, lengths: SidePair<number>): Deviation {
  const shift = member.sides[1] / whole.sides[1] - member.sides[0] / whole.sides[0];
  const spreadOf = (share: number): number => Math.max(Math.abs(share * (1 - share)), 1e-9);
  const spread = spreadOf((Math.abs(member.sides[0]) + Math.abs(member.sides[1])) / sumOfSides(whole));
  const measured = hasEnoughBuckets(whole);
  const noise = estimateNoise(member.buckets, whole.buckets, true);
  // A member that is larger now than in most of the buckets is noisier too.
  const variance = measured ? noise.variance * Math.max(1, spread / spreadOf(noise.level)) * sumOfInverses(whole) : 0;
  const error = Math.sqrt(variance + ((measured ? naturalDrift.share : naturalDrift.unmeasured) * spread) ** 2);
  const excess = shift * whole.sides[1];
  const degreesOfFreedom = measured ? noise.freedom : Number.MAX_SAFE_INTEGER;
  return {
    excess,
    t: shift / error,
    freedom: degreesOfFreedom,
    strength: excess ** 2 / spread,
    moved: relativeChange(member, lengths),
  };
}

/**
 * Shares are meaningless when the total is near zero or changes sign (profit, for example), so `volume` is used as the
 * size.
 */
function absoluteDeviation(member: MemberSeries, whole: MemberSeries, lengths: SidePair<number>): Deviation {
  const weight = member.volume / whole.volume || 0;
  const spread = Math.max(weight * (1 - weight), 1e-9);
  const own = addScaledSeries(member.numerator, whole.numerator, -weight);
  const stepIn = ({ sides }: QuantitySeries): number => sides[1] / lengths[1] - sides[0] / lengths[0];
  const measured = hasEnoughBuckets(own);
  const noise = estimateNoise(own.buckets, Array<number>(own.buckets.length).fill(1));
  const variance = measured ? noise.variance * (1 / lengths[0] + 1 / lengths[1]) : 0;
  const driftError = ((measured ? naturalDrift.share : naturalDrift.unmeasured) * spread * whole.volume) / lengths[0];
  const excess = stepIn(own) * lengths[1];
  return {
    excess,
    t: stepIn(own) / Math.sqrt(variance + driftError ** 2) || 0,
    freedom: measured ? noise.freedom : Number.MAX_SAFE_INTEGER,
    strength: excess ** 2 / spread,
    moved: Math.abs(stepIn(member.numerator)) / (member.volume || 1),
  };
}

function estimateRate(
  numerator: QuantitySeries,
  denominator: QuantitySeries,
): { rates: SidePair<number>; pooled: number; variance: number; freedom: number } {
  const { variance, freedom: degreesOfFreedom, level } = estimateNoise(numerator.buckets, denominator.buckets);
  const pooled = sumOfSides(numerator) / sumOfSides(denominator);
  return {
    rates: [numerator.sides[0] / denominator.sides[0], numerator.sides[1] / denominator.sides[1]],
    pooled,
    ...(hasEnoughBuckets(denominator)
      ? { variance: variance * Math.max(1, Math.abs(pooled) / level || 1), freedom: degreesOfFreedom }
      : { variance: 0, freedom: Number.MAX_SAFE_INTEGER }),
  };
}

function relativeChange({ sides }: QuantitySeries, lengths: SidePair<number>): number {
  const [before, after] = [sides[0] / lengths[0], sides[1] / lengths[1]];
  return Math.abs(after - before) / (Math.abs(after) + Math.abs(before)) || 0;
}

const hasEnoughBuckets = ({ buckets }: QuantitySeries): boolean => buckets.length >= minNoiseBuckets;
const sumOfSides = ({ sides }: QuantitySeries): number => sides[0] + sides[1];
const sumOfInverses = ({ sides }: QuantitySeries): number => 1 / sides[0] + 1 / sides[1];
