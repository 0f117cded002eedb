import { Exact } from '../../../results/exact.js';
import { columnText } from '../../../results/labels.js';
import { lastDay } from '../../../time/arithmetic.js';
import { caveatFacts, figuresFor, percentText, rateText } from '../figures.js';
import type { Anomalies, Forecast, Range } from '../insight.js';

/** This keeps a prompt short; the result holds every row. */
const maxListed = 12;

export function forecastFacts(found: Omit<Forecast, 'facts'>): string[] {
  const { measure, period, grain, points, history, total, backtest, level } = found;
  const { value } = figuresFor(
    measure,
    history.map((point) => point.value),
  );
  const ranged = (estimate: Range & { value: string }): string =>
    `${value(estimate.value)} (${level * 100}% range ${value(estimate.low)} to ${value(estimate.high)})`;
  const last = history.at(-1);
  return [
    `${columnText(measure, 'en')}, forecast by ${grain} for ${period.start} to ${lastDay(period)}; these are estimates`,
    ...(total ? [`Total: ${ranged(total)}${total.actual ? `, of which ${value(total.actual)} is actual` : ''}`] : []),
    ...points
      .filter(({ start }) => start >= (period.start ?? start))
      .slice(0, maxListed)
      .map((point) => `The ${grain} from ${point.start}: ${ranged(point)}`),
    ...(last ? [`Last actual ${grain}, from ${last.start}: ${value(last.value)}`] : []),
    `Back-tested from ${backtest.origins} past dates: error ${percentText(backtest.error)}, against ${percentText(backtest.baselineError)} for a ${backtest.baseline.replace('_', '-')} forecast`,
    ...caveatFacts(found.caveats),
  ];
}

export function anomalyFacts({ measure, period, grain, points, found, caveats }: Omit<Anomalies, 'facts'>): string[] {
  const { value, change } = figuresFor(
    measure,
    points.map((point) => point.value),
  );
  return [
    `${columnText(measure, 'en')}, ${points.length} ${grain}s from ${period.start} to ${lastDay(period)}, anomalies found: ${found.length}`,
    ...found.slice(0, maxListed).map((point) => {
      const rate = rateText({ before: point.expected, after: point.value });
      const gap = change(new Exact(point.value).minus(point.expected).toFixed());
      return `The ${grain} from ${point.start}: ${value(point.value)}, expected ${value(point.expected)}, off by ${gap}${rate ? ` (${rate})` : ''}`;
    }),
    ...caveatFacts(caveats),
  ];
}
