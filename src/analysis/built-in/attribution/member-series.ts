import type { SidePair } from './attribution-plan.js';

/** One quantity on each side, and in each bucket of both. */
export interface QuantitySeries {
  readonly sides: SidePair<number>;
  readonly buckets: readonly number[];
}

/** The values of one member, or of the total, as floating point. Only a ratio has a `denominator`. */
export interface MemberSeries {
  readonly numerator: QuantitySeries;
  readonly denominator?: QuantitySeries;
  /** The sum of the absolute values of its parts on the "before" side: for profit, revenue plus cost. */
  readonly volume: number;
}

export function subtractMember(whole: MemberSeries, member: MemberSeries): MemberSeries {
  return combineMembers(whole, member, -1);
}

export function sumMembers(members: readonly MemberSeries[]): MemberSeries {
  return members.reduce((total, member) => combineMembers(total, member, 1));
}

export function addScaledSeries(series: QuantitySeries, other: QuantitySeries, factor: number): QuantitySeries {
  return {
    sides: [series.sides[0] + factor * other.sides[0], series.sides[1] + factor * other.sides[1]],
    buckets: series.buckets.map((value, index) => value + factor * (other.buckets[index] ?? 0)),
  };
}

export function scaleSeries(series: QuantitySeries, factor: number): QuantitySeries {
  return addScaledSeries(series, series, factor - 1);
}

function combineMembers(member: MemberSeries, other: MemberSeries, sign: number): MemberSeries {
  return {
    numerator: addScaledSeries(member.numerator, other.numerator, sign),
    denominator:
      member.denominator && other.denominator && addScaledSeries(member.denominator, other.denominator, sign),
    volume: member.volume + sign * other.volume,
  };
}
