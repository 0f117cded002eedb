import { ignoreProblem } from '../../base/problem.js';
import type { Result, ResultColumn } from '../../sql/result.js';
import { periodContaining } from '../../text/periods/arithmetic.js';
import type { Calendar } from '../../text/periods/period.js';
import { metricParts } from '../metrics/metric-parts.js';
import type { MetricQueryPlan } from './plan.js';
import { type MetricRowSet, type MetricRowSets, planRowSets } from './row-sets.js';

/**
 * A series with a comparison is headlined by the change of its whole period. Its rows give that only for a sum whose
 * earlier buckets all lie before the period. Otherwise the statement counts both periods whole, as a row with no bucket.
 */
export function planWholePeriod(plan: MetricQueryPlan, series: MetricRowSets, calendar: Calendar): MetricRowSet[] {
  const { query, requiredMetrics, valueFilters, targets } = plan;
  const { grain, period, compare, limit, share, running } = query;
  if (!grain || !compare || !period?.start) return [];
  if (limit || share || running || valueFilters.length + targets.length > 0) return [];
  const { start, end } = series.current.period ?? {};
  if (!start || !end || periodContaining(start, grain, calendar, series.current.firstMonth).end >= end) return [];
  const parts = metricParts(requiredMetrics);
  const addsUp = requiredMetrics.every((each) => each.addsOverTime) && series.compared.every((each) => each.isApart);
  if (addsUp) return [];
  const whole = ignoreProblem(() =>
    planRowSets({ ...plan, groups: [], query: { ...query, grain: undefined } }, parts, calendar),
  );
  if (!whole) return [];
  return [
    { ...whole.current, wholeOf: series.current },
    ...whole.compared.map((each, at) => ({ ...each, wholeOf: series.compared[at] })),
  ];
}

/** Moves the row with no bucket out of the series. */
export function separateWholePeriod(result: Result, columns: readonly ResultColumn[]): Result {
  const bucket = columns.findIndex(({ grain }) => grain);
  const wholePeriod = result.rows.find((row) => row[bucket] === null);
  const rows = result.rows.filter((row) => row !== wholePeriod);
  return { ...result, rows, ...(wholePeriod && { wholePeriod }) };
}
