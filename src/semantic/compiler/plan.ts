import { didYouMean } from '../../base/closest-match.js';
import type { Grain } from '../../text/periods/period.js';
import { underlyingTableMetrics } from '../formula.js';
import { type JoinStep, toOneSteps } from '../join-path.js';
import { findPathToDimension } from '../metric-capabilities.js';
import type { MetricFilter, MetricQuery } from '../metric-query.js';
import type { Dimension, Metric, NamedDefinition, SemanticModel, TableMetric } from '../model.js';
import { pluckNames, throwMetricInvalid } from '../schema-lookup.js';

export type Grouping = Dimension | Grain;

export interface ResolvedFilter<T> {
  readonly on: T;
  readonly filter: MetricFilter;
}

/** A metric query with its names looked up. */
export interface MetricQueryPlan {
  readonly query: MetricQuery;
  readonly selectedMetrics: readonly Metric[];
  /** The selected metrics, then those used only to filter or sort. */
  readonly requiredMetrics: readonly Metric[];
  readonly groups: readonly Grouping[];
  readonly rowFilters: readonly ResolvedFilter<Dimension>[];
  readonly valueFilters: readonly ResolvedFilter<Metric>[];
  readonly order?: { readonly by: Metric | Grouping; readonly direction: 'asc' | 'desc' };
  /** The groups within each of which the limit applies. */
  readonly limitPartitions: readonly Grouping[];
}

export function planMetricQuery(query: MetricQuery, model: SemanticModel): MetricQueryPlan {
  const shown = [...new Set(query.metrics.map((name) => requireByName(name, model.metrics, 'metric')))];
  const groups: Grouping[] = [...new Set(query.by?.map((name) => requireByName(name, model.dimensions, 'dimension')))];
  if (query.grain) groups.splice(query.grainAt ?? 0, 0, query.grain);
  const field = (name: string): Metric | Dimension =>
    requireByName(name, [...model.metrics, ...model.dimensions], 'metric or dimension');
  const isTime = (name: string): boolean => (query.grain ? ['time', query.grain].includes(name.toLowerCase()) : false);
  const grouped = (name: string): Metric | Grouping => {
    if (query.grain && isTime(name)) return query.grain;
    if (name === 'time' && !model.dimensions.some((each) => each.name === name))
      throwMetricInvalid('"time" needs a grain, such as month.');
    const found = field(name);
    return isMetric(found) || groups.includes(found)
      ? found
      : throwMetricInvalid(`The query is not grouped by ${found.name}.`);
  };

  const filters = (query.filters ?? []).map((filter) => ({ on: field(filter.field), filter }));
  const rowFilters = filters.flatMap(({ on, filter }) => (isMetric(on) ? [] : [{ on, filter }]));
  const valueFilters = filters.flatMap(({ on, filter }) => (isMetric(on) ? [{ on, filter }] : []));
  const order = query.order && { by: grouped(query.order.by), direction: query.order.direction };
  const per = [...new Set(query.limitPer?.map(grouped))].map((each) =>
    isMetric(each) ? throwMetricInvalid(`A limit applies within a grouping, and ${each.name} is a metric.`) : each,
  );
  if (per.length > 0 && !query.limit) throwMetricInvalid('limitPer needs a limit.');
  if (per.length > 0 && per.length === groups.length)
    throwMetricInvalid('A limit within each group needs another grouping to rank.');

  const ordering = order && isMetric(order.by) ? [order.by] : [];
  const needed = [...new Set([...shown, ...valueFilters.map(({ on }) => on), ...ordering])];
  const plan = {
    query,
    selectedMetrics: shown,
    requiredMetrics: needed,
    groups,
    rowFilters,
    valueFilters,
    order,
    limitPartitions: per,
  };
  checkExclusions(plan, model);
  return plan;
}

export function isMetric(item: Metric | Grouping): item is Metric {
  return typeof item === 'object' && 'kind' in item;
}

/** The join path from a metric's table to a dimension. Throws a `Problem` if no path is safe for the purpose. */
export function requireJoinPath(
  model: SemanticModel,
  metric: TableMetric,
  dimension: Dimension,
  purpose: 'grouped' | 'filtered',
): readonly JoinStep[] {
  const route = findPathToDimension(model, metric, dimension);
  const cannot = `${metric.name} cannot be ${purpose} by ${dimension.name}`;
  if (route.kind === 'unrelated') throwMetricInvalid(`${cannot}: nothing relates the two.`);
  if (route.kind === 'ambiguous')
    throwMetricInvalid(
      `${cannot}: they are related in more than one way (${route.keys.join(', ')}), and the model does not say which is meant.`,
    );
  if (purpose === 'grouped' && !toOneSteps(route))
    throwMetricInvalid(
      `${cannot}: one row of ${metric.table} can have several values of ${dimension.name}, so it would be counted more than once.`,
    );
  return route.steps;
}

function requireByName<T extends NamedDefinition>(name: string, definitions: readonly T[], kind: string): T {
  const is = (word: string): boolean => word.toLowerCase() === name.toLowerCase();
  return (
    definitions.find((each) => is(each.name)) ??
    definitions.find((each) => each.names.some(is)) ??
    throwMetricInvalid(`There is no ${kind} "${name}".${didYouMean(name, pluckNames(definitions))}`)
  );
}

/**
 * Excluding the genre Rock removes lines from revenue but whole orders from an order count, so their ratio would be
 * meaningless.
 */
function checkExclusions({ requiredMetrics, rowFilters }: MetricQueryPlan, model: SemanticModel): void {
  for (const { on } of rowFilters.filter(({ filter }) => filter.op === 'not_in')) {
    for (const metric of requiredMetrics) {
      const crossesToMany = underlyingTableMetrics(model, [metric]).map((part) =>
        requireJoinPath(model, part, on, 'filtered').some((step) => step.toMany),
      );
      if (new Set(crossesToMany).size > 1)
        throwMetricInvalid(
          `${metric.name} cannot leave out a value of ${on.name}: its parts would lose different rows.`,
        );
    }
  }
}
