import type { Query } from '../agent/outcome.js';
import { digest } from '../digest.js';
import { Problem } from '../problem.js';
import { exactOf } from '../results/exact.js';
import type { Result } from '../results/result.js';
import type { MetricQuery } from '../semantic/metric-query.js';
import { lastDay } from '../time/arithmetic.js';
import { findPeriods } from '../time/find-periods.js';
import type { Calendar, Period } from '../time/period.js';
import { morning, type Recurrence } from './recurrence.js';
import type { Schedule, Threshold } from './schedule.js';

/** Daily revenue is judged on the last whole day, since today's is always low in the morning. */
const lastWhole = {
  day: 'yesterday',
  week: 'last week',
  month: 'last month',
  quarter: 'last quarter',
  year: 'last year',
} as const;

/** The query that an alert looks at, the words for its period, and how often to look. */
export function watchOf(
  query: MetricQuery,
  calendar: Calendar,
): { query: MetricQuery; phrase?: string; recurrence: Recurrence } {
  const { grain, grainAt: _at, ...rest } = query;
  if (query.metrics.length > 1 || query.compare || query.share || query.running || (grain && query.period)) {
    throw new Problem('bad_request', 'An alert watches the value of one metric, such as daily revenue.');
  }
  if (!grain) return { query, recurrence: { every: 'hour' } };
  const phrase = lastWhole[grain];
  return { query: { ...rest, period: periodOf(phrase, calendar) }, phrase, recurrence: { every: 'day', at: morning } };
}

/** The rows whose value is past the threshold, by a digest of what names them. */
export function rowsPast({ rows }: Result, { side, inclusive, value }: Threshold): string[] {
  const isPast = (order: number | undefined): boolean =>
    order === (side === 'below' ? -1 : 1) || (inclusive && order === 0);
  return rows.filter((row) => isPast(exactOf(row.at(-1))?.comparedTo(value))).map((row) => digest(row.slice(0, -1)));
}

/** The saved query for the period that its words mean now. */
export function queryNow({ query, moving }: Pick<Schedule, 'query' | 'moving'>, calendar: Calendar): Query {
  const period = moving && periodOf(moving.phrase, calendar);
  if (!period) return query;
  if (query.kind === 'metric') return { kind: 'metric', query: { ...query.query, period } };

  const days = (each: Period): (string | null)[] => [each.start, each.end, lastDay(each)];
  const [from, to] = [days(moving.period), days(period)];
  const written: readonly string[] = query.sql.match(/\d{4}-\d\d-\d\d/g) ?? [];
  // A period of one day, such as a month to date on the 1st, does not tell its first day from its last.
  const twoWays = from[0] === from[2] && to[0] !== to[2] && !written.includes(from[1] ?? '');
  const movable =
    !twoWays &&
    written.length > 0 &&
    // Any other date, or a year or a month, might also be meant to move.
    written.every((day) => from.includes(day)) &&
    !/\b(19|20)\d\d\b/.test(query.sql.replace(/\d{4}-\d\d-\d\d/g, ''));
  if (!movable)
    throw new Problem(
      'bad_request',
      'This query does not name its period by plain dates, so it cannot be moved to a new one.',
    );
  return { ...query, sql: query.sql.replace(/\d{4}-\d\d-\d\d/g, (day) => to[from.indexOf(day)] ?? day) };
}

function periodOf(phrase: string, calendar: Calendar): Period | undefined {
  return findPeriods(phrase, calendar).periods[0]?.period;
}
