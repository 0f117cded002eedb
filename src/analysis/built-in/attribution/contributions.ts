import { Exact, sumOf } from '../../../results/exact.js';
import type { Cause, Member, Move, Step } from '../insight.js';
import type { Amount, Measure } from './measure.js';
import type { Slice } from './read.js';
import type { Pair } from './study.js';
import type { Split } from './survey.js';

/** What a change is split against. */
export interface Ledger {
  readonly measure: Measure;
  readonly whole: Pair<Amount>;
}

interface Entry {
  readonly slice: Slice;
  readonly contribution: Exact;
  /** Of a ratio: the part of the contribution that is due to the member's own rate. The remainder is mix. */
  readonly rate?: Exact;
}

/** Quotients are cut here, so that their sums are exact. */
const places = 12;
const maxSteps = 6;

/** A split's members, causes first, and what of the change belongs to none of them. */
export function entriesOf(split: Split, ledger: Ledger): { entries: Entry[]; overlap: Exact } {
  const place = ({ slice }: Entry): number => {
    const index = split.causes.findIndex((cause) => cause.slice === slice);
    return index < 0 ? split.causes.length : index;
  };
  const entries = split.slices
    .map((slice) => ({ slice, contribution: contributionOf(slice.amounts, ledger), rate: rateOf(slice, ledger) }))
    .map((entry) => ({ entry, place: place(entry), size: Math.abs(entry.contribution.toNumber()) }))
    .sort((a, b) => a.place - b.place || b.size - a.size)
    .map(({ entry }) => entry);
  const overlap = changeOf(ledger).minus(sumOf(entries.map(({ contribution }) => contribution)) ?? 0);
  const scale = Exact.max(...ledger.whole.map((amount) => valueIn(amount, ledger)?.abs() ?? 0));
  // What rounding or an engine's floating point leaves over goes to the largest, where it is far below any digit shown.
  const [first, ...others] = entries;
  if (!first || overlap.abs().gt(scale.times(ledger.measure.averaged ? 1e-4 : 1e-8))) return { entries, overlap };
  return { entries: [{ ...first, contribution: first.contribution.plus(overlap) }, ...others], overlap: new Exact(0) };
}

/** The waterfall: the causes and the largest other members, with the first cause in two if it was drilled into. */
export function stepsOf(
  { dimension, causes }: Split,
  { entries, overlap }: ReturnType<typeof entriesOf>,
  below: Split | undefined,
  ledger: Ledger,
): Step[] {
  const step = (kind: Step['kind'], path: Member[], amounts: Pair<Amount> | undefined, contribution: Exact): Step => ({
    kind,
    path,
    ...(amounts ? moveOf(amounts, ledger) : { before: null, after: null }),
    contribution: contribution.toFixed(),
  });
  // Distinct counts cannot be subtracted from each other.
  const restOf = (all: Pair<Amount>, taken: readonly Slice[]): Pair<Amount> | undefined =>
    overlap.isZero() ? less(all, taken) : undefined;
  const shown = entries.slice(0, entries.length > maxSteps + 1 ? maxSteps - 1 : undefined);
  const steps = shown.flatMap(({ slice, contribution }, index): Step[] => {
    const path = [{ dimension, value: slice.value }];
    const inner = index === 0 && below?.causes[0]?.slice;
    if (!inner) return [{ ...step('member', path, slice.amounts, contribution), standsOut: index < causes.length }];
    const own = contributionOf(inner.amounts, ledger);
    const deeper = [...path, { dimension: below.dimension, value: inner.value }];
    const apart = addsUpTo(below.slices, slice.amounts) ? less(slice.amounts, [inner]) : undefined;
    return [
      { ...step('member', deeper, inner.amounts, own), standsOut: true },
      step('rest', path, apart, contribution.minus(own)),
    ];
  });
  const others = sumOf(entries.slice(shown.length).map(({ contribution }) => contribution));
  const taken = shown.map(({ slice }) => slice);
  return [
    ...steps,
    ...(others ? [step('rest', [], restOf(ledger.whole, taken), others)] : []),
    ...(overlap.isZero() ? [] : [step('overlap', [], undefined, overlap)]),
  ];
}

/** The causes of a split of `within`, each beside the members that do not stand out. */
export function causesOf({ dimension, causes, slices }: Split, within: Pair<Amount>, ledger: Ledger): Cause[] {
  const part = ledger.measure.bottom ? 'bottom' : 'top';
  const taken = causes.map(({ slice }) => slice);
  const rest = addsUpTo(slices, within) ? moveOf(less(within, taken), ledger) : { before: null, after: null };
  return causes.map(({ slice, effect }) => {
    const size = (side: 0 | 1): string | null => {
      const share = slice.amounts[side][part].div(within[side][part]);
      return share.gte(0) && share.lte(1) ? share.toDP(places).toFixed() : null;
    };
    return {
      dimension,
      value: slice.value,
      ...moveOf(slice.amounts, ledger),
      contribution: contributionOf(slice.amounts, ledger).toFixed(),
      size: { before: size(0), after: size(1) },
      rest,
      ...(ledger.measure.bottom && { effect: effect ?? 'mix' }),
    };
  });
}

export function moveOf([before, after]: Pair<Amount>, ledger: Ledger): Move {
  return { before: valueIn(before, ledger)?.toFixed() ?? null, after: valueIn(after, ledger)?.toFixed() ?? null };
}

export function changeOf(ledger: Ledger): Exact {
  const [before, after] = ledger.whole.map((amount) => valueIn(amount, ledger));
  return new Exact(after ?? 0).minus(before ?? 0);
}

/**
 * Of a ratio: the change in the member's part of it, less what its change in weight would bring at the overall rate.
 * This is linear in the member's rows, so the pieces of a member add up to it as the members do to the whole.
 */
function contributionOf([before, after]: Pair<Amount>, { measure, whole }: Ledger): Exact {
  if (!measure.bottom) return after.top.minus(before.top);
  const overall = whole[0].top.div(whole[0].bottom).plus(whole[1].top.div(whole[1].bottom)).div(2);
  const part = ({ top, bottom }: Amount, all: Amount): Exact => top.minus(overall.times(bottom)).div(all.bottom);
  return part(after, whole[1]).minus(part(before, whole[0])).toDP(places);
}

/** The change in its own rate, at its mean weight. A member that is new or gone is all mix. */
function rateOf({ amounts: [before, after] }: Slice, { measure, whole }: Ledger): Exact | undefined {
  if (!measure.bottom) return undefined;
  if (before.bottom.isZero() || after.bottom.isZero()) return new Exact(0);
  const weight = before.bottom.div(whole[0].bottom).plus(after.bottom.div(whole[1].bottom)).div(2);
  return after.top.div(after.bottom).minus(before.top.div(before.bottom)).times(weight).toDP(places);
}

function valueIn({ top, bottom }: Amount, { measure }: Ledger): Exact | null {
  if (!measure.bottom) return top;
  return bottom.isZero() ? null : top.div(bottom).toDP(places);
}

function less(all: Pair<Amount>, taken: readonly Slice[]): Pair<Amount> {
  const side = (index: 0 | 1): Amount =>
    taken.reduce(
      ({ top, bottom }, { amounts }) => ({
        top: top.minus(amounts[index].top),
        bottom: bottom.minus(amounts[index].bottom),
      }),
      all[index],
    );
  return [side(0), side(1)];
}

function addsUpTo(slices: readonly Slice[], all: Pair<Amount>): boolean {
  return less(all, slices).every((left, side) =>
    (['top', 'bottom'] as const).every((part) => left[part].abs().lte((all[side] as Amount)[part].abs().times(1e-4))),
  );
}
