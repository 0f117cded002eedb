import { daysBetween } from '../../../time/days.js';
import { quantile } from '../distribution.js';

/** The last of the days with data, if the silence from then to `end` is far longer than is usual between them. */
export function stoppedOn(days: readonly string[], end: string): string | undefined {
  const last = days.at(-1);
  if (!last || days.length < 3) return undefined;
  const gaps = days.slice(1).map((day, index) => daysBetween(days[index] ?? day, day));
  return daysBetween(last, end) > 2 * quantile(gaps, 0.95) ? last : undefined;
}
