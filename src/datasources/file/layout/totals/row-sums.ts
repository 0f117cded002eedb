import type { MeasureColumn, TableBody } from '../table-body.js';

/** A row that is the sum of others, by indexes into the body's rows. Its parts lie from `first` to `last`. */
export interface SumRow {
  readonly row: number;
  readonly first: number;
  readonly last: number;
  readonly parts: number;
  /** The measures in which it is not that sum. */
  readonly unequal?: readonly MeasureColumn[];
}

/** `totals` are proved by the sheet. A person is asked about the `doubtful` ones. */
export interface FoundTotals {
  readonly totals: SumRow[];
  readonly doubtful: SumRow[];
}

export interface RunningSum {
  add(row: number): void;
  /** Whether at least half of the row's numbers equal the sums so far. */
  equals(row: number): boolean;
  unequalMeasures(row: number): MeasureColumn[];
}

/** Rounding may explain a difference only up to this share of the total. Small counts are not rounded. */
const maxRoundingShare = 0.01;

/** For a total whose parts are scattered or unknown. */
export function sumWithoutRange(row: number, parts: number): SumRow {
  return { row, first: row, last: row, parts };
}

export function summableMeasures({ measures }: TableBody): readonly MeasureColumn[] {
  const summable = measures.filter(({ isSummable }) => isSummable);
  return summable.length > 0 ? summable : measures;
}

export function createRunningSum(measures: readonly MeasureColumn[], mayRound: boolean = true): RunningSum {
  const sums = measures.map(() => 0);
  let parts = 0;
  /** Undefined where the row has nothing to compare. */
  function isEqual(row: number, { values, step }: MeasureColumn, sum: number = 0): boolean | undefined {
    const total = values[row] ?? Number.NaN;
    if (Number.isNaN(total) || (total === 0 && sum === 0)) return undefined;
    return isRoundedSum(total, sum, mayRound ? parts : 1, step);
  }
  return {
    add(row) {
      parts++;
      for (const [at, { values }] of measures.entries()) sums[at] = (sums[at] ?? 0) + (values[row] || 0);
    },
    equals(row) {
      let [equal, different] = [0, 0];
      for (const [at, measure] of measures.entries()) {
        const result = isEqual(row, measure, sums[at]);
        if (result) equal++;
        else if (result === false) different++;
      }
      return parts > 0 && equal >= different;
    },
    unequalMeasures: (row) => measures.filter((measure, at) => isEqual(row, measure, sums[at]) === false),
  };
}

/** Each part and the total may have been rounded to `step`, and the total alone to a whole number. */
export function isRoundedSum(total: number, sum: number, parts: number, step: number): boolean {
  const rounding = parts > 1 ? Math.max((step * (parts + 1)) / 2, Number.isInteger(total) ? 0.5 : 0) : 0;
  return Math.abs(total - sum) <= Math.min(rounding, Math.abs(total) * maxRoundingShare) + Math.abs(total) * 1e-11;
}

export function isSumOf(measures: readonly MeasureColumn[], row: number, parts: readonly number[]): boolean {
  const sum = createRunningSum(measures);
  for (const part of parts) sum.add(part);
  return sum.equals(row);
}

export function isAllZero(measures: readonly MeasureColumn[], row: number): boolean {
  return measures.every(({ values }) => !values[row]);
}

/** Below these odds, rows that only arithmetic shows to be totals are asked about. */
export const convincingOdds = 10_000;

/**
 * Roughly the odds against sums by chance: 300 is one of three steps of 100, but 317 is one of 317 steps. A column that
 * adds up in only some of the rows is no evidence.
 */
export function oddsAgainstChance(measures: readonly MeasureColumn[], sums: readonly SumRow[]): number {
  const adding = measures.filter((measure) => !sums.some(({ unequal }) => unequal?.includes(measure)));
  return sums.reduce((odds, sum) => odds * oddsOfOne(adding, sum), 1);
}

function oddsOfOne(measures: readonly MeasureColumn[], { row, first, last }: SumRow): number {
  const divisor = (a: number, b: number): number => (b >= 1 ? divisor(b, a % b) : a);
  return measures.reduce((odds, { values, step }) => {
    const steps = (value: number = 0): number => Math.round(Math.abs(value / step)) || 0;
    const common = values.slice(first, last + 1).reduce((found, value) => divisor(found, steps(value)), 0);
    return odds * Math.max(steps(values[row]) / (common || 1), 1);
  }, 1);
}
