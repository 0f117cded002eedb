import { median } from '../../../base/distribution.js';
import { Problem } from '../../../base/problem.js';
import type { Metric } from '../../../semantic/model.js';
import type { MetricFilter, MetricQuery } from '../../../semantic/queries/metric-query.js';
import type { Cell } from '../../../sql/result.js';
import { ExactDecimal, isNumericText } from '../../../text/exact-decimal.js';
import { addUnits, type BoundedPeriod } from '../../../text/periods/arithmetic.js';
import { addDays } from '../../../text/periods/days.js';
import type { Grain } from '../../../text/periods/period.js';
import { type AnalysisSource, fetchAllRows } from '../analysis-source.js';
import type { InsightCaveat } from '../insight.js';

/** The finished buckets to read. */
export interface SeriesWindow {
  readonly metric: Metric;
  readonly grain: Grain;
  readonly span: BoundedPeriod;
  readonly filters?: MetricFilter[];
}

/** A metric in consecutive finished buckets, from the first with data. */
export interface MetricSeries {
  readonly starts: readonly string[];
  /** Null where a ratio or a balance has no rows. */
  readonly cells: readonly Cell[];
  readonly values: readonly (number | null)[];
  /** Whether buckets add up to a total. */
  readonly additive: boolean;
  readonly caveats: readonly InsightCaveat[];
  /** Formats an estimate with no more decimals than the data has or than an estimate justifies. */
  formatEstimate(value: number): string;
}

/** Buckets per seasonal cycle: a week for days, and a year for the other grains. */
export const seasonLengths: Readonly<Record<Grain, number>> = { day: 7, week: 52, month: 12, quarter: 4, year: 1 };

const minHistoryBuckets: Readonly<Record<Grain, number>> = { day: 28, week: 12, month: 12, quarter: 8, year: 6 };

export function seriesQuery({ metric, grain, span, filters }: SeriesWindow): MetricQuery {
  return { metrics: [metric.name], ...(filters?.length && { filters }), grain, period: { ...span, unit: grain } };
}

export async function readSeries(window: SeriesWindow, source: AnalysisSource): Promise<MetricSeries> {
  const { metric, grain, span } = window;
  const { rows, columns } = await fetchAllRows(seriesQuery(window), source);
  const known = new Map(
    rows.flatMap(([start, cell]) => (start && isNumericText(cell) ? [[start, cell] as const] : [])),
  );
  const additive = columns[1]?.additive === true;
  const emptyMeansZero = additive || metric.isZeroWhenEmpty;
  const present = [...known.keys()].sort();

  let starts: string[] = [];
  for (let start = present[0]; start && start < span.end; start = addUnits(start, grain, 1)) starts.push(start);
  // In a sparse table, more empty buckets at the end than in all the rest are not zeros.
  const last = present.at(-1) ?? span.start;
  const trailingEmptyCount = starts.length - starts.indexOf(last) - 1;
  const ended = grain !== 'day' && trailingEmptyCount > starts.length - trailingEmptyCount - present.length;
  const { today, completeUntil = today } = source.calendar;
  const dataEnd = ended ? addUnits(last, grain, 1) : completeUntil;
  const lastDay = dataEnd < today ? addDays(dataEnd, -1) : undefined;
  if (lastDay) starts = starts.filter((start) => addUnits(start, grain, 1) <= addDays(lastDay, 1));
  const looksPartial = (edge: string | undefined, neighbours: readonly string[]): boolean =>
    emptyMeansZero &&
    Number(known.get(edge ?? '')) < 0.7 * median(neighbours.map((start) => Number(known.get(start) ?? 0)));
  if (starts[0] !== span.start && looksPartial(starts[0], starts.slice(1, 4))) starts.shift();
  if (ended && looksPartial(starts.at(-1), starts.slice(-4, -1))) starts.pop();

  const count = starts.filter((start) => known.has(start)).length;
  const needed = Math.max(minHistoryBuckets[grain], Math.ceil(starts.length / 2));
  if (count < needed) {
    const sparse = count >= minHistoryBuckets[grain];
    throw new Problem('history_too_short', { metric: metric.name, count, grain, needed, lastDay, sparse });
  }

  const cells = starts.map((start) => known.get(start) ?? (emptyMeansZero ? '0' : null));
  const whole = metric.format !== 'percent' && cells.every((cell) => Number.isInteger(Number(cell)));
  const decimals = whole ? 0 : metric.format === 'currency' ? 2 : 6;
  return {
    starts,
    cells,
    values: cells.map((cell) => (cell === null ? null : Number(cell))),
    additive,
    caveats: [
      ...(lastDay ? [{ kind: 'data_ends', lastDay } as const] : []),
      ...(count < starts.length
        ? [{ kind: 'filled', count: starts.length - count, as: emptyMeansZero ? 'zero' : 'gap' } as const]
        : []),
    ],
    formatEstimate: (value) => new ExactDecimal(value).toDP(decimals).toFixed(),
  };
}
