import { criticalT, mean, median, sum } from '../distribution.js';
import type { Forecast } from '../insight.js';
import { leastRepeats, naive, predict } from './predict.js';

export interface Estimate {
  readonly value: number;
  /** Half the width of its range. */
  readonly margin: number;
}

interface Outlook {
  readonly steps: readonly Estimate[];
  readonly seasonal: boolean;
  readonly backtest: Forecast['backtest'];
  /** The sum of the steps from this one on. */
  totalFrom(step: number): Estimate;
}

/** The share of outcomes that a range is meant to hold. */
export const level = 0.8;

const maxOrigins = 60;
/** For a normal error, its deviation over its mean size. Mean sizes are not blown up by a rare sale day. */
const sizeToDeviation = Math.sqrt(Math.PI / 2);

/** A forecast whose ranges come from the errors that the same method made from past dates, knowing nothing later. */
export function outlookOf(values: readonly number[], season: number, count: number): Outlook {
  const { length } = values;
  const seasonal = season > 1 && length >= season + 2 * leastRepeats;
  const cycle = seasonal ? season : 1;
  const first = Math.max(seasonal ? season + leastRepeats : 3, Math.floor(length * 0.4));
  const stride = Math.ceil((length - first) / maxOrigins);
  const trials = Array.from({ length: Math.ceil((length - first) / stride) }, (_, index) => {
    const origin = length - 1 - index * stride;
    const [past, actual] = [values.slice(0, origin), values.slice(origin, origin + count)];
    return { actual, ours: predict(past, cycle, actual.length), theirs: naive(past, cycle, actual.length) };
  });

  // Errors grow with the level of what is positive, so they are measured against it.
  const floor = values.every((value) => value >= 0) ? median(values) / 3 : 0;
  const scaleOf = (value: number): number => (floor > 0 ? Math.max(value, floor) : 1);
  const errors = trials.map(({ actual, ours }) =>
    actual.map((value, step) => (value - (ours[step] ?? 0)) / scaleOf(ours[step] ?? 0)),
  );
  const deviationAt = deviationsIn(errors);
  // Trials overlap the more, the further they look, and then count for fewer.
  const reach = (step: number): number => criticalT(1 - level, Math.max(3, (length - first) / (1 + step)));
  // A shock in the last week or month may pass or stay, and no trial can tell which.
  const shock = Math.abs(errors[0]?.[0] ?? 0);
  const doubt = season !== 7 && shock > 3 * deviationAt(0) ? shock / 2 : 0;
  const steps = predict(values, cycle, count).map((value, step) => ({
    value,
    margin: Math.hypot(deviationAt(step), doubt) * scaleOf(value) * reach(step),
  }));

  const missed = (side: 'ours' | 'theirs'): number =>
    sum(trials.flatMap((trial) => trial.actual.map((value, step) => Math.abs(value - (trial[side][step] ?? 0))))) /
    (sum(trials.flatMap(({ actual }) => actual.map(Math.abs))) || 1);
  const shared = correlationIn(errors);
  return {
    steps,
    seasonal,
    backtest: {
      origins: trials.length,
      error: missed('ours'),
      baselineError: missed('theirs'),
      baseline: seasonal ? 'seasonal_naive' : 'naive',
    },
    totalFrom(step) {
      const margins = steps.slice(step).map(({ margin }) => margin);
      const apart = sum(margins.map((margin) => margin ** 2));
      return {
        value: sum(steps.slice(step).map(({ value }) => value)),
        margin: Math.sqrt(shared * sum(margins) ** 2 + (1 - shared) * apart),
      };
    },
  };
}

/** A line through the errors' sizes by how far ahead they were, which never falls. */
function deviationsIn(errors: readonly (readonly number[])[]): (step: number) => number {
  const points = errors.flatMap((trial) =>
    trial.map((error, step) => ({ x: Math.sqrt(step + 1), y: Math.abs(error) })),
  );
  const [x, y] = [mean(points.map((point) => point.x)), mean(points.map((point) => point.y))];
  const fitted =
    sum(points.map((point) => (point.x - x) * (point.y - y))) / (sum(points.map((point) => (point.x - x) ** 2)) || 1);
  // Few trials reach far, so the line is held between a gentle rise and that of a random walk.
  const slope = Math.min(Math.max(fitted, (0.2 * y) / x), y / x);
  return (step) => (y + slope * (Math.sqrt(step + 1) - x)) * sizeToDeviation;
}

/** How far the errors of one trial go the same way, which decides how little they cancel in a total. */
function correlationIn(errors: readonly (readonly number[])[]): number {
  const squares = errors.map((trial) => sum(trial.map((error) => error ** 2)));
  const together = sum(errors.map((trial, index) => sum(trial) ** 2 - (squares[index] ?? 0)));
  const most = sum(errors.map((trial, index) => (trial.length - 1) * (squares[index] ?? 0)));
  return Math.min(1, Math.max(0.15, most > 0 ? together / most : 1));
}
