import { underlyingTableMetrics } from './formula.js';
import { findJoinPath, type JoinPath, toOneSteps } from './join-path.js';
import type { Dimension, Metric, SemanticModel, TableMetric } from './model.js';

/** Whether each row that the metric counts has one value of the dimension. */
export function canGroupBy(model: SemanticModel, metric: Metric, dimension: Dimension): boolean {
  return underlyingTableMetrics(model, [metric]).every((part) =>
    toOneSteps(findPathToDimension(model, part, dimension)),
  );
}

/** Whether a period, a grain or a comparison can apply to the metric. */
export function hasTimeColumn(model: SemanticModel, metric: Metric): boolean {
  return underlyingTableMetrics(model, [metric]).every(({ time }) => time && time.storage !== 'unknown');
}

export function findPathToDimension(model: SemanticModel, metric: TableMetric, dimension: Dimension): JoinPath {
  if (metric.outOfReach?.includes(dimension.name)) return { kind: 'unrelated' };
  return findJoinPath(model, metric.table, dimension.table, dimension.via);
}
