import { Problem } from '../../../problem.js';
import { Exact, exactOf, sumOf } from '../../../results/exact.js';
import type { Result } from '../../../results/result.js';
import { addUnits } from '../../../time/arithmetic.js';
import type { Forecast, Range } from '../insight.js';
import { measureColumn } from '../measure-column.js';
import { type BuiltInOf, namesIn } from '../request.js';
import type { Source } from '../source.js';
import { forecastFacts } from './facts.js';
import { type Estimate, level, outlookOf } from './outlook.js';
import { readSeries, type Series, seasons } from './series.js';
import { targetOf } from './target.js';

export async function forecast(request: BuiltInOf<'forecast'>, source: Source): Promise<Forecast> {
  const { target, window } = targetOf(request, source);
  const { metric, grain } = window;
  const series = await readSeries(window, source);
  const { starts, cells, write } = series;

  const ahead: string[] = [];
  const furthest = Math.floor((starts.length * 2) / 3);
  for (let start = addUnits(starts.at(-1) ?? '', grain, 1); start < target.end; start = addUnits(start, grain, 1)) {
    if (ahead.push(start) <= furthest) continue;
    throw new Problem(
      'too_little_history',
      `${starts.length} ${grain}s of ${metric.name}, the last from ${starts.at(-1)}, support a forecast of at most ${furthest} more.`,
    );
  }

  const values = bridged(series.values);
  const outlook = outlookOf(values, seasons[grain], ahead.length);
  const least = values.every((value) => value >= 0) ? 0 : Number.NEGATIVE_INFINITY;
  const most = metric.format === 'percent' && values.every((value) => value <= 1) ? 1 : Number.POSITIVE_INFINITY;
  const rangeOf = ({ value, margin }: Estimate, base: Exact = new Exact(0)): Range & { value: string } => {
    const bounded = (raw: number): string => base.plus(write(Math.min(most, Math.max(least, raw)))).toFixed();
    return { value: bounded(value), low: bounded(value - margin), high: bounded(value + margin) };
  };
  const points = outlook.steps.map((step, index) => ({ start: ahead[index] ?? '', ...rangeOf(step) }));
  const past = starts.flatMap((start, index) => (cells[index] ? [{ start, value: cells[index] }] : []));
  const happened = past.filter(({ start }) => start >= target.start);
  const actual = sumOf(happened.map(({ value }) => exactOf(value)));
  const wanted = points.filter(({ start }) => start >= target.start);
  // The total is that of the figures shown, so that a reader's own sum agrees with it.
  const value = Number(sumOf(wanted.map((point) => exactOf(point.value))));
  const total = rangeOf({ ...outlook.totalFrom(points.length - wanted.length), value }, actual ?? undefined);

  const measure = measureColumn(metric);
  const result: Result = {
    columns: [
      { name: grain, type: 'date', role: 'time', grain },
      ...(actual ? [{ ...measure, name: 'actual', names: ['Actual', '实际值'] }] : []),
      { ...measure, name: 'forecast', names: ['Forecast', '预测值'] },
      { ...measure, name: 'low', names: ['Low', '下限'] },
      { ...measure, name: 'high', names: ['High', '上限'] },
    ],
    rows: [
      ...happened.map(({ start, value }) => [start, value, null, null, null]),
      ...wanted.map(({ start, value, low, high }) => [start, ...(actual ? [null] : []), value, low, high]),
    ],
    truncated: false,
  };
  const found = {
    kind: 'forecast' as const,
    request,
    names: namesIn(request, source.model),
    measure,
    result,
    period: target,
    grain,
    history: past.slice(-Math.max(grain === 'day' ? 56 : 2 * seasons[grain], 12, 2 * ahead.length, happened.length)),
    points,
    level,
    ...(series.additive && { total: { ...total, ...(actual && { actual: actual.toFixed() }) } }),
    backtest: outlook.backtest,
    caveats: [...series.caveats, ...(outlook.seasonal || grain === 'year' ? [] : [{ kind: 'no_season' } as const])],
  };
  return { ...found, facts: forecastFacts(found) };
}

/** A bucket with no value takes the one before it. */
function bridged(values: Series['values']): number[] {
  let last = values.find((value) => value !== null) ?? 0;
  return values.map((value) => {
    last = value ?? last;
    return last;
  });
}
