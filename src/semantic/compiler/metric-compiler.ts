import { isReadEachDay } from '../metrics/metric-capabilities.js';
import { metricDefinitionText } from '../metrics/metric-definition.js';
import { tableHasTime } from '../model-lookup.js';
import { describeQuery } from '../queries/describe-query.js';
import type { MetricQuery } from '../queries/metric-query.js';
import type { QueryCompiler } from '../queries/query-compiler.js';
import { asksForTarget } from '../queries/target-query.js';
import { compileMetricQuery, finishMetricResult } from './compile.js';
import { planMetricQuery } from './plan.js';

export const metricCompiler: QueryCompiler<MetricQuery> = {
  compile(query, context) {
    const compiled = compileMetricQuery(query, context);
    return {
      ...compiled,
      definitions: compiled.metrics.map((metric) => ({
        names: metric.names,
        description: metric.description,
        sql: metricDefinitionText(metric),
      })),
      // With no limit, only a condition on a metric leaves groups out.
      finish: (result) => ({
        ...finishMetricResult(compiled, result),
        ...(compiled.limited && !query.limit && { layout: 'matches' }),
      }),
    };
  },
  describe: describeQuery,
  timeSources: (query, model) =>
    planMetricQuery(query, model).requiredMetrics.flatMap((metric) =>
      [...metric.parts, ...(metric.parts[0]?.absent ?? []).map(({ part }) => part)].flatMap((part) => {
        const {
          time,
          timeRule: { kind },
        } = part;
        const needsStart =
          kind === 'average' ||
          (kind === 'open' && (query.grain !== undefined || isReadEachDay(part)) && !query.period?.start);
        // When rows of a table with no time of its own began, as staff do, says nothing of its last load.
        const isUndated = kind === 'open' && time && !tableHasTime(model, time.table);
        return time && (needsStart || !isUndated) ? [{ time, metric, isBalance: kind === 'last', needsStart }] : [];
      }),
    ),
  needsDataEnds: (query) => query.compare !== undefined || asksForTarget(query),
  parts: ({ metrics, by = [], grain, compare, limit, order, bands, timeColumn, target, filters, without, never }) => ({
    shows: [...metrics, ...by, ...(grain ? [grain] : []), ...(bands ? [bands] : [])],
    narrows: [...(limit ? [{ limit, order, by }] : []), ...(target?.only ? [{ only: target.only, by }] : [])],
    readsOutside:
      timeColumn || without || never
        ? { compare, timeColumn, without, never }
        : (compare ?? (asksForTarget({ target, filters, order }) || undefined)),
  }),
};
