import { findJoinPath, type JoinPath, toOneSteps } from './join-path.js';
import type { Dimension, Metric, MetricPart, SemanticModel } from './model.js';

/** Whether each row that the metric counts has one value of the dimension, and no value is left out by definition. */
export function canGroupBy(model: SemanticModel, metric: Metric, dimension: Dimension): boolean {
  return metric.parts.every((part) => canGroupPartBy(model, part, dimension));
}

export function canGroupPartBy(model: SemanticModel, part: MetricPart, dimension: Dimension): boolean {
  return toOneSteps(findPathToDimension(model, part, dimension)) !== undefined && !isDefinedBy(part, dimension);
}

/** Whether the metric picks its rows by this dimension, as "orders" leaves out cancelled ones by their status. */
export function isDefinedBy({ definedBy = [] }: MetricPart, { reads }: Dimension): boolean {
  return reads.some((read) => definedBy.some(({ table, column }) => table === read.table && column === read.column));
}

/** Whether a period, a grain or a comparison can apply to the metric. */
export function hasTimeColumn(metric: Metric): boolean {
  return metric.parts.every(isDated);
}

export function isDated({ time }: MetricPart): boolean {
  return time !== undefined && time.storage !== 'unknown';
}

export function findPathToDimension(model: SemanticModel, metric: MetricPart, dimension: Dimension): JoinPath {
  if (dimension.timePart) return { kind: 'found', steps: [] };
  if (metric.outOfReach?.includes(dimension.name)) return { kind: 'unrelated' };
  return findJoinPath(model, metric.table, dimension.table, dimension.via);
}
