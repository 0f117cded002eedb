import { distinctBy } from '../../base/distinct-by.js';
import { throwProblem } from '../../base/problem.js';
import type { Metric, MetricPart, SemanticModel, TimeColumn } from '../model.js';

/** What the metrics are computed from; each part once. */
export function metricParts(metrics: readonly Metric[]): MetricPart[] {
  return distinctBy(
    metrics.flatMap(({ parts }) => parts),
    ({ name }) => name,
  );
}

/** The part that the metric itself defines. A formula has none. */
export function ownPart({ name, parts }: Metric): MetricPart | undefined {
  return parts.find((part) => part.name === name);
}

/** The metrics, then every metric that their formulas name, at any depth; each once. */
export function withFormulaDependencies(model: Pick<SemanticModel, 'metrics'>, metrics: readonly Metric[]): Metric[] {
  const used = metrics.flatMap(({ uses }) =>
    uses.flatMap((name) => model.metrics.find((each) => each.name === name) ?? []),
  );
  return [...new Set([...metrics, ...used])];
}

/** The metrics with each part replaced by the one of its name. */
export function replaceParts(metrics: readonly Metric[], parts: readonly MetricPart[]): Metric[] {
  const byName = new Map(parts.map((part) => [part.name, part]));
  return metrics.map((metric) => ({ ...metric, parts: metric.parts.map((part) => byName.get(part.name) ?? part) }));
}

/** Equal for two parts that count the same rows. */
export function countedRowsKey({ table, filter, time, timeRule }: MetricPart): string {
  return JSON.stringify([table, filter, time, timeRule]);
}

export function requireTimeColumn({ name, time }: MetricPart): TimeColumn {
  return time ?? throwProblem('period_needs_time_column', { metric: name });
}
