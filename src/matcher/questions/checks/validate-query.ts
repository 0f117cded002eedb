import { Problem } from '../../../base/problem.js';
import { planMetricQuery, requireJoinPath } from '../../../semantic/compiler/plan.js';
import { isDated, isDefinedBy } from '../../../semantic/metrics/metric-capabilities.js';
import { metricParts } from '../../../semantic/metrics/metric-parts.js';
import type { Dimension, MetricPart, SemanticModel } from '../../../semantic/model.js';
import { findTableModel } from '../../../semantic/model-lookup.js';
import { comparisonsOf, type MetricFilter, type MetricQuery } from '../../../semantic/queries/metric-query.js';
import { isCountMetric } from '../metric-traits.js';
import { assertMatch, declineIf, NoMatchError } from '../no-match.js';

/** The reason why the compiler would reject a query, or why its result would mislead. */
export function findMatchedQueryError(query: MetricQuery, model: SemanticModel): string | undefined {
  try {
    checkQuery(query, model);
    return undefined;
  } catch (error) {
    if (error instanceof Problem || error instanceof NoMatchError) return error.message;
    throw error;
  }
}

function checkQuery(query: MetricQuery, model: SemanticModel): void {
  const { grain, period, share, running, compare } = query;
  const { requiredMetrics, groups, rowFilters, valueFilters } = planMetricQuery(query, model);
  for (const part of metricParts(requiredMetrics)) {
    declineIf((grain || period) && !query.without && !isDated(part), `${part.name} has no time.`);
    for (const group of groups) if (typeof group !== 'string') requireJoinPath(model, part, group, 'grouped');
    for (const { on, filter } of rowFilters) checkFilter(part, on, filter, model);
  }
  const isLevel = requiredMetrics.every((metric) => metric.isLevel);
  const needsPeriod = comparisonsOf(query).some((each) => !isLevel || each === 'previous' || each === 'last_year');
  declineIf(needsPeriod && !grain && !(period?.start && period.end), 'It has no period to compare.');
  declineIf(groups.length === 0 && valueFilters.length > 0, 'It has no groups to test.');
  const adds = requiredMetrics.every((each) => each.additivity === 'sum' && (!running || each.addsOverTime));
  declineIf((share || running) && !adds, 'It does not add up.');
  declineIf(share && !hasClearShareTotal(query), 'It does not say what the share is of.');
  declineIf([share, running, compare].filter(Boolean).length > 1, 'It derives two things at once.');
}

function checkFilter(part: MetricPart, on: Dimension, { op }: MetricFilter, model: SemanticModel): void {
  // Orders with Jazz are orders with a Jazz line. But a sum would take in the whole of each such order, an order
  // "without Jazz" may have something else too, and "new customers in the East" are not those who ever ordered there.
  for (const { to } of requireJoinPath(model, part, on, 'filtered').filter(({ toMany }) => toMany))
    assertMatch(
      op === 'in' && isCountMetric(part) && findTableModel(model, to)?.time?.table !== to,
      `${part.name} has no ${on.name} of its own.`,
    );
  const isRuled =
    isDefinedBy(part, on) ||
    on.reads.some(({ column }) => findTableModel(model, on.table)?.filterReads?.includes(column));
  declineIf(op !== 'not_in' && isRuled && !on.column && !on.relative, `${part.name} has its own rule for ${on.name}.`);
}

/** A share is of all the groups (of each bucket, if there is a grain too), or of everything that one filter leaves out. */
function hasClearShareTotal({ by = [], grain, filters = [] }: MetricQuery): boolean {
  if (filters.some(({ ofWhich }) => ofWhich)) return by.length === 0 && !grain;
  if (by.length === 0 && !grain) return filters.length === 1 && filters[0]?.op !== 'not_in';
  return by.length < 2 && !filters.some(({ field, op }) => op !== 'not_in' && (by.length === 0 || by.includes(field)));
}
