import type { BuiltInRequest } from '../../semantic/queries/built-in-request.js';
import type { MetricQuery } from '../../semantic/queries/metric-query.js';
import type { AnalysisContext, AnalysisSource } from './analysis-source.js';
import { initialAttributionQueries, planAttribution } from './attribution/attribution-plan.js';
import { runAttribution } from './attribution/run-attribution.js';
import type { Insight } from './insight.js';
import { findAnomalies, planAnomalySearch } from './series/anomalies.js';
import { runForecast } from './series/forecast.js';
import { planForecast } from './series/plan-forecast.js';
import { seriesQuery } from './series/read-series.js';

/** Runs with no model and no sandbox. A refusal is a `Problem`. */
export async function runBuiltInAnalysis(request: BuiltInRequest, source: AnalysisSource): Promise<Insight> {
  if (request.kind === 'forecast') return runForecast(request, source);
  return request.kind === 'anomalies' ? findAnomalies(request, source) : runAttribution(request, source);
}

/** The queries known before it runs. Later ones only filter and regroup these, over the same tables and days. */
export function plannedAnalysisQueries(request: BuiltInRequest, context: AnalysisContext): MetricQuery[] {
  if (request.kind === 'forecast') return [seriesQuery(planForecast(request, context).window)];
  if (request.kind === 'anomalies') return [seriesQuery(planAnomalySearch(request, context).window)];
  return initialAttributionQueries(planAttribution(request, context));
}
