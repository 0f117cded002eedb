import { Problem } from '../../base/problem.js';
import type { SemanticModel } from '../../semantic/model.js';
import type { MetricQuery } from '../../semantic/queries/metric-query.js';
import { asksForTarget } from '../../semantic/queries/target-query.js';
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

const allTimePattern = /\ball[ -]time\b|累计|有史以来|不限时间/i;

/** The query that an alert looks at, the words for its period, and how often to look. */
export function buildAlertQuery(
  query: MetricQuery,
  { question, model, calendar }: { question: string; model: SemanticModel; calendar: Calendar },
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
  // All the revenue that there ever was never falls, so such an alert would stay silent. A balance needs no period.
  const parts = model.metrics.find(({ name }) => name === query.metrics[0])?.parts ?? [];
  const coversAllTime =
    !grain && !query.period && parts.some(({ time, timeRule }) => time && timeRule.kind === 'within');
  if (coversAllTime && !allTimePattern.test(question)) throw new Problem('alert_needs_period');
  if (!grain) return { query, recurrence: { every: 'hour' } };
  const phrase = lastCompletePeriod[grain];
  return {
    query: { ...rest, period: findPeriods(phrase, calendar).periods[0]?.period },
    phrase,
    recurrence: { every: 'day', at: defaultRunTime },
  };
}
