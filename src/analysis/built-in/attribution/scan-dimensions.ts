import { sum } from '../../../base/distribution.js';
import { Problem } from '../../../base/problem.js';
import type { ProblemCategory } from '../../../base/problems/category.js';
import type { RatioAmount } from '../../../semantic/metrics/decompose-metric.js';
import { isPeriodUnfinished } from '../../../text/periods/arithmetic.js';
import type { AnalysisSource } from '../analysis-source.js';
import type { DimensionSkipReason } from '../insight.js';
import { type AttributionPlan, periodLengthInDays, type SidePair, withPlanFilter } from './attribution-plan.js';
import { definesRatio, describesNumerator } from './defining-dimension.js';
import { findOutlierMembers, largestExcess, type OutlierMember, type OutlierThreshold } from './find-outliers.js';
import { type MemberSeries, type QuantitySeries, sumMembers } from './member-series.js';
import {
  amountSize,
  type BucketsByMember,
  type MemberSlice,
  ownAmounts,
  readBuckets,
  readSlices,
  withSharedDenominator,
} from './read-slices.js';
import { onlyRelabelsRows } from './relabelling.js';

/** A slice with its amounts by bucket. */
export interface BucketedSlice {
  readonly slice: MemberSlice;
  readonly buckets: ReadonlyMap<string, RatioAmount>;
}

export interface DimensionBreakdown {
  readonly dimension: string;
  readonly slices: readonly MemberSlice[];
  readonly causes: readonly (OutlierMember & BucketedSlice)[];
  /** With no cause: the member that came nearest to being one. */
  readonly nearMiss?: OutlierMember & BucketedSlice;
  /** The near miss is too strong to pass over in silence. */
  readonly isSuspected?: boolean;
  readonly largestExcess: number;
}

interface DimensionScanOptions {
  readonly whole: Promise<BucketedSlice>;
  /**
   * The probability that noise alone is reported as a cause. It is divided among the dimensions, then among their
   * members.
   */
  readonly chance: number;
  /** The member that is being drilled into. */
  readonly above?: OutlierMember;
  /** Dimensions whose buckets are read along with their totals, before it is known that they are needed. */
  readonly readAhead?: readonly string[];
}

export interface DimensionScan {
  readonly splits: readonly DimensionBreakdown[];
  readonly skipped: readonly { readonly dimension: string; readonly why: DimensionSkipReason }[];
}

/**
 * Only the largest members are tested: the others are too small to explain a change, and this limits the rows read to
 * measure noise.
 */
const maxTestedMembers = 100;
/** In a dimension with at most `members` members, a member that is significant at the level `chance` is a near miss. */
const nearMissLimits = { members: 30, chance: 0.1 };
/** A near miss that passes at this many times the allowed chance is mentioned, as uncertain. */
const suspicionFactor = 10;
/** An excess must be at least these fractions of the metric's level and of its change. */
const materiality = { level: 0.005, change: 0.1 };
const minSharedFraction = 0.02;

const skipReasonByProblem: Partial<Record<ProblemCategory, DimensionSkipReason>> = {
  result_too_large: 'too_many_values',
  forbidden: 'unavailable',
  masked_column: 'unavailable',
  group_too_small: 'unavailable',
  query_timeout: 'unavailable',
  query_failed: 'unavailable',
};

/** Analyses all dimensions concurrently. */
export async function scanDimensions(
  plan: AttributionPlan,
  options: DimensionScanOptions,
  source: AnalysisSource,
): Promise<DimensionScan> {
  const tried = await Promise.all(
    plan.dimensions.map(async (dimension) => {
      try {
        return await scanDimension(plan, dimension, options, source);
      } catch (error) {
        const why = error instanceof Problem && skipReasonByProblem[error.code];
        if (why) return why;
        throw error;
      }
    }),
  );
  return {
    splits: tried.filter((split) => typeof split !== 'string'),
    skipped: plan.dimensions.flatMap((dimension, index) => {
      const why = tried[index];
      return typeof why === 'string' ? [{ dimension, why }] : [];
    }),
  };
}

async function scanDimension(
  plan: AttributionPlan,
  dimension: string,
  options: DimensionScanOptions,
  source: AnalysisSource,
): Promise<DimensionBreakdown | DimensionSkipReason> {
  const [read, whole, buckets] = await Promise.all([
    readSlices(plan, source, dimension),
    options.whole,
    options.readAhead?.includes(dimension) ? readBuckets(plan, source, dimension) : undefined,
  ]);
  const isNumeratorOnly = plan.numeratorOnly.includes(dimension);
  const slices = isNumeratorOnly ? read.map((slice) => withSharedDenominator(slice, whole.slice)) : read;
  if (hasWithheldMembers(plan, slices, whole.slice, source)) return 'unavailable';
  if (sidesShareNoMembers(read)) return 'tied';
  if (plan.measure.denominator && !isNumeratorOnly && definesRatio(slices)) {
    if (describesNumerator(slices) && options.above?.effect !== 'mix')
      return scanDimension({ ...plan, numeratorOnly: [...plan.numeratorOnly, dimension] }, dimension, options, source);
    if (!plan.request.by?.length) return 'defines_metric';
  }
  return analyzeDimension(plan, dimension, slices, whole, source, options, buckets);
}

async function analyzeDimension(
  plan: AttributionPlan,
  dimension: string,
  slices: readonly MemberSlice[],
  whole: BucketedSlice,
  source: AnalysisSource,
  { chance, above }: DimensionScanOptions,
  knownBuckets?: BucketsByMember,
): Promise<DimensionBreakdown | 'relabels'> {
  const isNumeratorOnly = plan.numeratorOnly.includes(dimension);
  // A member whose share of a ratio's denominator moved is drilled into by that denominator.
  const parts =
    !plan.measure.denominator || isNumeratorOnly ? 'numerator' : above?.effect === 'mix' ? 'denominator' : 'both';
  const keys = [...whole.buckets.keys()].sort();
  const toMemberSeries = (slice: MemberSlice, buckets?: BucketedSlice['buckets']): MemberSeries => {
    const line = (part: keyof RatioAmount): QuantitySeries => toQuantitySeries(slice, part, buckets, keys);
    const volume = sum((slice === whole.slice ? slices : [slice]).map(sliceVolume));
    return parts === 'both'
      ? { numerator: line('numerator'), denominator: line('denominator'), volume }
      : { numerator: line(parts), volume };
  };
  const sized = slices.map((slice) => ({ slice, size: sliceSize(slice) }));
  const tested = sized
    .sort((a, b) => b.size - a.size)
    .slice(0, maxTestedMembers)
    .map(({ slice }) => slice);
  const total = toMemberSeries(whole.slice);
  const lengths = sideLengthsInBuckets(plan, keys);
  const tests = plan.dimensions.length * slices.length * (parts === 'both' ? 2 : 1);
  // A numerator is tested as a sum. Dividing by `unit` makes its excess comparable with those of other dimensions.
  const base = isNumeratorOnly ? toQuantitySeries(whole.slice, 'denominator') : undefined;
  const unit = Math.abs(base?.sides[1] ?? 1);
  const threshold: OutlierThreshold = {
    chance: chance / tests,
    minExcess: computeMinExcess(base ? { ...total, denominator: base } : total, lengths) * unit,
    sign: above && Math.sign(parts === 'denominator' ? (above.shift ?? 0) : above.excess),
    lengths,
  };
  const sides = tested.map((slice) => toMemberSeries(slice));
  const largest = largestExcess(sides, total, threshold);
  const split = { dimension, slices, largestExcess: largest / unit };
  if (slices.length < 2 || !(largest >= threshold.minExcess)) return { ...split, causes: [] };

  const buckets =
    knownBuckets ??
    (await readMemberBuckets(plan, dimension, tested.length < slices.length ? tested : undefined, whole, source));
  const members = tested.map((slice) => ({ slice, buckets: buckets.get(slice.value) ?? new Map() }));
  const tracks = members.map((member) => toMemberSeries(member.slice, member.buckets));
  const sizes = tracks.map(({ numerator, denominator }) => denominator ?? numerator);
  const searchesOverTime = plan.request.kind === 'why' && !plan.request.by?.length;
  if (searchesOverTime && onlyRelabelsRows(sizes, lengths, parts !== 'numerator')) return 'relabels';
  // Members of a distinct count overlap, so one cannot be taken out of the true whole.
  const all = whole.slice.additive.includes(false) ? sumMembers(tracks) : toMemberSeries(whole.slice, whole.buckets);
  const passing = (against: OutlierThreshold): DimensionBreakdown['causes'] =>
    findOutlierMembers(tracks, all, against).map((outlier) => ({
      ...outlier,
      strength: outlier.strength / unit ** 2,
      // More weight on a member with a low rate lowers the ratio.
      excess: outlier.excess * (parts === 'denominator' && above?.shift ? above.excess / above.shift : 1 / unit),
      ...(members[outlier.index] as BucketedSlice),
    }));
  const causes = passing(threshold);
  if (causes.length > 0 || above || slices.length > nearMissLimits.members) return { ...split, causes };
  const [suspected] = passing({ ...threshold, chance: threshold.chance * suspicionFactor });
  const nearMiss = suspected ?? passing({ ...threshold, chance: nearMissLimits.chance })[0];
  return { ...split, causes, nearMiss, isSuspected: suspected !== undefined };
}

function toQuantitySeries(
  { amounts }: MemberSlice,
  part: keyof RatioAmount,
  buckets?: BucketedSlice['buckets'],
  keys: readonly string[] = [],
): QuantitySeries {
  return {
    sides: [amounts[0][part].toNumber(), amounts[1][part].toNumber()],
    buckets: buckets ? keys.map((key) => buckets.get(key)?.[part].toNumber() ?? 0) : [],
  };
}

function readMemberBuckets(
  plan: AttributionPlan,
  dimension: string,
  only: readonly MemberSlice[] | undefined,
  whole: BucketedSlice,
  source: AnalysisSource,
): Promise<BucketsByMember> {
  if (whole.buckets.size === 0) return Promise.resolve(new Map());
  const values = only?.flatMap(({ value }) => value ?? []) ?? [];
  // No filter can name the rows that have no value.
  const filters = only?.length === values.length;
  return readBuckets(filters ? withPlanFilter(plan, { field: dimension, op: 'in', values }) : plan, source, dimension);
}

function computeMinExcess({ numerator, denominator }: MemberSeries, lengths: SidePair<number>): number {
  const before = denominator
    ? numerator.sides[0] / denominator.sides[0]
    : (numerator.sides[0] * lengths[1]) / lengths[0];
  const after = numerator.sides[1] / (denominator?.sides[1] ?? 1);
  const least = Math.max(materiality.level * Math.abs(after), materiality.change * Math.abs(after - before));
  // When the total has fallen sharply, the excess is measured against the remaining total.
  return Math.min(least, Math.max(materiality.change * Math.abs(after), denominator ? least : 0));
}

function sideLengthsInBuckets({ sides, grain }: AttributionPlan, keys: readonly string[]): SidePair<number> {
  const length = (side: 0 | 1): number => {
    const days = periodLengthInDays(sides[side].period);
    return days ? days / (grain === 'month' ? 30.4 : grain === 'week' ? 7 : 1) : Math.max(1, keys.length / 2);
  };
  return [length(0), length(1)];
}

/**
 * Whether members were withheld, for example groups that are too small to show. The remainder of the breakdown would
 * then reveal their values. The tolerance allows for rows that arrive between two queries of an unfinished period.
 */
function hasWithheldMembers(
  { sides }: AttributionPlan,
  slices: readonly MemberSlice[],
  whole: MemberSlice,
  { calendar }: AnalysisSource,
): boolean {
  return sides.some(({ period }, side) =>
    whole.additive.some((additive, part) => {
      const values = slices.map(({ cells }) => Number(cells[side]?.[part] ?? 0));
      const tolerance = !period || isPeriodUnfinished(period, calendar) ? 1e-3 : 1e-7;
      const missing = Number(whole.cells[side]?.[part] ?? 0) - sum(values);
      const isQueried = slices[0]?.additive[part] !== false;
      return additive && isQueried && Math.abs(missing) > tolerance * sum(values.map(Math.abs));
    }),
  );
}

function sidesShareNoMembers(slices: readonly MemberSlice[]): boolean {
  const shared = slices.filter(({ amounts }) =>
    amounts.every(({ numerator, denominator }) => !numerator.isZero() || !denominator.isZero()),
  );
  const present = (side: 0 | 1): boolean => slices.some(({ amounts }) => !amounts[side].numerator.isZero());
  return present(0) && present(1) && sum(shared.map(sliceSize)) < minSharedFraction * sum(slices.map(sliceSize));
}

function sliceSize(slice: MemberSlice): number {
  return sum(ownAmounts(slice).map(amountSize));
}

function sliceVolume({ cells }: MemberSlice): number {
  return sum(cells[0].map((cell) => Math.abs(Number(cell))));
}
