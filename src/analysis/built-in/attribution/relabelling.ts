import { criticalT, mean, sum } from '../../../base/distribution.js';
import type { SidePair } from './attribution-plan.js';
import type { QuantitySeries } from './member-series.js';
import { minNoiseBuckets } from './noise.js';

/** The others give way to a member when they lose this fraction of what it holds, or of what they hold. */
const displacement = { ofMember: 0.6, ofOthers: 1 / 3 };
/** If the others lose more than this many times what the member holds, something else took it. */
const maxLossRatio = 2;
/** A label is missing for stretches of this many buckets, on average. A rare member is missing here and there. */
const minAbsence = 4;
const falsePositiveRate = 0.004;
/** A swap between two members counts when it is at least these fractions of the total and of its change. */
const minSwap = { level: 0.3, change: 0.5 };
/** Members that shrink to this fraction of their size while the total grows have given their rows away. */
const maxRemainder = 1 / 3;
/** A member in fewer buckets is a single large deal, and not a label that rows pass through. */
const minSwapBuckets = 3;

/**
 * Whether rows only move between the members as time passes, as with a campaign that is set on some days or a status
 * that follows a row's age. A real cause takes the total with it. A label takes its rows from the other members.
 */
export function onlyRelabelsRows(
  members: readonly QuantitySeries[],
  lengths: SidePair<number>,
  isRatio: boolean,
): boolean {
  if (members.some(({ sides }) => sides.some((side) => side < 0))) return false;
  // Rows that move between lasting members are a ratio's mix effect, which is a real cause.
  if (!isRatio && membersSwap(members, lengths)) return true;
  const totals = (members[0]?.buckets ?? []).map((_, at) => sum(members.map(({ buckets }) => buckets[at] ?? 0)));
  const shift = (member: QuantitySeries): number => Math.abs(shareOf(member, members, 1) - shareOf(member, members, 0));
  const largest = Math.max(...members.map(shift));
  // A small member that comes and goes must not hide a large cause in the same dimension.
  return members.some((member) => shift(member) >= largest / 3 && displacesOthers(member, members, totals));
}

function shareOf(member: QuantitySeries, members: readonly QuantitySeries[], side: 0 | 1): number {
  return member.sides[side] / sum(members.map(({ sides }) => sides[side])) || 0;
}

/** Compares the other members in the buckets that have this member and in those that do not. */
function displacesOthers(
  member: QuantitySeries,
  members: readonly QuantitySeries[],
  totals: readonly number[],
): boolean {
  const split = (values: readonly number[]): SidePair<number[]> => [
    values.filter((_, at) => totals[at] && !member.buckets[at]),
    values.filter((_, at) => totals[at] && member.buckets[at]),
  ];
  const [without, beside] = split(totals.map((total, at) => total - (member.buckets[at] ?? 0)));
  const count = without.length + beside.length;
  if (without.length === 0 || beside.length === 0 || count < minNoiseBuckets) return false;
  const own = member.buckets.filter((_, at) => totals[at]);
  const absences = own.filter((value, at) => !value && (at === 0 || own[at - 1])).length;
  if (without.length < minAbsence * absences) return false;

  const [usual, held] = [mean(without), mean(own.filter(Boolean))];
  const loss = usual - mean(beside);
  const least = Math.min(displacement.ofMember * held, displacement.ofOthers * usual);
  if (loss < least || loss > maxLossRatio * held) return false;
  const variance = (sumOfSquares(without) + sumOfSquares(beside)) / (count - 2);
  const error = Math.sqrt(variance * (1 / without.length + 1 / beside.length));
  if (loss <= criticalT(falsePositiveRate, count - 2) * error) return false;

  // One shop that opens while another fails is not a label: most of the others must give way.
  const giving = members
    .filter((other) => other !== member)
    .map((other) => split(other.buckets).map(mean))
    .map(([before = 0, after = 0]) => (before - after >= (before * loss) / usual / 2 ? before : 0));
  return sum(giving) > usual / 2;
}

/** Compares the two sides, for a label that changes by degrees and so is never wholly missing. */
function membersSwap(members: readonly QuantitySeries[], lengths: SidePair<number>): boolean {
  const perBucket = ({ sides }: QuantitySeries): SidePair<number> => [sides[0] / lengths[0], sides[1] / lengths[1]];
  const level = (side: 0 | 1): number => sum(members.map((member) => perBucket(member)[side]));
  const [low, high] = level(0) < level(1) ? ([0, 1] as const) : ([1, 0] as const);
  const gain = (member: SidePair<number>): number => member[high] - member[low];
  const [leader, ...others] = members
    .filter(({ buckets }) => buckets.filter(Boolean).length >= minSwapBuckets)
    .map(perBucket)
    .sort((a, b) => gain(b) - gain(a));
  if (!leader) return false;
  const least = minSwap.level * level(low);
  const swapped = Math.min(gain(leader), -Math.min(0, ...others.map(gain)));
  if (swapped > least && swapped > minSwap.change * (level(high) - level(low))) return true;
  // A large real change can dwarf the swap, but the other members still all but vanish.
  const [from, to] = [level(low) - leader[low], level(high) - leader[high]];
  return from - to > least && to < from * maxRemainder;
}

function sumOfSquares(values: readonly number[]): number {
  const centre = mean(values);
  return sum(values.map((value) => (value - centre) ** 2));
}
