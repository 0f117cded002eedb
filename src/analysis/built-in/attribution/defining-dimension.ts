import { sum } from '../../../base/distribution.js';
import type { RatioAmount } from '../../../semantic/metrics/decompose-metric.js';
import type { MemberSlice } from './read-slices.js';

/** A rate this near to 1 counts as all of the member's rows: a refund may be paid in a later period than its order. */
const fullRateTolerance = 0.2;
/** The most members, and the largest part of the denominator, that can stand for "the rows that are counted". */
const maxCounted = { members: 3, share: 0.2 };

/** Whether only the rows that the numerator counts have a value, and they differ in it, like an order's refund reason. */
export function describesNumerator(slices: readonly MemberSlice[]): boolean {
  const [counted, others] = [slices.filter(isCounted), slices.filter((slice) => !isCounted(slice))];
  return counted.length > 1 && others.length > 0 && others.every(({ value }) => !value);
}

function isCounted({ amounts }: MemberSlice): boolean {
  return amounts.some(({ numerator }) => !numerator.isZero());
}

/**
 * Whether the dimension only says which rows a ratio's numerator counts, as the status "refunded" does for the refund
 * rate. Naming such a member would repeat the question.
 */
export function definesRatio(slices: readonly MemberSlice[]): boolean {
  const total = (
    members: readonly MemberSlice[],
    part: keyof RatioAmount,
    sides: readonly (0 | 1)[] = [0, 1],
  ): number => sum(members.flatMap(({ amounts }) => sides.map((side) => amounts[side][part].toNumber())));
  const rate = (members: readonly MemberSlice[], sides?: readonly (0 | 1)[]): number =>
    total(members, 'numerator', sides) / total(members, 'denominator', sides);
  const counted = slices.filter(isCounted);
  const share = total(counted, 'denominator') / total(slices, 'denominator');
  if (counted.length === 0 || !(share < 1)) return false;

  const isFull = (member: MemberSlice): boolean => Math.abs(rate([member]) - 1) <= fullRateTolerance;
  if (share === 0 || (counted.every(isFull) && Math.abs(rate(counted) - 1) < (1 - share) / 2)) return true;
  // With partial refunds the rate of "refunded" is below 1, but it is steady while the overall rate moves.
  const growth = (members: readonly MemberSlice[]): number =>
    Math.abs(Math.log(rate(members, [1]) / rate(members, [0])));
  return counted.length <= maxCounted.members && share <= maxCounted.share && growth(counted) < growth(slices) / 2;
}
