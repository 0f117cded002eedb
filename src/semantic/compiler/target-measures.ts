import { throwProblem } from '../../base/problem.js';
import { metricParts } from '../metrics/metric-parts.js';
import type { Metric, SemanticModel } from '../model.js';
import { findGoal } from '../model-lookup.js';
import type { MetricQuery } from '../queries/metric-query.js';
import { findByName } from '../queries/query-fields.js';
import { asksForTarget, parseTargetField, type TargetMeasure, targetMeasures } from '../queries/target-query.js';

/** A metric and the metric that holds its target. */
interface TargetPair {
  readonly actual: Metric;
  readonly goal: Metric;
}

/** A figure that is worked out from a pair. Filters and orders take it as they take any metric. */
export interface TargetMetric extends Metric, TargetPair {
  readonly measure: TargetMeasure;
}

export type PlannedTarget = TargetPair & Readonly<Record<TargetMeasure, TargetMetric>>;

/** One for each of the metrics that has a target, if the query asks for targets. */
export function planTargets(query: MetricQuery, metrics: readonly Metric[], model: SemanticModel): PlannedTarget[] {
  if (!asksForTarget(query)) return [];
  // A daily average has no target of its own.
  const targets = (query.perDay ? [] : metrics).flatMap((actual) => {
    const goal = findGoal(actual, model);
    if (!goal) return [];
    const measures = targetMeasures.map((measure) => [measure, buildTargetMetric({ actual, goal }, measure)]);
    return [{ actual, goal, ...Object.fromEntries(measures) } as PlannedTarget];
  });
  return targets.length > 0 ? targets : throwProblem('target_missing', { metric: metrics[0]?.name ?? '' });
}

/** Undefined unless the field is a measure of a target, such as `revenue.attainment`. */
export function findTargetField(name: string, targets: readonly PlannedTarget[]): TargetMetric | undefined {
  const field = parseTargetField(name);
  if (!field) return undefined;
  const planned = targets.find(({ actual }) => findByName(field.metric, [actual]));
  return planned ? planned[field.measure] : throwProblem('target_missing', { metric: field.metric });
}

export function isTargetMetric(metric: Metric): metric is TargetMetric {
  return 'measure' in metric;
}

function buildTargetMetric({ actual, goal }: TargetPair, measure: TargetMeasure): TargetMetric {
  return {
    ...actual,
    actual,
    goal,
    measure,
    name: measure === 'target' ? goal.name : `${actual.name}_${measure}`,
    parts: metricParts([actual, goal]),
    additivity: 'other',
    isZeroWhenEmpty: false,
  };
}
