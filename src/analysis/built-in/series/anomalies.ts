import { Problem } from '../../../problem.js';
import { decline } from '../../../semantic/lookup.js';
import { addUnits, bucketOf, lastDay, type Span } from '../../../time/arithmetic.js';
import { daysBetween } from '../../../time/days.js';
import type { Grain } from '../../../time/period.js';
import type { Anomalies } from '../insight.js';
import { measureColumn } from '../measure-column.js';
import { type BuiltInOf, namesIn } from '../request.js';
import { metricIn, type Setting, type Source } from '../source.js';
import { expectationsOf } from './expected.js';
import { anomalyFacts } from './facts.js';
import { readSeries, seasons, type Window } from './series.js';
import { firstMonthOf } from './target.js';

/** Buckets searched when no period is asked for. */
const usualLength: Readonly<Record<Grain, number>> = { day: 90, week: 26, month: 24, quarter: 12, year: 10 };
/** Buckets read on each side of the period, to know what is normal. */
const context: Readonly<Record<Grain, number>> = { day: 84, week: 157, month: 48, quarter: 16, year: 10 };
const maxBuckets = 1500;

export async function findAnomalies(request: BuiltInOf<'anomalies'>, source: Source): Promise<Anomalies> {
  const { searched, window, unfinished } = searchOf(request, source);
  const { metric, grain } = window;
  const { starts, cells, values, write, caveats } = await readSeries(window, source);
  const inside = starts.flatMap((start, index) =>
    start >= searched.start && start < searched.end && cells[index] ? [{ start, value: cells[index], index }] : [],
  );
  const [first, last] = [inside[0], inside.at(-1)];
  if (!first || !last) throw new Problem('cannot_answer', `There is no ${metric.name} for that period.`);

  const seasonal = starts.length >= 2 * seasons[grain];
  const expectations = expectationsOf(values, seasonal ? seasons[grain] : 1, inside.length);
  const checked = inside.flatMap(({ start, value, index }) => {
    const { expected = 0, low = 0, high = 0, score = 0 } = expectations[index] ?? {};
    return [{ score, point: { start, value, expected: write(expected), low: write(low), high: write(high) } }];
  });
  const found = checked
    .filter(({ point }) => Number(point.value) < Number(point.low) || Number(point.value) > Number(point.high))
    .sort((a, b) => b.score - a.score)
    .map(({ point }) => point);

  const measure = measureColumn(metric);
  const empty = inside.filter(({ value }) => value === '0').length;
  const insight: Omit<Anomalies, 'facts'> = {
    kind: 'anomalies',
    request,
    names: namesIn(request, source.model),
    measure,
    result: {
      columns: [
        { name: grain, type: 'date', role: 'time', grain },
        measure,
        { ...measure, name: 'expected', names: ['Expected', '预期值'] },
        { ...measure, name: 'low', names: ['Low', '下限'] },
        { ...measure, name: 'high', names: ['High', '上限'] },
        { name: 'anomaly', type: 'boolean', role: 'dimension', names: ['Anomaly', '异常'] },
      ],
      rows: checked.map(({ point }) => [...Object.values(point), String(found.includes(point))]),
      truncated: false,
    },
    period: { start: first.start, end: addUnits(last.start, grain, 1) },
    grain,
    points: checked.map(({ point }) => point),
    found,
    caveats: [
      ...caveats.filter((caveat) => (caveat.kind === 'data_ends' ? caveat.lastDay < searched.end : empty > 0)),
      ...(unfinished ? [{ kind: 'unfinished_left_out' } as const] : []),
      ...(seasonal ? [] : [{ kind: 'no_season' } as const]),
    ],
  };
  return { ...insight, facts: anomalyFacts(insight) };
}

/** The finished buckets to search, and those to read around them. */
export function searchOf(
  request: BuiltInOf<'anomalies'>,
  { model, calendar }: Setting,
): { searched: Span; window: Window; unfinished: boolean } {
  const { period, filters } = request;
  const days = period?.start ? daysBetween(period.start, period.end ?? calendar.today) : 0;
  const grain = request.grain ?? (days > 750 ? 'month' : 'day');
  const bucket = (day: string): Span => bucketOf(day, grain, calendar, firstMonthOf(period, grain, calendar));
  const now = bucket(calendar.today).start;
  const asked = period?.end && period.end <= calendar.today ? bucket(lastDay(period) ?? now).end : undefined;
  const end = asked && asked < now ? asked : now;
  const start = period?.start ? bucket(period.start).start : addUnits(end, grain, -usualLength[grain]);
  if (start >= end) decline(`That period holds no finished ${grain}.`);
  if (daysBetween(start, end) > maxBuckets * daysBetween(addUnits(end, grain, -1), end))
    decline(`At most ${maxBuckets} ${grain}s can be searched; ask for a shorter period or a longer grain.`);
  const after = addUnits(end, grain, Math.floor(context[grain] / 3));
  const span = { start: addUnits(start, grain, -context[grain]), end: daysBetween(after, now) > 0 ? after : now };
  return {
    searched: { start, end },
    window: { metric: metricIn(request, model), grain, span, filters },
    unfinished: period !== undefined && asked !== end,
  };
}
