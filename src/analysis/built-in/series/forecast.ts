import { Problem } from '../../../base/problem.js';
import { type BuiltInRequestOf, describeRequestNames } from '../../../semantic/queries/built-in-request.js';
import type { Result } from '../../../sql/result.js';
import { ExactDecimal, parseDecimal, sumDecimals } from '../../../text/exact-decimal.js';
import { addUnits } from '../../../text/periods/arithmetic.js';
import type { AnalysisSource } from '../analysis-source.js';
import type { EstimateRange, Forecast } from '../insight.js';
import { measureColumn } from '../measure-column.js';
import { confidenceLevel, type ForecastEstimate, forecastWithBacktest } from './backtest.js';
import { planForecast } from './plan-forecast.js';
import { type MetricSeries, readSeries, seasonLengths } from './read-series.js';
import { forecastFacts } from './series-facts.js';

export async function runForecast(request: BuiltInRequestOf<'forecast'>, source: AnalysisSource): Promise<Forecast> {
  const { target, window } = planForecast(request, source);
  const { metric, grain } = window;
  const series = await readSeries(window, source);
  const { starts, cells, formatEstimate } = series;

  const ahead: string[] = [];
  const maxHorizon = Math.floor((starts.length * 2) / 3);
  for (let start = addUnits(starts.at(-1) ?? '', grain, 1); start < target.end; start = addUnits(start, grain, 1)) {
    if (ahead.push(start) <= maxHorizon) continue;
    throw new Problem('forecast_too_far', {
      count: starts.length,
      grain,
      metric: metric.name,
      last: starts.at(-1),
      max: maxHorizon,
    });
  }

  const values = forwardFill(series.values);
  const backtested = forecastWithBacktest(values, seasonLengths[grain], ahead.length);
  const lowerBound = values.every((value) => value >= 0) ? 0 : Number.NEGATIVE_INFINITY;
  const upperBound = metric.format === 'percent' && values.every((value) => value <= 1) ? 1 : Number.POSITIVE_INFINITY;
  const rangeOf = (
    { value, margin }: ForecastEstimate,
    base: ExactDecimal = new ExactDecimal(0),
  ): EstimateRange & { value: string } => {
    const bounded = (raw: number): string =>
      base.plus(formatEstimate(Math.min(upperBound, Math.max(lowerBound, raw)))).toFixed();
    return { value: bounded(value), low: bounded(value - margin), high: bounded(value + margin) };
  };
  const points = backtested.steps.map((step, index) => ({ start: ahead[index] ?? '', ...rangeOf(step) }));
  const past = starts.flatMap((start, index) => (cells[index] ? [{ start, value: cells[index] }] : []));
  const actualPoints = past.filter(({ start }) => start >= target.start);
  const actual = sumDecimals(actualPoints.map(({ value }) => parseDecimal(value)));
  const wanted = points.filter(({ start }) => start >= target.start);
  // The total is that of the figures shown, so that a reader's own sum agrees with it.
  const value = Number(sumDecimals(wanted.map((point) => parseDecimal(point.value))));
  const total = rangeOf({ ...backtested.totalFrom(points.length - wanted.length), value }, actual ?? undefined);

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
      ...actualPoints.map(({ start, value }) => [start, value, null, null, null]),
      ...wanted.map(({ start, value, low, high }) => [start, ...(actual ? [null] : []), value, low, high]),
    ],
    truncated: false,
  };
  const found = {
    kind: 'forecast' as const,
    request,
    names: describeRequestNames(request, source.model),
    measure,
    result,
    period: target,
    grain,
    history: past.slice(
      -Math.max(grain === 'day' ? 56 : 2 * seasonLengths[grain], 12, 2 * ahead.length, actualPoints.length),
    ),
    points,
    level: confidenceLevel,
    ...(series.additive && { total: { ...total, ...(actual && { actual: actual.toFixed() }) } }),
    backtest: backtested.backtest,
    caveats: [
      ...series.caveats,
      ...(backtested.season === 'too_short' && grain !== 'year' ? [{ kind: 'no_season' } as const] : []),
      ...(backtested.season === 'not_better' ? [{ kind: 'season_not_better' } as const] : []),
    ],
  };
  return { ...found, facts: forecastFacts(found) };
}

function forwardFill(values: MetricSeries['values']): number[] {
  let last = values.find((value) => value !== null) ?? 0;
  return values.map((value) => {
    last = value ?? last;
    return last;
  });
}
