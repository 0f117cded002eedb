import { daysBetween } from '../../../text/periods/days.js';
import { quantile } from '../distribution.js';

/** The last day with data, if the gap from it to `end` is far longer than the usual gap between days with data. */
export function detectDataEnd(days: readonly string[], end: string): string | undefined {
  const last = days.at(-1);
  if (!last || days.length < 3) return undefined;
  const gaps = days.slice(1).map((day, index) => daysBetween(days[index] ?? day, day));
  return daysBetween(last, end) > 2 * quantile(gaps, 0.95) ? last : undefined;
}
