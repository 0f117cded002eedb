import { criticalT, median } from '../../../base/distribution.js';
import type { SidePair } from './attribution-plan.js';
import { computeDeviations, type Deviation } from './deviation.js';
import { type MemberSeries, subtractMember } from './member-series.js';

export interface OutlierThreshold {
  /** The false-positive rate allowed for each test. */
  readonly chance: number;
  /** A smaller excess is not reported, even when it is statistically significant. */
  readonly minExcess: number;
  /** Only an excess of this sign counts. */
  readonly sign?: number;
  readonly lengths: SidePair<number>;
}

export interface OutlierMember extends Deviation {
  /** Its index among the members. */
  readonly index: number;
}

const maxCauses = 3;
/** With two large members, the fall of one scores nearly as the rise of the other. */
const nearTieRatio = 0.6;

/**
 * The members that deviate from the others by more than noise, and by far more than the others deviate from each other.
 * Each one is removed before the next is searched for; otherwise its fall would make all the rest seem to rise.
 */
export function findOutlierMembers(
  members: readonly MemberSeries[],
  whole: MemberSeries,
  threshold: OutlierThreshold,
): OutlierMember[] {
  const found: OutlierMember[] = [];
  let rest = whole;
  let deviations = remainingDeviations(members, rest, [], threshold);
  while (found.length < Math.min(maxCauses, members.length - 1)) {
    const passing = deviations.filter((each) => exceedsThreshold(each, threshold, 1));
    const strength = Math.max(...passing.map((each) => each.strength));
    const [best] = passing.filter((each) => each.strength >= nearTieRatio * strength).sort((a, b) => b.moved - a.moved);
    if (!best) break;
    rest = subtractMember(rest, members[best.index] as MemberSeries);
    deviations = remainingDeviations(members, rest, [...found, best], threshold);
    const others = deviations.filter(({ effect }) => effect === best.effect).map(({ t }) => t);
    const centre = median(others);
    const scatter = others.length < 3 ? 1 : median(others.map((t) => Math.abs(t - centre)));
    if (!exceedsThreshold(best, threshold, Math.max(1, scatter))) break;
    found.push({ ...best, strength });
  }
  return found;
}

/** The largest excess of any member, which needs no buckets. */
export function largestExcess(
  members: readonly MemberSeries[],
  whole: MemberSeries,
  threshold: OutlierThreshold,
): number {
  return Math.max(0, ...remainingDeviations(members, whole, [], threshold).map(({ excess }) => Math.abs(excess)));
}

function remainingDeviations(
  members: readonly MemberSeries[],
  whole: MemberSeries,
  taken: readonly OutlierMember[],
  { lengths }: OutlierThreshold,
): OutlierMember[] {
  return members.flatMap((member, index) =>
    taken.some((each) => each.index === index)
      ? []
      : computeDeviations(member, whole, lengths).map((deviation) => ({ ...deviation, index })),
  );
}

function exceedsThreshold(
  { excess, t, freedom }: Deviation,
  { chance, minExcess, sign }: OutlierThreshold,
  scatter: number,
): boolean {
  if (Math.abs(excess) < minExcess || (sign && Math.sign(excess) !== sign)) return false;
  return Math.abs(t) / scatter > criticalT(chance, freedom);
}
