import { Problem, throwProblem } from '../../../base/problem.js';
import { type BuiltInRequestOf, describeRequestNames } from '../../../semantic/queries/built-in-request.js';
import { grainForRows } from '../../../semantic/row-spans.js';
import {
  addUnits,
  type BoundedPeriod,
  lastDayOfPeriod,
  periodContaining,
  truncateToCompleteDays,
} from '../../../text/periods/arithmetic.js';
import { daysBetween } from '../../../text/periods/days.js';
import type { Grain } from '../../../text/periods/period.js';
import { type AnalysisContext, type AnalysisSource, resolveRequestMetric } from '../analysis-source.js';
import type { AnomalyReport } from '../insight.js';
import { measureColumn } from '../measure-column.js';
import { computeExpectedValues } from './expected-values.js';
import { yearStartMonthForPeriod } from './plan-forecast.js';
import { readSeries, type SeriesWindow, seasonLengths } from './read-series.js';
import { anomalyFacts } from './series-facts.js';

/** Buckets searched when no period is asked for. */
const defaultBucketCount: Readonly<Record<Grain, number>> = { day: 90, week: 26, month: 24, quarter: 12, year: 10 };
/** Buckets read on each side of the period, to know what is normal. */
const contextBucketCount: Readonly<Record<Grain, number>> = { day: 84, week: 157, month: 48, quarter: 16, year: 10 };
const maxBuckets = 1500;

export async function findAnomalies(
  request: BuiltInRequestOf<'anomalies'>,
  source: AnalysisSource,
): Promise<AnomalyReport> {
  const { searched, window, unfinished } = planAnomalySearch(request, source);
  const { metric, grain } = window;
  const { starts, cells, values, formatEstimate, caveats } = await readSeries(window, source);
  const inside = starts.flatMap((start, index) =>
    start >= searched.start && start < searched.end && cells[index] ? [{ start, value: cells[index], index }] : [],
  );
  const [first, last] = [inside[0], inside.at(-1)];
  if (!first || !last) throw new Problem('no_data_for_period', { metric: metric.name });

  const seasonal = starts.length >= 2 * seasonLengths[grain];
  const expectations = computeExpectedValues(values, seasonal ? seasonLengths[grain] : 1, inside.length);
  const checked = inside.flatMap(({ start, value, index }) => {
    const { expected = 0, low = 0, high = 0, score = 0 } = expectations[index] ?? {};
    return [
      {
        score,
        point: {
          start,
          value,
          expected: formatEstimate(expected),
          low: formatEstimate(low),
          high: formatEstimate(high),
        },
      },
    ];
  });
  const found = checked
    .filter(({ point }) => Number(point.value) < Number(point.low) || Number(point.value) > Number(point.high))
    .sort((a, b) => b.score - a.score)
    .map(({ point }) => point);

  const measure = measureColumn(metric);
  const empty = inside.filter(({ value }) => value === '0').length;
  const insight: Omit<AnomalyReport, 'facts'> = {
    kind: 'anomalies',
    request,
    names: describeRequestNames(request, source.model),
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
      ...caveats.filter((caveat) =>
        caveat.kind === 'data_ends' ? caveat.lastDay < (request.period?.end ?? '9') : empty > 0,
      ),
      ...(unfinished ? [{ kind: 'unfinished_left_out' } as const] : []),
      ...(seasonal ? [] : [{ kind: 'no_season' } as const]),
    ],
  };
  return { ...insight, facts: anomalyFacts(insight) };
}

/** The finished buckets to search, and those to read around them. */
export function planAnomalySearch(
  request: BuiltInRequestOf<'anomalies'>,
  { model, calendar }: AnalysisContext,
): { searched: BoundedPeriod; window: SeriesWindow; unfinished: boolean } {
  const { period, filters } = request;
  const days = period?.start ? daysBetween(period.start, period.end ?? calendar.today) : 0;
  const grain = request.grain ?? grainForRows(resolveRequestMetric(request, model), days > 750 ? 'month' : 'day');
  const bucket = (day: string): BoundedPeriod =>
    periodContaining(day, grain, calendar, yearStartMonthForPeriod(period, grain, calendar));
  const now = bucket(calendar.completeUntil ?? calendar.today).start;
  if (period) truncateToCompleteDays(period, calendar);
  const asked = period?.end && period.end <= calendar.today ? bucket(lastDayOfPeriod(period) ?? now).end : undefined;
  const end = asked && asked < now ? asked : now;
  const start = period?.start ? bucket(period.start).start : addUnits(end, grain, -defaultBucketCount[grain]);
  if (start >= end) throwProblem('period_has_no_finished_bucket', { grain });
  if (daysBetween(start, end) > maxBuckets * daysBetween(addUnits(end, grain, -1), end))
    throwProblem('anomaly_period_too_long', { max: maxBuckets, grain });
  const after = addUnits(end, grain, Math.floor(contextBucketCount[grain] / 3));
  const span = {
    start: addUnits(start, grain, -contextBucketCount[grain]),
    end: daysBetween(after, now) > 0 ? after : now,
  };
  return {
    searched: { start, end },
    window: { metric: resolveRequestMetric(request, model), grain, span, filters },
    unfinished: period !== undefined && (!asked || asked > bucket(calendar.today).start),
  };
}
