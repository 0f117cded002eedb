import { criticalT, median } from '../distribution.js';
import { type Deviation, deviationsOf } from './deviation.js';
import type { Pair } from './study.js';
import { type Track, without } from './track.js';

export interface Bar {
  /** The chance, allowed for each test, that noise passes it. */
  readonly chance: number;
  /** A smaller excess is not worth telling, however sure. */
  readonly leastExcess: number;
  /** Only an excess of this sign counts. */
  readonly sign?: number;
  readonly lengths: Pair<number>;
}

export interface Outlier extends Deviation {
  /** Its place among the members. */
  readonly index: number;
}

const maxCauses = 3;
/** With two large members, the fall of one scores nearly as the rise of the other. */
const nearTie = 0.6;

/**
 * The members that depart from the others by more than noise, and by far more than those others do among themselves.
 * Each is taken out before the next is sought, or its fall would make all the rest seem to rise.
 */
export function standingOut(members: readonly Track[], whole: Track, bar: Bar): Outlier[] {
  const found: Outlier[] = [];
  let rest = whole;
  let deviations = measured(members, rest, [], bar);
  while (found.length < Math.min(maxCauses, members.length - 1)) {
    const passing = deviations.filter((each) => passes(each, bar, 1));
    const strength = Math.max(...passing.map((each) => each.strength));
    const [best] = passing.filter((each) => each.strength >= nearTie * strength).sort((a, b) => b.moved - a.moved);
    if (!best) break;
    rest = without(rest, members[best.index] as Track);
    deviations = measured(members, rest, [...found, best], bar);
    const others = deviations.filter(({ effect }) => effect === best.effect).map(({ t }) => t);
    const centre = median(others);
    const scatter = others.length < 3 ? 1 : median(others.map((t) => Math.abs(t - centre)));
    if (!passes(best, bar, Math.max(1, scatter))) break;
    found.push({ ...best, strength });
  }
  return found;
}

/** The largest excess of any member, which needs no buckets. */
export function largestExcess(members: readonly Track[], whole: Track, bar: Bar): number {
  return Math.max(0, ...measured(members, whole, [], bar).map(({ excess }) => Math.abs(excess)));
}

function measured(members: readonly Track[], whole: Track, taken: readonly Outlier[], { lengths }: Bar): Outlier[] {
  return members.flatMap((member, index) =>
    taken.some((each) => each.index === index)
      ? []
      : deviationsOf(member, whole, lengths).map((deviation) => ({ ...deviation, index })),
  );
}

function passes({ excess, t, freedom }: Deviation, { chance, leastExcess, sign }: Bar, scatter: number): boolean {
  if (Math.abs(excess) < leastExcess || (sign && Math.sign(excess) !== sign)) return false;
  return Math.abs(t) / scatter > criticalT(chance, freedom);
}
