import { isSparse, leastBuckets, noiseOf } from './noise.js';
import type { Pair } from './study.js';
import { combined, type Line, scaled, type Track, without } from './track.js';

/** How a member departed from the others. */
export interface Deviation {
  /** What it added to the change beyond what its size would have, in the metric's unit. */
  readonly excess: number;
  /** The excess in standard errors. */
  readonly t: number;
  readonly freedom: number;
  /** The excess set against its size. A cause outscores both the group that dilutes it and each piece of it. */
  readonly strength: number;
  /** How far it moved by itself, which tells a member that fell from the other one, whose share merely rose. */
  readonly moved: number;
  readonly effect?: 'mix' | 'rate';
  /** Of a mix effect: the excess in the denominator. */
  readonly shift?: number;
}

/** Even with endless rows, members wander against each other by about this fraction, for no one reason. */
const drift = { share: 0.02, rate: 0.01, unmeasured: 0.06 };

/** `lengths` are the sides' lengths in buckets. A ratio can depart in two ways. */
export function deviationsOf(member: Track, whole: Track, lengths: Pair<number>): Deviation[] {
  if (!member.bottom || !whole.bottom) {
    const sign = whole.top.sides[0] < 0 ? -1 : 1;
    const total = scaled(whole.top, sign);
    const positive = total.buckets.filter((value) => value > 0).length >= 0.9 * total.buckets.filter(Boolean).length;
    if (total.sides.includes(0)) return [];
    if (total.sides[1] < 0 || !positive) return [plainDeviation(member, whole, lengths)];
    const share = shareDeviation(scaled(member.top, sign), total, lengths);
    return [{ ...share, excess: share.excess * sign, t: share.t * sign }];
  }

  const rest = without(whole, member) as Required<Track>;
  if (!rest.bottom.sides.every((side) => side > 0)) return [];
  const [own, others] = [rateOf(member.top, member.bottom), rateOf(rest.top, rest.bottom)];
  const weight = both(member.bottom) / both(whole.bottom);
  const spread = Math.max(weight * (1 - weight), 1e-9);
  const freedom = Math.min(own.freedom, others.freedom);

  // A shift in share matters only as far as the member's rate surely differs from the others'.
  const share = shareDeviation(member.bottom, whole.bottom, lengths);
  const gap = own.pooled - others.pooled;
  const gapError = Math.sqrt(own.variance / both(member.bottom) + others.variance / both(rest.bottom));
  const mix = (share.excess / whole.bottom.sides[1]) * gap;
  const mixT = Math.sign(mix) / Math.hypot(1 / share.t, gapError / gap) || 0;
  const shifted: Deviation = {
    ...share,
    excess: mix || 0,
    t: mixT,
    strength: mix ** 2 / spread || 0,
    effect: 'mix',
    shift: share.excess,
  };
  if (!member.bottom.sides.every((side) => side > 0)) return [shifted];

  const growth = others.rates[0] > 0 && others.rates[1] > 0 ? others.rates[1] / others.rates[0] : undefined;
  const expected = growth ? own.rates[0] * growth : own.rates[0] + others.rates[1] - others.rates[0];
  const relative = growth ? own.pooled / others.pooled : 1;
  const wander = (isMeasured(whole.top) ? drift.rate : drift.unmeasured) * own.pooled;
  // A member with few events cannot show its own noise, so it is given no less than the others'.
  const variance = Math.max(own.variance, isSparse(member.top.buckets) ? others.variance * Math.max(1, relative) : 0);
  const error = Math.sqrt(
    variance * inverses(member.bottom) + others.variance * inverses(rest.bottom) * relative ** 2 + wander ** 2,
  );
  const departure = own.rates[1] - expected;
  const excess = departure * spread;
  const moved = Math.abs((own.rates[1] - own.rates[0]) / own.pooled) || 0;
  return [
    { excess, t: departure / error || 0, freedom, strength: excess ** 2 / spread, moved, effect: 'rate' },
    shifted,
  ];
}

/** Shares are untouched by the periods' lengths, and by whatever moves everyone alike: season, growth, a sale. */
function shareDeviation(member: Line, whole: Line, lengths: Pair<number>): Deviation {
  const shift = member.sides[1] / whole.sides[1] - member.sides[0] / whole.sides[0];
  const spreadOf = (share: number): number => Math.max(Math.abs(share * (1 - share)), 1e-9);
  const spread = spreadOf((Math.abs(member.sides[0]) + Math.abs(member.sides[1])) / both(whole));
  const measured = isMeasured(whole);
  const noise = noiseOf(member.buckets, whole.buckets, true);
  // A member that is larger now than in most of the buckets is noisier too.
  const variance = measured ? noise.variance * Math.max(1, spread / spreadOf(noise.level)) * inverses(whole) : 0;
  const error = Math.sqrt(variance + ((measured ? drift.share : drift.unmeasured) * spread) ** 2);
  const excess = shift * whole.sides[1];
  const freedom = measured ? noise.freedom : Number.MAX_SAFE_INTEGER;
  return { excess, t: shift / error, freedom, strength: excess ** 2 / spread, moved: movedBy(member, lengths) };
}

/** Of a whole that is near zero or changes sign, as a profit may, shares mean nothing: volume stands for size. */
function plainDeviation(member: Track, whole: Track, lengths: Pair<number>): Deviation {
  const weight = member.volume / whole.volume || 0;
  const spread = Math.max(weight * (1 - weight), 1e-9);
  const own = combined(member.top, whole.top, -weight);
  const stepIn = ({ sides }: Line): number => sides[1] / lengths[1] - sides[0] / lengths[0];
  const measured = isMeasured(own);
  const noise = noiseOf(own.buckets, Array<number>(own.buckets.length).fill(1));
  const variance = measured ? noise.variance * (1 / lengths[0] + 1 / lengths[1]) : 0;
  const wander = ((measured ? drift.share : drift.unmeasured) * spread * whole.volume) / lengths[0];
  const excess = stepIn(own) * lengths[1];
  return {
    excess,
    t: stepIn(own) / Math.sqrt(variance + wander ** 2) || 0,
    freedom: measured ? noise.freedom : Number.MAX_SAFE_INTEGER,
    strength: excess ** 2 / spread,
    moved: Math.abs(stepIn(member.top)) / (member.volume || 1),
  };
}

function rateOf(top: Line, bottom: Line): { rates: Pair<number>; pooled: number; variance: number; freedom: number } {
  const { variance, freedom, level } = noiseOf(top.buckets, bottom.buckets);
  const pooled = both(top) / both(bottom);
  return {
    rates: [top.sides[0] / bottom.sides[0], top.sides[1] / bottom.sides[1]],
    pooled,
    ...(isMeasured(bottom)
      ? { variance: variance * Math.max(1, Math.abs(pooled) / level || 1), freedom }
      : { variance: 0, freedom: Number.MAX_SAFE_INTEGER }),
  };
}

function movedBy({ sides }: Line, lengths: Pair<number>): number {
  const [before, after] = [sides[0] / lengths[0], sides[1] / lengths[1]];
  return Math.abs(after - before) / (Math.abs(after) + Math.abs(before)) || 0;
}

const isMeasured = ({ buckets }: Line): boolean => buckets.length >= leastBuckets;
const both = ({ sides }: Line): number => sides[0] + sides[1];
const inverses = ({ sides }: Line): number => 1 / sides[0] + 1 / sides[1];
