import { describeColumns } from '../../results/describe.js';
import { Exact, exactOf } from '../../results/exact.js';
import { type NumberStyle, numberText, signedText } from '../../results/number-text.js';
import type { Cell, ResultColumn } from '../../results/result.js';
import { changeBetween } from '../../results/statistics.js';
import type { Caveat, Move } from './insight.js';

/** Writes a metric's figures alike in facts, sentences and tables. */
export interface Figures {
  readonly style: NumberStyle;
  value(cell: Cell): string;
  /** With its sign, and in points if the metric is a percentage. */
  change(cell: string): string;
}

const percent = { format: 'percent', decimals: 1 } as const;

/** `samples` settle how many decimals are written. */
export function figuresFor(
  { format, unit }: Pick<ResultColumn, 'format' | 'unit'>,
  samples: readonly Cell[],
  points: (digits: string) => string = (digits) => `${digits} pts`,
): Figures {
  const column: ResultColumn = { name: 'value', type: 'number', role: 'measure', format, unit };
  const [described] = describeColumns({ columns: [column], rows: samples.map((cell) => [cell]), truncated: false });
  const style = { format, unit, decimals: described?.decimals ?? 0 };
  return {
    style,
    value: (cell) => (cell === null ? '—' : numberText(new Exact(cell), style)),
    change(cell) {
      const text = signedText(new Exact(cell), style);
      return format === 'percent' ? points(text.slice(0, -1)) : text;
    },
  };
}

export function percentText(fraction: Exact | string | number): string {
  return numberText(new Exact(fraction), percent);
}

/** `-12.4%`; nothing from zero or from a loss. */
export function rateText({ before, after }: Move): string | undefined {
  const rate = changeBetween(exactOf(before), exactOf(after))?.rate;
  return rate ? signedText(rate, percent) : undefined;
}

const plainCaveats = {
  like_for_like: 'The period is not over, so the same days of each period are compared, today in part',
  overlap: 'The metric does not add up over members; the overlap holds the difference',
  noise_unknown: 'Normal noise could not be measured, so only large departures are named',
  no_season: 'The history is too short for seasonality',
  unfinished_left_out: 'The unfinished last bucket was left out',
};

export function caveatFacts(caveats: readonly Caveat[]): string[] {
  return caveats.map((caveat) => {
    if (caveat.kind === 'data_ends') return `There is no data after ${caveat.lastDay}`;
    if (caveat.kind === 'skipped')
      return `Not examined (${caveat.why.replaceAll('_', ' ')}): ${caveat.dimensions.join(', ')}`;
    if (caveat.kind === 'filled')
      return `Buckets with no rows: ${caveat.count}, ${caveat.as === 'zero' ? 'counted as zero' : 'passed over'}`;
    return plainCaveats[caveat.kind];
  });
}
