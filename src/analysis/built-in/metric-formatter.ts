import { describeColumns } from '../../results/describe-columns.js';
import { formatNumber, formatSignedNumber, type NumberStyle } from '../../results/format/format-number.js';
import { computeValueChange } from '../../results/statistics.js';
import type { Cell, ResultColumn } from '../../sql/result.js';
import { ExactDecimal, parseDecimal } from '../../text/exact-decimal.js';
import type { BeforeAfter, InsightCaveat } from './insight.js';

/** Formats a metric's values the same way in facts, sentences and tables. */
export interface MetricFormatter {
  readonly style: NumberStyle;
  value(cell: Cell): string;
  /** With its sign, and in points if the metric is a percentage. */
  change(cell: string): string;
}

const percent = { format: 'percent', decimals: 1 } as const;

/** `samples` decide how many decimals are shown. */
export function createMetricFormatter(
  { format, unit }: Pick<ResultColumn, 'format' | 'unit'>,
  samples: readonly Cell[],
  points: (digits: string) => string = (digits) => `${digits} pts`,
): MetricFormatter {
  const column: ResultColumn = { name: 'value', type: 'number', role: 'measure', format, unit };
  const [described] = describeColumns({ columns: [column], rows: samples.map((cell) => [cell]), truncated: false });
  const style = { format, unit, decimals: described?.decimals ?? 0 };
  return {
    style,
    value: (cell) => (cell === null ? '—' : formatNumber(new ExactDecimal(cell), style)),
    change(cell) {
      const text = formatSignedNumber(new ExactDecimal(cell), style);
      return format === 'percent' ? points(text.slice(0, -1)) : text;
    },
  };
}

export function formatPercent(fraction: ExactDecimal | string | number): string {
  return formatNumber(new ExactDecimal(fraction), percent);
}

/** For example `-12.4%`. Undefined if the earlier value is zero or negative. */
export function formatChangeRate({ before, after }: BeforeAfter): string | undefined {
  const rate = computeValueChange(parseDecimal(before), parseDecimal(after))?.rate;
  return rate ? formatSignedNumber(rate, percent) : undefined;
}

const fixedCaveatTexts = {
  like_for_like: 'The period is not over, so the same days of each period are compared, today in part',
  overlap: 'The metric does not add up over members; the overlap holds the difference',
  noise_unknown: 'Normal noise could not be measured, so only large departures are named',
  no_season: 'The history is too short for seasonality',
  season_not_better: 'No seasonal pattern was used, because it did not win the back-test',
  unfinished_left_out: 'The unfinished last bucket was left out',
};

export function caveatFacts(caveats: readonly InsightCaveat[]): string[] {
  return caveats.map((caveat) => {
    if (caveat.kind === 'data_ends') return `Days after ${caveat.lastDay} are not complete, and are left out`;
    if (caveat.kind === 'skipped')
      return `Not examined (${caveat.why.replaceAll('_', ' ')}): ${caveat.dimensions.join(', ')}`;
    if (caveat.kind === 'filled')
      return `Buckets with no rows: ${caveat.count}, ${caveat.as === 'zero' ? 'counted as zero' : 'passed over'}`;
    return fixedCaveatTexts[caveat.kind];
  });
}
