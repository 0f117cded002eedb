import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { candidateValue, type SearchSpace, type SumCandidate } from './search-space.js';

/** A figure to hit. A value within `tolerance` of it does. */
export interface SearchTarget {
  readonly value: number;
  readonly tolerance: number;
}

/** A table to take the metric from, and the tables whose sums may be added to it or subtracted. */
export interface SearchSource {
  readonly space: SearchSpace;
  readonly cost: number;
  readonly adjustments: readonly { readonly space: SearchSpace; readonly isRefund: boolean }[];
}

interface SumAdjustment extends SumCandidate {
  readonly sign: 1 | -1;
  readonly cost: number;
  /** By period, with the sign. */
  readonly values: readonly number[];
}

export interface SearchFind {
  readonly main: SumCandidate;
  readonly adjustment?: SumAdjustment;
  readonly cost: number;
  readonly values: readonly number[];
}

export interface SearchOutcome {
  /** The simplest first. */
  readonly hits: readonly SearchFind[];
  /** The nearest first. Each is much nearer than any simpler one. */
  readonly nearest: readonly SearchFind[];
  /** So many definitions as simple as the first hit come close to the figures that one could hit them by luck. */
  readonly couldBeChance: boolean;
  readonly tried: number;
}

const maxCost = 9;
const maxAdjustmentCost = 2;
/** A definition that is further from the model is near a figure by luck. */
const maxNearestCost = 3;
const maxHits = 200;
/** In additions, for each table. It keeps a search to a few seconds. */
const maxWork = 60_000_000;
const maxChance = 0.02;
/** A figure of three digits or fewer is hit too easily to prove anything. */
const maxRelativeTolerance = 0.0005;

/** Tries definitions from the simplest up, and stops one step after the first hit. */
export async function searchDefinitions(
  sources: readonly SearchSource[],
  targets: readonly SearchTarget[],
): Promise<SearchOutcome> {
  const hits: SearchFind[] = [];
  const nearest: (SearchFind & { distance: number })[] = [];
  const misses = createMissCounter(targets);
  const searches = sources.map((source) => {
    let work = 0;
    const spend = (more: number): boolean => {
      work += more;
      return work < maxWork;
    };
    return { ...source, spend, adjustments: listAdjustments(source, targets, spend) };
  });
  const [first] = targets as [SearchTarget];
  const firstReach = missWidths(first)[1] as number;
  let [tried, chance] = [0, 0];

  for (let cost = 0; cost <= Math.min(maxCost, (hits[0]?.cost ?? maxCost) + 1); cost++) {
    let best: (typeof nearest)[number] | undefined;
    let toBeat = cost <= maxNearestCost ? (nearest[0]?.distance ?? Number.POSITIVE_INFINITY) / 3 : 0;
    const judge = (main: SumCandidate, firstValue: number, adjustment?: SumAdjustment): void => {
      tried += 1;
      const gap = Math.abs(firstValue + (adjustment?.values[0] ?? 0) - first.value);
      if (gap > firstReach && relativeGap(gap, first) >= toBeat) return;
      const values = targets.map((_, at) => candidateValue(main, at) + (adjustment?.values[at] ?? 0));
      const gaps = targets.map(({ value }, at) => Math.abs((values[at] as number) - value));
      const find = { main, adjustment, cost, values };
      if (targets.every(({ tolerance }, at) => (gaps[at] as number) <= tolerance)) {
        if (hits.length < maxHits && !hits.some((simpler) => addsNothingTo(simpler, find))) hits.push(find);
        return;
      }
      misses.add(gaps);
      const distance = Math.max(...targets.map((target, at) => relativeGap(gaps[at] as number, target)));
      if (distance < toBeat) [best, toBeat] = [{ ...find, distance }, distance];
    };
    const hadHits = hits.length > 0;
    for (const { space, cost: tableCost, spend, adjustments } of searches) {
      space.forEach(cost - tableCost, spend, (main) => judge(main, candidateValue(main, 0)));
      for (let extra = 1; extra <= cost - tableCost; extra++) {
        const fitting = adjustments.filter((each) => each.cost === extra);
        if (fitting.length === 0) continue;
        space.forEach(cost - tableCost - extra, spend, (main) => {
          const value = candidateValue(main, 0);
          if (spend(fitting.length * 4)) for (const adjustment of fitting) judge(main, value, adjustment);
        });
      }
      await yieldToEventLoop();
    }
    if (best) nearest.unshift(best);
    if (!hadHits) chance = misses.expectedHits();
  }
  const rankOf = ({ main }: SearchFind): number => main.rows.options.reduce((all, { rank = 0 }) => all + rank, 0);
  hits.sort((a, b) => a.cost - b.cost || rankOf(a) - rankOf(b));
  const precision = targets.reduce((all, target) => all * Math.min(1, relativeGap(target.tolerance, target)), 1);
  return { hits, nearest, tried, couldBeChance: chance > maxChance || precision > maxRelativeTolerance };
}

function listAdjustments(
  { adjustments }: SearchSource,
  targets: readonly SearchTarget[],
  spend: (work: number) => boolean,
): SumAdjustment[] {
  const found: SumAdjustment[] = [];
  for (const { space, isRefund } of adjustments)
    for (let cost = 0; cost <= maxAdjustmentCost; cost++)
      space.forEach(cost, spend, (candidate) => {
        const { window, options } = candidate.rows;
        const values = targets.map((_, at) => candidateValue(candidate, at));
        // Time zones and table filters hold for both tables alike, so only the main one chooses them.
        const isOwnChoice = (window.change?.kind ?? 'time') === 'time' && !options.some((each) => each.liftedFilter);
        if (!isOwnChoice || values.every((value) => value === 0)) return;
        // Some tables store a refund as a negative amount.
        for (const sign of isRefund ? ([(values[0] as number) < 0 ? 1 : -1] as const) : ([-1, 1] as const))
          found.push({
            ...candidate,
            sign,
            cost: cost + (isRefund ? 1 : 2),
            values: values.map((each) => each * sign),
          });
      });
  return found;
}

/** Whether `find` is a simpler hit and further changes that make no difference in these periods. */
function addsNothingTo(simpler: SearchFind, find: SearchFind): boolean {
  const [{ rows, space, amount }, other] = [simpler.main, find.main];
  return (
    (simpler.cost < find.cost || (amount === other.amount && simpler.adjustment === find.adjustment)) &&
    simpler.values.every((value, at) => Math.abs(value - (find.values[at] as number)) < 1e-4) &&
    space === other.space &&
    rows.window === other.rows.window &&
    rows.options.every((option, at) => option.cost === 0 || option === other.rows.options[at])
  );
}

function relativeGap(gap: number, { value, tolerance }: SearchTarget): number {
  return gap / Math.max(Math.abs(value), tolerance);
}

/** Values cluster, so their density around a figure is measured both close to it and more widely. */
function missWidths({ value, tolerance }: SearchTarget): number[] {
  return [tolerance * 60, Math.max(tolerance * 60, Math.abs(value) * 0.02)];
}

/** Estimates how many definitions hit by luck, from how many different values come close and miss. */
function createMissCounter(targets: readonly SearchTarget[]): { add(gaps: number[]): void; expectedHits(): number } {
  const bands = [0, 1].map((band) => {
    const widths = targets.map((target) => missWidths(target)[band] as number);
    const share = targets.reduce((all, { tolerance }, at) => (all * tolerance) / (widths[at] as number), 1);
    return { widths, share, seen: new Set<number>() };
  });
  return {
    add(gaps) {
      for (const { widths, seen } of bands)
        if (gaps.every((gap, at) => gap <= (widths[at] as number))) seen.add(Math.round((gaps[0] as number) * 1e4));
    },
    expectedHits: () => Math.max(...bands.map(({ seen, share }) => seen.size * share)),
  };
}
