import { Problem } from '../../problem.js';
import type { Result } from '../../results/result.js';
import { decline } from '../../semantic/lookup.js';
import type { MetricQuery } from '../../semantic/metric-query.js';
import type { Metric, SemanticModel } from '../../semantic/model.js';
import { planOf } from '../../semantic/plan.js';
import type { Calendar } from '../../time/period.js';
import type { BuiltIn } from './request.js';

export interface Setting {
  /** The asker's view of it. */
  readonly model: SemanticModel;
  readonly calendar: Calendar;
}

export interface Source extends Setting {
  /** Compiles, guards and runs a query as the asker. It is called side by side. */
  fetch(query: MetricQuery): Promise<Result>;
}

/** The metric that a request names. */
export function metricIn({ metric, filters }: BuiltIn, model: SemanticModel): Metric {
  const { shown, valueFilters } = planOf({ metrics: [metric], filters }, model);
  if (valueFilters.length > 0) decline('An analysis can be filtered by dimensions, but not by the value of a metric.');
  return shown[0] as Metric;
}

/** Every row of a query, or a refusal. */
export async function fetchWhole(query: MetricQuery, source: Source): Promise<Result> {
  const result = await source.fetch(query);
  if (result.truncated || result.cellsCut)
    throw new Problem('result_too_large', 'The analysis needs more rows than one query may return.');
  const unfit = result.columns.find(({ role, type }) => role === 'measure' && type !== 'number');
  return unfit ? decline(`${unfit.name} is not a number, so it cannot be analysed.`) : result;
}
