import type { DecomposedMetric, RatioAmount } from '../../../semantic/metrics/decompose-metric.js';
import { ExactDecimal, sumDecimals } from '../../../text/exact-decimal.js';
import type { AttributionCause, AttributionStep, BeforeAfter, DimensionMember } from '../insight.js';
import type { SidePair } from './attribution-plan.js';
import { type MemberSlice, ownAmounts } from './read-slices.js';
import type { DimensionBreakdown } from './scan-dimensions.js';

/** The metric and its overall totals, against which each member's contribution is computed. */
export interface AttributionBaseline {
  readonly measure: DecomposedMetric;
  readonly whole: SidePair<RatioAmount>;
}

interface MemberContribution {
  readonly slice: MemberSlice;
  readonly contribution: ExactDecimal;
  /** For a ratio: the part of the contribution that comes from the member's own rate. The rest is the mix effect. */
  readonly rate?: ExactDecimal;
}

/** Quotients are rounded to this many decimals, so that their sums are exact. */
const quotientDecimals = 12;
const maxSteps = 6;

/** The contribution of each member, causes first. `overlap` is the part of the change that belongs to no member. */
export function computeContributions(
  split: DimensionBreakdown,
  baseline: AttributionBaseline,
): { entries: MemberContribution[]; overlap: ExactDecimal } {
  const place = ({ slice }: MemberContribution): number => {
    const index = split.causes.findIndex((cause) => cause.slice === slice);
    return index < 0 ? split.causes.length : index;
  };
  const entries = split.slices
    .map((slice) => ({
      slice,
      contribution: computeContribution(slice, baseline),
      rate: computeRateEffect(slice, baseline),
    }))
    .map((entry) => ({ entry, place: place(entry), size: Math.abs(entry.contribution.toNumber()) }))
    .sort((a, b) => a.place - b.place || b.size - a.size)
    .map(({ entry }) => entry);
  const overlap = computeTotalChange(baseline).minus(sumDecimals(entries.map(({ contribution }) => contribution)) ?? 0);
  const scale = ExactDecimal.max(...baseline.whole.map((amount) => metricValue(amount, baseline)?.abs() ?? 0));
  // A remainder from rounding or floating point is added to the first entry, where it is far too small to be displayed.
  const [first, ...others] = entries;
  if (!first || overlap.abs().gt(scale.times(baseline.measure.averaged ? 1e-4 : 1e-8))) return { entries, overlap };
  return {
    entries: [{ ...first, contribution: first.contribution.plus(overlap) }, ...others],
    overlap: new ExactDecimal(0),
  };
}

/** The waterfall: the causes and the largest other members, with the first cause in two if it was drilled into. */
export function buildWaterfallSteps(
  { dimension, causes }: DimensionBreakdown,
  { entries, overlap }: ReturnType<typeof computeContributions>,
  below: DimensionBreakdown | undefined,
  baseline: AttributionBaseline,
): AttributionStep[] {
  const step = (
    kind: AttributionStep['kind'],
    path: DimensionMember[],
    amounts: SidePair<RatioAmount> | undefined,
    contribution: ExactDecimal,
  ): AttributionStep => ({
    kind,
    path,
    ...(amounts ? computeBeforeAfter(amounts, baseline) : { before: null, after: null }),
    contribution: contribution.toFixed(),
  });
  // Distinct counts cannot be subtracted from each other.
  const restOf = (all: SidePair<RatioAmount>, taken: readonly MemberSlice[]): SidePair<RatioAmount> | undefined =>
    overlap.isZero() ? subtractSlices(all, taken) : undefined;
  const shown = entries.slice(0, entries.length > maxSteps + 1 ? maxSteps - 1 : undefined);
  const steps = shown.flatMap(({ slice, contribution }, index): AttributionStep[] => {
    const path = [{ dimension, value: slice.value }];
    const inner = index === 0 && below?.causes[0]?.slice;
    if (!inner) return [{ ...step('member', path, slice.amounts, contribution), standsOut: index < causes.length }];
    const own = computeContribution(inner, baseline);
    const deeper = [...path, { dimension: below.dimension, value: inner.value }];
    const apart = addsUpTo(below.slices, slice.amounts) ? subtractSlices(slice.amounts, [inner]) : undefined;
    return [
      { ...step('member', deeper, inner.amounts, own), standsOut: true },
      step('rest', path, apart, contribution.minus(own)),
    ];
  });
  const others = sumDecimals(entries.slice(shown.length).map(({ contribution }) => contribution));
  const taken = shown.map(({ slice }) => slice);
  return [
    ...steps,
    ...(others ? [step('rest', [], restOf(baseline.whole, taken), others)] : []),
    ...(overlap.isZero() ? [] : [step('overlap', [], undefined, overlap)]),
  ];
}

/** The causes within `within`, each compared with the members that do not stand out. */
export function describeCauses(
  { dimension, causes, slices }: DimensionBreakdown,
  within: SidePair<RatioAmount>,
  baseline: AttributionBaseline,
): AttributionCause[] {
  const isWeighted = baseline.measure.denominator && !slices[0]?.sharesDenominator;
  const part = isWeighted ? 'denominator' : 'numerator';
  const taken = causes.map(({ slice }) => slice);
  const rest = addsUpTo(slices, within)
    ? computeBeforeAfter(subtractSlices(within, taken), baseline)
    : { before: null, after: null };
  return causes.map(({ slice, effect }) => {
    const size = (side: 0 | 1): string | null => {
      const share = slice.amounts[side][part].div(within[side][part]);
      return share.gte(0) && share.lte(1) ? share.toDP(quotientDecimals).toFixed() : null;
    };
    return {
      dimension,
      value: slice.value,
      ...computeBeforeAfter(slice.amounts, baseline),
      contribution: computeContribution(slice, baseline).toFixed(),
      size: { before: size(0), after: size(1) },
      rest,
      ...(isWeighted && { effect: effect ?? 'mix' }),
    };
  });
}

export function computeBeforeAfter([before, after]: SidePair<RatioAmount>, baseline: AttributionBaseline): BeforeAfter {
  return {
    before: metricValue(before, baseline)?.toFixed() ?? null,
    after: metricValue(after, baseline)?.toFixed() ?? null,
  };
}

export function computeTotalChange(baseline: AttributionBaseline): ExactDecimal {
  const [before, after] = baseline.whole.map((amount) => metricValue(amount, baseline));
  return new ExactDecimal(after ?? 0).minus(before ?? 0);
}

/**
 * For a ratio: the change in the member's part of the ratio, minus what its change in weight would give at the overall
 * rate. This is linear in the member's rows, so sub-groups add up to the member, and members add up to the total.
 */
export function computeContribution(slice: MemberSlice, { measure, whole }: AttributionBaseline): ExactDecimal {
  const [before, after] = ownAmounts(slice);
  if (!measure.denominator) return after.numerator.minus(before.numerator);
  const overall = whole[0].numerator
    .div(whole[0].denominator)
    .plus(whole[1].numerator.div(whole[1].denominator))
    .div(2);
  const part = ({ numerator, denominator }: RatioAmount, all: RatioAmount): ExactDecimal =>
    numerator.minus(overall.times(denominator)).div(all.denominator);
  return part(after, whole[1]).minus(part(before, whole[0])).toDP(quotientDecimals);
}

/** The change in the member's own rate, times its mean weight. A member that is new or gone has only a mix effect. */
function computeRateEffect(
  { amounts: [before, after], sharesDenominator }: MemberSlice,
  { measure, whole }: AttributionBaseline,
): ExactDecimal | undefined {
  if (!measure.denominator || sharesDenominator) return undefined;
  if (before.denominator.isZero() || after.denominator.isZero()) return new ExactDecimal(0);
  const weight = before.denominator.div(whole[0].denominator).plus(after.denominator.div(whole[1].denominator)).div(2);
  return after.numerator
    .div(after.denominator)
    .minus(before.numerator.div(before.denominator))
    .times(weight)
    .toDP(quotientDecimals);
}

function metricValue({ numerator, denominator }: RatioAmount, { measure }: AttributionBaseline): ExactDecimal | null {
  if (!measure.denominator) return numerator;
  return denominator.isZero() ? null : numerator.div(denominator).toDP(quotientDecimals);
}

function subtractSlices(all: SidePair<RatioAmount>, taken: readonly MemberSlice[]): SidePair<RatioAmount> {
  const side = (index: 0 | 1): RatioAmount =>
    taken.map(ownAmounts).reduce(
      ({ numerator, denominator }, amounts) => ({
        numerator: numerator.minus(amounts[index].numerator),
        denominator: denominator.minus(amounts[index].denominator),
      }),
      all[index],
    );
  return [side(0), side(1)];
}

function addsUpTo(slices: readonly MemberSlice[], all: SidePair<RatioAmount>): boolean {
  const parts: (keyof RatioAmount)[] = slices[0]?.sharesDenominator ? ['numerator'] : ['numerator', 'denominator'];
  return subtractSlices(all, slices).every((left, side) =>
    parts.every((part) => left[part].abs().lte((all[side] as RatioAmount)[part].abs().times(1e-4))),
  );
}
