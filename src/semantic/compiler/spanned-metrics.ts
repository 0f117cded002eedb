import { z } from 'zod';
import { isPeriodUnfinished } from '../../text/periods/arithmetic.js';
import { grains } from '../../text/periods/period.js';
import type { MetricPart } from '../model.js';
import { rowSpanOf } from '../row-spans.js';
import type { MetricRowSets } from './row-sets.js';
import type { CompileContext } from './sql/join-builder.js';
import { countedPeriod, isProrated } from './sql/metric-kinds/proration.js';

/** A metric whose rows each stand for a span, and how those were counted. */
export const spannedMetricSchema = z.object({
  names: z.array(z.string()).readonly(),
  span: z.enum(grains),
  /** `in_full`: for days that are still to come too, beside a metric that has only the days so far. */
  counted: z.enum(['prorated', 'in_full']),
});

export type SpannedMetric = Readonly<z.infer<typeof spannedMetricSchema>>;

export function findSpannedMetrics(
  metrics: readonly MetricPart[],
  { current, compared }: MetricRowSets,
  context: CompileContext,
): SpannedMetric[] {
  const hasDailyMetric = metrics.some(({ time }) => time && !rowSpanOf(time));
  return metrics.flatMap((metric): SpannedMetric[] => {
    const { names } = metric;
    const [span, period] = [rowSpanOf(metric.time), countedPeriod(metric, current)];
    if (!span || metric.isLevel) return [];
    if ([current, ...compared].some((rowSet) => isProrated(metric, rowSet, context)))
      return [{ names, span, counted: 'prorated' }];
    const runsAhead = hasDailyMetric && (!period || isPeriodUnfinished(period, context.calendar));
    return runsAhead ? [{ names, span, counted: 'in_full' }] : [];
  });
}
