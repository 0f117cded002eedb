import type { MetricQuery } from '../../semantic/metric-query.js';
import { attribute } from './attribution/attribute.js';
import { openingQueries, studyOf } from './attribution/study.js';
import type { Insight } from './insight.js';
import type { BuiltIn } from './request.js';
import { findAnomalies, searchOf } from './series/anomalies.js';
import { forecast } from './series/forecast.js';
import { seriesQueries } from './series/series.js';
import { targetOf } from './series/target.js';
import type { Setting, Source } from './source.js';

/** Runs with no model and no sandbox. A refusal is a `Problem`. */
export async function runBuiltIn(request: BuiltIn, source: Source): Promise<Insight> {
  if (request.kind === 'forecast') return forecast(request, source);
  return request.kind === 'anomalies' ? findAnomalies(request, source) : attribute(request, source);
}

/** The queries known before it runs. Later ones only filter and regroup these, over the same tables and days. */
export function queriesOf(request: BuiltIn, setting: Setting): MetricQuery[] {
  if (request.kind === 'forecast') return seriesQueries(targetOf(request, setting).window);
  if (request.kind === 'anomalies') return seriesQueries(searchOf(request, setting).window);
  return openingQueries(studyOf(request, setting));
}
