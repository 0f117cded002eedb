import { Problem } from '../../../problem.js';
import { Exact, isNumeral } from '../../../results/exact.js';
import type { Cell } from '../../../results/result.js';
import { tableMetricsOf, withParts } from '../../../semantic/formula.js';
import type { MetricFilter, MetricQuery } from '../../../semantic/metric-query.js';
import type { Metric } from '../../../semantic/model.js';
import { addUnits, type Span } from '../../../time/arithmetic.js';
import { addDays } from '../../../time/days.js';
import type { Grain } from '../../../time/period.js';
import { accumulates } from '../attribution/measure.js';
import { median } from '../distribution.js';
import type { Caveat } from '../insight.js';
import { fetchWhole, type Source } from '../source.js';
import { stoppedOn } from './stopped.js';

/** The finished buckets to read. */
export interface Window {
  readonly metric: Metric;
  readonly grain: Grain;
  readonly span: Span;
  readonly filters?: MetricFilter[];
}

/** A metric in consecutive finished buckets, from the first with data. */
export interface Series {
  readonly starts: readonly string[];
  /** Null where a ratio or a balance has no rows. */
  readonly cells: readonly Cell[];
  readonly values: readonly (number | null)[];
  /** Whether buckets add up to a total. */
  readonly additive: boolean;
  readonly caveats: readonly Caveat[];
  /** An estimate, with no more digits than the data has or than an estimate deserves. */
  write(value: number): string;
}

/** Buckets to a cycle: the week for days, and the year for the others. */
export const seasons: Readonly<Record<Grain, number>> = { day: 7, week: 52, month: 12, quarter: 4, year: 1 };

const leastHistory: Readonly<Record<Grain, number>> = { day: 28, week: 12, month: 12, quarter: 8, year: 6 };

/** The series, and for longer buckets the latest days, which tell whether the last bucket's data is all in. */
export function seriesQueries({ metric, grain, span, filters }: Window): MetricQuery[] {
  const query = { metrics: [metric.name], ...(filters?.length && { filters }) };
  const recent = { start: addDays(addUnits(span.end, grain, -1), -28), end: span.end };
  return [
    { ...query, grain, period: { ...span, unit: grain } },
    ...(grain === 'day' ? [] : [{ ...query, grain: 'day' as const, period: recent }]),
  ];
}

export async function readSeries(window: Window, source: Source): Promise<Series> {
  const { metric, grain, span } = window;
  const results = await Promise.all(seriesQueries(window).map((query) => fetchWhole(query, source)));
  const [known = new Map<string, string>(), days = known] = results.map(
    ({ rows }) => new Map(rows.flatMap(([start, cell]) => (start && isNumeral(cell) ? [[start, cell] as const] : []))),
  );
  const additive = results[0]?.columns[1]?.additive === true;
  const counts = additive || isCount(metric, source);
  const present = [...known.keys()].sort();

  let starts: string[] = [];
  for (let start = present[0]; start && start < span.end; start = addUnits(start, grain, 1)) starts.push(start);
  // Silence after the data has stopped is not a run of zeros, and the bucket that it stopped in is not whole.
  const last = present.at(-1) ?? span.start;
  const silent = starts.length - starts.indexOf(last) - 1;
  const ended = grain !== 'day' && silent > starts.length - silent - present.length;
  const lastDay =
    stoppedOn([...days.keys()].sort(), span.end) ?? (ended ? addDays(addUnits(last, grain, 1), -1) : undefined);
  if (lastDay) starts = starts.filter((start) => addUnits(start, grain, 1) <= addDays(lastDay, 1));
  const isThin = (edge: string | undefined, neighbours: readonly string[]): boolean =>
    counts && Number(known.get(edge ?? '')) < 0.7 * median(neighbours.map((start) => Number(known.get(start) ?? 0)));
  if (starts[0] !== span.start && isThin(starts[0], starts.slice(1, 4))) starts.shift();
  if (ended && isThin(starts.at(-1), starts.slice(-4, -1))) starts.pop();

  const count = starts.filter((start) => known.has(start)).length;
  const needed = Math.max(leastHistory[grain], Math.ceil(starts.length / 2));
  if (count < needed) {
    const advice = count < leastHistory[grain] ? '' : ' Try a longer grain.';
    const ends = lastDay ? ` Its data ends by ${lastDay}.` : '';
    throw new Problem(
      'too_little_history',
      `${metric.name} has data for ${count} finished ${grain}${count === 1 ? '' : 's'}, and at least ${needed} are needed.${ends}${advice}`,
    );
  }

  const cells = starts.map((start) => known.get(start) ?? (counts ? '0' : null));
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
        ? [{ kind: 'filled', count: starts.length - count, as: counts ? 'zero' : 'gap' } as const]
        : []),
    ],
    write: (value) => new Exact(value).toDP(decimals).toFixed(),
  };
}

/** A distinct count does not add up, but with no rows it is 0 all the same. */
function isCount(metric: Metric, { model }: Source): boolean {
  const divides = withParts(model, [metric]).some((part) => part.kind === 'formula' && part.formula.includes('/'));
  return !divides && tableMetricsOf(model, [metric]).every((part) => accumulates(part) && !part.overTime);
}
