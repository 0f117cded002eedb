import { Problem } from '../../base/problem.js';
import type { MetricQuery } from '../../semantic/metric-query.js';
import { asksForTarget } from '../../semantic/target-query.js';
import { findPeriods } from '../../text/periods/find-periods.js';
import type { Calendar } from '../../text/periods/period.js';
import { defaultRunTime, type Recurrence } from './recurrence.js';

/** Daily revenue is judged on the last whole day, since today's is always low in the morning. */
const lastCompletePeriod = {
  day: 'yesterday',
  week: 'last week',
  month: 'last month',
  quarter: 'last quarter',
  year: 'last year',
} as const;

/** The query that an alert looks at, the words for its period, and how often to look. */
export function buildAlertQuery(
  query: MetricQuery,
  calendar: Calendar,
): { query: MetricQuery; phrase?: string; recurrence: Recurrence } {
  const { grain, grainAt: _at, ...rest } = query;
  if (
    query.metrics.length > 1 ||
    query.compare ||
    asksForTarget(query) ||
    query.share ||
    query.running ||
    (grain && query.period)
  ) {
    throw new Problem('alert_needs_one_value');
  }
  if (!grain) return { query, recurrence: { every: 'hour' } };
  const phrase = lastCompletePeriod[grain];
  return {
    query: { ...rest, period: findPeriods(phrase, calendar).periods[0]?.period },
    phrase,
    recurrence: { every: 'day', at: defaultRunTime },
  };
}
