import { tableMetricsOf } from '../formula.js';
import type { MetricQuery } from '../metric-query.js';
import type { Dimension, SemanticModel, TableMetric } from '../model.js';
import { hasTime, routeTo } from '../reach.js';
import { type Route, type Step, toOneSteps } from '../route.js';
import { addsUp, alreadyFilters, countsRows } from './metric-traits.js';

/** Why a query would be declined by the compiler, or would be computed but mislead. Nothing, if it is sound. */
export function flawIn(query: MetricQuery, model: SemanticModel): string | undefined {
  const { by = [], filters = [], grain, period } = query;
  const metrics = model.metrics.filter(({ name }) => query.metrics.includes(name));
  if (metrics.length < query.metrics.length) return 'It uses a metric that is no longer there.';
  const dimensionNamed = (field: string): Dimension | undefined => model.dimensions.find(({ name }) => name === field);
  const route = (part: TableMetric, dimension: Dimension | undefined): Route =>
    dimension ? routeTo(model, part, dimension) : { kind: 'unrelated' };

  for (const part of tableMetricsOf(model, metrics)) {
    if ((grain || period) && !hasTime(model, part)) return `${part.name} has no time.`;
    const loose = by.find((field) => !toOneSteps(route(part, dimensionNamed(field))));
    if (loose) return `${part.name} cannot be split by ${loose}.`;
    for (const { field, op } of filters.filter((filter) => !query.metrics.includes(filter.field))) {
      const dimension = dimensionNamed(field);
      const way = route(part, dimension);
      if (!dimension || way.kind !== 'found') return `${part.name} cannot be filtered by ${field}.`;
      // An order "without books" may have none, or have something else too.
      if (op === 'not_in' && !toOneSteps(way)) return `Leaving out a ${field} is unclear for ${part.name}.`;
      if (!toOneSteps(way) && !hasOwnDetails(part, way.steps, model)) return `${part.name} has no ${field} of its own.`;
      if (op === 'in' && alreadyFilters(part, dimension, model)) return `${part.name} has its own rule for ${field}.`;
    }
  }
  const groupings = by.length + Number(grain !== undefined);
  if (query.compare && !grain && !(period?.start && period.end)) return 'It has no period to compare.';
  if (groupings === 0 && filters.some(({ field }) => query.metrics.includes(field))) return 'It has no groups to test.';
  if ((query.share || query.running) && !metrics.every((metric) => addsUp(metric, model))) return 'It does not add up.';
  if (query.running && tableMetricsOf(model, metrics).some(({ overTime }) => overTime)) return 'It does not add up.';
  if (query.share && !hasPlainWhole(query)) return 'It does not say what the share is of.';
  if ([query.share, query.running, query.compare].filter(Boolean).length > 1) return 'It derives two things at once.';
  return undefined;
}

/**
 * Orders with Jazz are orders with a Jazz line. But a sum would take in the whole of each such order, and
 * "new customers in the East" does not mean those who have ordered there at some time.
 */
function hasOwnDetails(metric: TableMetric, steps: readonly Step[], model: SemanticModel): boolean {
  const isEvent = (table: string): boolean =>
    model.tables.some(({ name, time }) => name === table && time?.table === table);
  return countsRows(metric) && !steps.some(({ toMany, to }) => toMany && isEvent(to));
}

/** A share is of all the groups (of each bucket, if there is a grain too), or of everything that one filter leaves out. */
function hasPlainWhole({ by = [], grain, filters = [] }: MetricQuery): boolean {
  if (by.length === 0 && !grain) return filters.length === 1 && filters[0]?.op === 'in';
  return by.length < 2 && !filters.some(({ field, op }) => op === 'in' && (by.length === 0 || by.includes(field)));
}
