import { tableMetricsOf } from './formula.js';
import type { Dimension, Metric, SemanticModel, TableMetric } from './model.js';
import { type Route, routeBetween, toOneSteps } from './route.js';

/** Whether each row that the metric counts has one value of the dimension. */
export function canGroupBy(model: SemanticModel, metric: Metric, dimension: Dimension): boolean {
  return tableMetricsOf(model, [metric]).every((part) => toOneSteps(routeTo(model, part, dimension)));
}

/** Whether the rows that the metric counts are related to the dimension, to one value of it or to many. */
export function canFilterBy(model: SemanticModel, metric: Metric, dimension: Dimension): boolean {
  return tableMetricsOf(model, [metric]).every((part) => routeTo(model, part, dimension).kind === 'found');
}

/** Whether a period, a grain or a comparison can apply to the metric. */
export function hasTime(model: SemanticModel, metric: Metric): boolean {
  return tableMetricsOf(model, [metric]).every(({ time }) => time && time.storage !== 'unknown');
}

export function routeTo(model: SemanticModel, metric: TableMetric, dimension: Dimension): Route {
  if (metric.outOfReach?.includes(dimension.name)) return { kind: 'unrelated' };
  return routeBetween(model, metric.table, dimension.table, dimension.via);
}
