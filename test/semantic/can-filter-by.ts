import { findPathToDimension } from '../../src/semantic/metrics/metric-capabilities.js';
import type { Dimension, Metric, SemanticModel } from '../../src/semantic/model.js';

/** Whether the rows that the metric counts are related to the dimension, to one value of it or to many. */
export function canFilterBy(model: SemanticModel, metric: Metric, dimension: Dimension) {
  return metric.parts.every((part) => findPathToDimension(model, part, dimension).kind === 'found');
}
