import { Problem, type ProblemCode } from '../../../problem.js';
import { isUnfinished } from '../../../time/arithmetic.js';
import { sum } from '../distribution.js';
import type { Skip } from '../insight.js';
import type { Source } from '../source.js';
import type { Amount } from './measure.js';
import { type Buckets, readBuckets, readSlices, type Slice } from './read.js';
import { type Bar, largestExcess, type Outlier, standingOut } from './stand-out.js';
import { daysIn, narrowed, type Pair, type Study } from './study.js';
import { type Line, type Track, together } from './track.js';

/** A slice with its amounts by bucket. */
export interface Whole {
  readonly slice: Slice;
  readonly buckets: ReadonlyMap<string, Amount>;
}

export interface Split {
  readonly dimension: string;
  readonly slices: readonly Slice[];
  readonly causes: readonly (Outlier & Whole)[];
  /** With no cause: the member that came nearest to being one. */
  readonly lead?: Outlier & Whole;
  readonly largestExcess: number;
}

interface Scope {
  readonly whole: Promise<Whole>;
  /** The chance that noise alone gets a cause named. It is shared out among the dimensions, then their members. */
  readonly chance: number;
  /** The member that is being drilled into. */
  readonly above?: Outlier;
}

export interface Survey {
  /** The most telling first. */
  readonly splits: readonly Split[];
  readonly skipped: readonly { readonly dimension: string; readonly why: Skip }[];
}

/** A smaller member is too small to explain a change, and this bounds the rows that measure noise. */
const maxTested = 100;
/** Among this many members or fewer, one that noise would match this seldom is a lead. */
const lead = { members: 30, chance: 0.1 };
/** An excess must be this much of the metric's level, and of its change. */
const material = { level: 0.005, change: 0.1 };
const leastShared = 0.02;

const skips: Partial<Record<ProblemCode, Skip>> = {
  result_too_large: 'too_many_values',
  forbidden: 'unavailable',
  masked_column: 'unavailable',
  group_too_small: 'unavailable',
  query_timeout: 'unavailable',
  query_failed: 'unavailable',
};

/** Tries every dimension side by side. */
export async function survey(study: Study, scope: Scope, source: Source): Promise<Survey> {
  const tried = await Promise.all(
    study.dimensions.map(async (dimension) => {
      try {
        const [slices, whole] = await Promise.all([readSlices(study, source, dimension), scope.whole]);
        if (lacksRows(study, slices, whole.slice, source)) return 'unavailable';
        return isTied(slices) ? 'tied' : await splitOf(study, dimension, slices, whole, source, scope);
      } catch (error) {
        const why = error instanceof Problem && skips[error.code];
        if (why) return why;
        throw error;
      }
    }),
  );
  const strength = ({ causes }: Split): number => causes[0]?.strength ?? 0;
  // With nothing to single out, a split that can be shown whole is the most useful.
  const shown = ({ slices, largestExcess }: Split): number => largestExcess / Math.max(8, slices.length);
  return {
    splits: tried
      .filter((split) => typeof split !== 'string')
      .sort((a, b) => strength(b) - strength(a) || shown(b) - shown(a)),
    skipped: study.dimensions.flatMap((dimension, index) => {
      const why = tried[index];
      return typeof why === 'string' ? [{ dimension, why }] : [];
    }),
  };
}

async function splitOf(
  study: Study,
  dimension: string,
  slices: readonly Slice[],
  whole: Whole,
  source: Source,
  { chance, above }: Scope,
): Promise<Split> {
  // A member whose share of a ratio's denominator moved is drilled into by that denominator.
  const parts = !study.measure.bottom ? 'top' : above?.effect === 'mix' ? 'bottom' : 'both';
  const keys = [...whole.buckets.keys()].sort();
  const trackOf = (slice: Slice, buckets?: Whole['buckets']): Track => {
    const line = (part: keyof Amount): Line => ({
      sides: [slice.amounts[0][part].toNumber(), slice.amounts[1][part].toNumber()],
      buckets: buckets ? keys.map((key) => buckets.get(key)?.[part].toNumber() ?? 0) : [],
    });
    const volume = sum((slice === whole.slice ? slices : [slice]).map(volumeOf));
    return parts === 'both' ? { top: line('top'), bottom: line('bottom'), volume } : { top: line(parts), volume };
  };
  const sized = slices.map((slice) => ({ slice, size: sizeOf(slice) }));
  const tested = sized
    .sort((a, b) => b.size - a.size)
    .slice(0, maxTested)
    .map(({ slice }) => slice);
  const total = trackOf(whole.slice);
  const lengths = lengthsOf(study, keys);
  const tests = study.dimensions.length * slices.length * (parts === 'both' ? 2 : 1);
  const bar: Bar = {
    chance: chance / tests,
    leastExcess: leastExcessOf(total, lengths),
    sign: above && Math.sign(parts === 'bottom' ? (above.shift ?? 0) : above.excess),
    lengths,
  };
  const sides = tested.map((slice) => trackOf(slice));
  const split = { dimension, slices, largestExcess: largestExcess(sides, total, bar) };
  if (slices.length < 2 || split.largestExcess < bar.leastExcess) return { ...split, causes: [] };

  const buckets = await bucketsOf(study, dimension, tested.length < slices.length ? tested : undefined, whole, source);
  const members = tested.map((slice) => ({ slice, buckets: buckets.get(slice.value) ?? new Map() }));
  const tracks = members.map((member) => trackOf(member.slice, member.buckets));
  // Members of a distinct count overlap, so one cannot be taken out of the true whole.
  const all = whole.slice.additive.includes(false) ? together(tracks) : trackOf(whole.slice, whole.buckets);
  const passing = (against: Bar): Split['causes'] =>
    standingOut(tracks, all, against).map((outlier) => ({ ...outlier, ...(members[outlier.index] as Whole) }));
  const causes = passing(bar);
  if (causes.length > 0 || above || slices.length > lead.members) return { ...split, causes };
  return { ...split, causes, lead: passing({ ...bar, chance: lead.chance })[0] };
}

function bucketsOf(
  study: Study,
  dimension: string,
  only: readonly Slice[] | undefined,
  whole: Whole,
  source: Source,
): Promise<Buckets> {
  if (whole.buckets.size === 0) return Promise.resolve(new Map());
  const values = only?.flatMap(({ value }) => value ?? []) ?? [];
  // No filter can name the rows that have no value.
  const filters = only?.length === values.length;
  return readBuckets(filters ? narrowed(study, { field: dimension, op: 'in', values }) : study, source, dimension);
}

function leastExcessOf({ top, bottom }: Track, lengths: Pair<number>): number {
  const before = bottom ? top.sides[0] / bottom.sides[0] : (top.sides[0] * lengths[1]) / lengths[0];
  const after = top.sides[1] / (bottom?.sides[1] ?? 1);
  const least = Math.max(material.level * Math.abs(after), material.change * Math.abs(after - before));
  // When the whole has collapsed, an excess is measured against what is left of it.
  return Math.min(least, Math.max(material.change * Math.abs(after), bottom ? least : 0));
}

function lengthsOf({ sides, grain }: Study, keys: readonly string[]): Pair<number> {
  const length = (side: 0 | 1): number => {
    const days = daysIn(sides[side].period);
    return days ? days / (grain === 'month' ? 30.4 : grain === 'week' ? 7 : 1) : Math.max(1, keys.length / 2);
  };
  return [length(0), length(1)];
}

/**
 * Whether members were withheld, as groups too small to show are: what a split left over would then give them away.
 * Rows may still arrive between two queries of an unfinished period.
 */
function lacksRows({ sides }: Study, slices: readonly Slice[], whole: Slice, { calendar }: Source): boolean {
  return sides.some(({ period }, side) =>
    whole.additive.some((additive, part) => {
      const values = slices.map(({ cells }) => Number(cells[side]?.[part] ?? 0));
      const tolerance = !period || isUnfinished(period, calendar) ? 1e-3 : 1e-7;
      const missing = Number(whole.cells[side]?.[part] ?? 0) - sum(values);
      return additive && Math.abs(missing) > tolerance * sum(values.map(Math.abs));
    }),
  );
}

function isTied(slices: readonly Slice[]): boolean {
  const shared = slices.filter(({ amounts }) => amounts.every(({ top, bottom }) => !top.isZero() || !bottom.isZero()));
  const present = (side: 0 | 1): boolean => slices.some(({ amounts }) => !amounts[side].top.isZero());
  return present(0) && present(1) && sum(shared.map(sizeOf)) < leastShared * sum(slices.map(sizeOf));
}

function sizeOf({ amounts }: Slice): number {
  return sum(amounts.map(({ top, bottom }) => Math.abs((bottom.isZero() ? top : bottom).toNumber())));
}

function volumeOf({ cells }: Slice): number {
  return sum(cells[0].map((cell) => Math.abs(Number(cell))));
}
