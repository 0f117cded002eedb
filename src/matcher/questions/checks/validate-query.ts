import { type JoinPath, type JoinStep, toOneSteps } from '../../../semantic/join-path.js';
import { findPathToDimension, isDated, isDefinedBy } from '../../../semantic/metric-capabilities.js';
import { metricParts } from '../../../semantic/metric-parts.js';
import type { MetricQuery } from '../../../semantic/metric-query.js';
import type { Dimension, MetricPart, SemanticModel } from '../../../semantic/model.js';
import { alreadyFilters, isCountMetric } from '../metric-traits.js';

/**
 * The reason why the compiler would reject a query, or why its result would mislead. Undefined if the query is valid.
 */
export function findMatchedQueryError(query: MetricQuery, model: SemanticModel): string | undefined {
  const { by = [], filters = [], grain, period } = query;
  const metrics = model.metrics.filter(({ name }) => query.metrics.includes(name));
  if (metrics.length < query.metrics.length) return 'It uses a metric that is no longer there.';
  const dimensionNamed = (field: string): Dimension | undefined => model.dimensions.find(({ name }) => name === field);
  const route = (tableMetric: MetricPart, dimension: Dimension | undefined): JoinPath =>
    dimension ? findPathToDimension(model, tableMetric, dimension) : { kind: 'unrelated' };

  for (const tableMetric of metricParts(metrics)) {
    if ((grain || period) && !isDated(tableMetric)) return `${tableMetric.name} has no time.`;
    const unreachableField = by.find((field) => !toOneSteps(route(tableMetric, dimensionNamed(field))));
    if (unreachableField) return `${tableMetric.name} cannot be split by ${unreachableField}.`;
    const defining = model.dimensions.find((each) => by.includes(each.name) && isDefinedBy(tableMetric, each));
    if (defining) return `${tableMetric.name} has its own rule for ${defining.name}.`;
    for (const { field, op } of filters.filter((filter) => !query.metrics.includes(filter.field))) {
      const dimension = dimensionNamed(field);
      const joinRoute = route(tableMetric, dimension);
      if (!dimension || joinRoute.kind !== 'found') return `${tableMetric.name} cannot be filtered by ${field}.`;
      // An order "without books" may have none, or have something else too.
      if (op === 'not_in' && !toOneSteps(joinRoute))
        return `Leaving out a ${field} is unclear for ${tableMetric.name}.`;
      if (!toOneSteps(joinRoute) && !canFilterByDetailRows(tableMetric, joinRoute.steps, model))
        return `${tableMetric.name} has no ${field} of its own.`;
      if (op === 'in' && alreadyFilters(tableMetric, dimension, model))
        return `${tableMetric.name} has its own rule for ${field}.`;
    }
  }
  const groupings = by.length + Number(grain !== undefined);
  if (query.compare && !grain && !(period?.start && period.end)) return 'It has no period to compare.';
  if (groupings === 0 && filters.some(({ field }) => query.metrics.includes(field))) return 'It has no groups to test.';
  if ((query.share || query.running) && !metrics.every((metric) => metric.additivity === 'sum'))
    return 'It does not add up.';
  if (query.running && !metrics.every(({ addsOverTime }) => addsOverTime)) return 'It does not add up.';
  if (query.share && !hasClearShareTotal(query)) return 'It does not say what the share is of.';
  if ([query.share, query.running, query.compare].filter(Boolean).length > 1) return 'It derives two things at once.';
  return undefined;
}

/**
 * Orders with Jazz are orders with a Jazz line. But a sum would take in the whole of each such order, and
 * "new customers in the East" does not mean those who have ordered there at some time.
 */
function canFilterByDetailRows(metric: MetricPart, steps: readonly JoinStep[], model: SemanticModel): boolean {
  const isEvent = (table: string): boolean =>
    model.tables.some(({ name, time }) => name === table && time?.table === table);
  return isCountMetric(metric) && !steps.some(({ toMany, to }) => toMany && isEvent(to));
}

/** A share is of all the groups (of each bucket, if there is a grain too), or of everything that one filter leaves out. */
function hasClearShareTotal({ by = [], grain, filters = [] }: MetricQuery): boolean {
  if (by.length === 0 && !grain) return filters.length === 1 && filters[0]?.op === 'in';
  return by.length < 2 && !filters.some(({ field, op }) => op === 'in' && (by.length === 0 || by.includes(field)));
}
