import { canGroupBy } from '../../semantic/metrics/metric-capabilities.js';
import type { SemanticModel } from '../../semantic/model.js';
import { findGoal } from '../../semantic/model-lookup.js';
import type { MetricQuery } from '../../semantic/queries/metric-query.js';
import { findByName } from '../../semantic/queries/query-fields.js';
import { asksForPace, asksForTarget, targetField } from '../../semantic/queries/target-query.js';

/**
 * The answer to "why?" about a target: where the gap is, by a dimension that the target has and the query does not use
 * yet. Undefined if there is none.
 */
export function splitTargetGap(query: MetricQuery, model: SemanticModel): MetricQuery | undefined {
  const metric = model.metrics.find(({ name, target }) => target && query.metrics.includes(name));
  const goal = metric && findGoal(metric, model);
  if (!metric || !goal || !asksForTarget(query) || query.grain) return undefined;
  const { period, by = [] } = query;
  const isPaced = asksForPace(query.target);
  const filters = query.filters?.filter(({ field }) => findByName(field, model.dimensions)) ?? [];
  const used = [...by, ...filters.map(({ field }) => field)];
  const dimension = [
    ...(metric.explainBy ?? []).flatMap((name) => findByName(name, model.dimensions) ?? []),
    ...model.dimensions,
  ]
    .filter(({ name }) => !used.includes(name))
    .find((each) => canGroupBy(model, metric, each) && canGroupBy(model, goal, each));
  return (
    dimension && {
      metrics: [metric.name],
      by: [dimension.name],
      ...(period && { period }),
      ...(filters.length > 0 && { filters }),
      target: { focus: isPaced ? 'pace' : 'gap' },
      ...(isPaced && {
        order: { by: targetField(metric.name, 'attainment'), direction: metric.better === 'lower' ? 'desc' : 'asc' },
      }),
    }
  );
}
