import { formatColumnLabel } from '../../../results/format/labels.js';
import { ExactDecimal } from '../../../text/exact-decimal.js';
import { lastDayOfPeriod } from '../../../text/periods/arithmetic.js';
import type { AnomalyReport, EstimateRange, Forecast } from '../insight.js';
import { caveatFacts, createMetricFormatter, formatChangeRate, formatPercent } from '../metric-formatter.js';

/** This keeps a prompt short; the result holds every row. */
const maxListed = 12;

export function forecastFacts(found: Omit<Forecast, 'facts'>): string[] {
  const { measure, period, grain, points, history, total, backtest, level } = found;
  const { value } = createMetricFormatter(
    measure,
    history.map((point) => point.value),
  );
  const formatWithRange = (estimate: EstimateRange & { value: string }): string =>
    `${value(estimate.value)} (${level * 100}% range ${value(estimate.low)} to ${value(estimate.high)})`;
  const last = history.at(-1);
  return [
    `${formatColumnLabel(measure, 'en')}, forecast by ${grain} for ${period.start} to ${lastDayOfPeriod(period)}; these are estimates`,
    ...(total
      ? [`Total: ${formatWithRange(total)}${total.actual ? `, of which ${value(total.actual)} is actual` : ''}`]
      : []),
    ...points
      .filter(({ start }) => start >= (period.start ?? start))
      .slice(0, maxListed)
      .map((point) => `The ${grain} from ${point.start}: ${formatWithRange(point)}`),
    ...(last ? [`Last actual ${grain}, from ${last.start}: ${value(last.value)}`] : []),
    `Back-tested from ${backtest.origins} past dates: error ${formatPercent(backtest.error)}, against ${formatPercent(backtest.baselineError)} for a ${backtest.baseline.replace('_', '-')} forecast`,
    ...caveatFacts(found.caveats),
  ];
}

export function anomalyFacts({
  measure,
  period,
  grain,
  points,
  found,
  caveats,
}: Omit<AnomalyReport, 'facts'>): string[] {
  const { value, change } = createMetricFormatter(
    measure,
    points.map((point) => point.value),
  );
  return [
    `${formatColumnLabel(measure, 'en')}, ${points.length} ${grain}s from ${period.start} to ${lastDayOfPeriod(period)}, anomalies found: ${found.length}`,
    ...found.slice(0, maxListed).map((point) => {
      const rate = formatChangeRate({ before: point.expected, after: point.value });
      const gap = change(new ExactDecimal(point.value).minus(point.expected).toFixed());
      return `The ${grain} from ${point.start}: ${value(point.value)}, expected ${value(point.expected)}, off by ${gap}${rate ? ` (${rate})` : ''}`;
    }),
    ...caveatFacts(caveats),
  ];
}
