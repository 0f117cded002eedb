import { Problem, throwProblem } from '../../base/problem.js';
import { planMetricQuery } from '../../semantic/compiler/plan.js';
import type { Metric, SemanticModel } from '../../semantic/model.js';
import type { BuiltInRequest } from '../../semantic/queries/built-in-request.js';
import type { MetricQuery } from '../../semantic/queries/metric-query.js';
import type { Result } from '../../sql/result.js';
import type { Calendar } from '../../text/periods/period.js';

export interface AnalysisContext {
  /** The part of the semantic model that the asker may see. */
  readonly model: SemanticModel;
  readonly calendar: Calendar;
}

export interface AnalysisSource extends AnalysisContext {
  /** Compiles, guards and runs a query as the asker. Only its groups, metrics and previous values are sure to be filled. */
  fetch(query: MetricQuery): Promise<Result>;
  /** Whether the query costs no scan of its own when it is fetched at the same moment as others. */
  sharesScan(query: MetricQuery): boolean;
}

export function resolveRequestMetric({ metric, filters }: BuiltInRequest, model: SemanticModel): Metric {
  const { selectedMetrics, valueFilters } = planMetricQuery({ metrics: [metric], filters }, model);
  if (valueFilters.length > 0) throwProblem('analysis_filters_metric');
  return selectedMetrics[0] as Metric;
}

/** Throws a `Problem` if the result is truncated or a measure is not numeric. */
export async function fetchAllRows(query: MetricQuery, source: AnalysisSource): Promise<Result> {
  const result = await source.fetch(query);
  if (result.truncated || result.cellsCut) throw new Problem('analysis_too_many_rows');
  const nonNumeric = result.columns.find(({ role, type }) => role === 'measure' && type !== 'number');
  return nonNumeric ? throwProblem('metric_not_numeric', { metric: nonNumeric.name }) : result;
}
