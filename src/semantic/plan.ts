import { didYouMean } from '../nearest.js';
import type { Grain } from '../time/period.js';
import { tableMetricsOf } from './formula.js';
import { decline, namesOf } from './lookup.js';
import type { MetricFilter, MetricQuery } from './metric-query.js';
import type { Dimension, Metric, Named, SemanticModel, TableMetric } from './model.js';
import { routeTo } from './reach.js';
import { type Step, toOneSteps } from './route.js';

export type Group = Dimension | Grain;

export interface Filter<T> {
  readonly on: T;
  readonly filter: MetricFilter;
}

/** A metric query with its names looked up. */
export interface Plan {
  readonly query: MetricQuery;
  readonly shown: readonly Metric[];
  /** Those shown, then those that only filter or order. */
  readonly needed: readonly Metric[];
  readonly groups: readonly Group[];
  readonly rowFilters: readonly Filter<Dimension>[];
  readonly valueFilters: readonly Filter<Metric>[];
  readonly order?: { readonly by: Metric | Group; readonly direction: 'asc' | 'desc' };
  /** The groups within each of which the limit applies. */
  readonly per: readonly Group[];
}

export function planOf(query: MetricQuery, model: SemanticModel): Plan {
  const shown = [...new Set(query.metrics.map((name) => find(name, model.metrics, 'metric')))];
  const groups: Group[] = [...new Set(query.by?.map((name) => find(name, model.dimensions, 'dimension')))];
  if (query.grain) groups.splice(query.grainAt ?? 0, 0, query.grain);
  const field = (name: string): Metric | Dimension =>
    find(name, [...model.metrics, ...model.dimensions], 'metric or dimension');
  const isTime = (name: string): boolean => (query.grain ? ['time', query.grain].includes(name.toLowerCase()) : false);
  const grouped = (name: string): Metric | Group => {
    if (query.grain && isTime(name)) return query.grain;
    if (name === 'time' && !model.dimensions.some((each) => each.name === name))
      decline('"time" needs a grain, such as month.');
    const found = field(name);
    return isMetric(found) || groups.includes(found) ? found : decline(`The query is not grouped by ${found.name}.`);
  };

  const filters = (query.filters ?? []).map((filter) => ({ on: field(filter.field), filter }));
  const rowFilters = filters.flatMap(({ on, filter }) => (isMetric(on) ? [] : [{ on, filter }]));
  const valueFilters = filters.flatMap(({ on, filter }) => (isMetric(on) ? [{ on, filter }] : []));
  const order = query.order && { by: grouped(query.order.by), direction: query.order.direction };
  const per = [...new Set(query.limitPer?.map(grouped))].map((each) =>
    isMetric(each) ? decline(`A limit applies within a grouping, and ${each.name} is a metric.`) : each,
  );
  if (per.length > 0 && !query.limit) decline('limitPer needs a limit.');
  if (per.length > 0 && per.length === groups.length)
    decline('A limit within each group needs another grouping to rank.');

  const ordering = order && isMetric(order.by) ? [order.by] : [];
  const needed = [...new Set([...shown, ...valueFilters.map(({ on }) => on), ...ordering])];
  const plan = { query, shown, needed, groups, rowFilters, valueFilters, order, per };
  checkExclusions(plan, model);
  return plan;
}

export function isMetric(thing: Metric | Group): thing is Metric {
  return typeof thing === 'object' && 'kind' in thing;
}

/** The way from a metric's rows to a dimension, or the reason why there is none fit for the purpose. */
export function stepsTo(
  model: SemanticModel,
  metric: TableMetric,
  dimension: Dimension,
  purpose: 'grouped' | 'filtered',
): readonly Step[] {
  const route = routeTo(model, metric, dimension);
  const cannot = `${metric.name} cannot be ${purpose} by ${dimension.name}`;
  if (route.kind === 'unrelated') decline(`${cannot}: nothing relates the two.`);
  if (route.kind === 'ambiguous')
    decline(
      `${cannot}: they are related in more than one way (${route.keys.join(', ')}), and the model does not say which is meant.`,
    );
  if (purpose === 'grouped' && !toOneSteps(route))
    decline(
      `${cannot}: one row of ${metric.table} can have several values of ${dimension.name}, so it would be counted more than once.`,
    );
  return route.steps;
}

function find<T extends Named>(name: string, among: readonly T[], kind: string): T {
  const is = (word: string): boolean => word.toLowerCase() === name.toLowerCase();
  return (
    among.find((each) => is(each.name)) ??
    among.find((each) => each.names.some(is)) ??
    decline(`There is no ${kind} "${name}".${didYouMean(name, namesOf(among))}`)
  );
}

/** Revenue without Rock drops lines, and orders without Rock drops whole orders, so their ratio would mean nothing. */
function checkExclusions({ needed, rowFilters }: Plan, model: SemanticModel): void {
  for (const { on } of rowFilters.filter(({ filter }) => filter.op === 'not_in')) {
    for (const metric of needed) {
      const spread = tableMetricsOf(model, [metric]).map((part) =>
        stepsTo(model, part, on, 'filtered').some((step) => step.toMany),
      );
      if (new Set(spread).size > 1)
        decline(`${metric.name} cannot leave out a value of ${on.name}: its parts would lose different rows.`);
    }
  }
}
