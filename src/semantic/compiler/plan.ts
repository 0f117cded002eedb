import { Problem, throwProblem } from '../../base/problem.js';
import type { Grain } from '../../text/periods/period.js';
import { type JoinStep, toOneSteps } from '../join-path.js';
import { findPathToDimension, isDefinedBy, picksAveragedDays } from '../metrics/metric-capabilities.js';
import { metricParts } from '../metrics/metric-parts.js';
import type { Dimension, Metric, MetricPart, SemanticModel } from '../model.js';
import { type MetricFilter, type MetricQuery, negatedOperators } from '../queries/metric-query.js';
import { listDateColumns } from '../queries/query-fields.js';
import { columnByRef } from '../schema-lookup.js';
import { withWrittenMetrics } from '../written-metrics/written-metrics.js';
import { adaptMetrics, checkPerDay } from './adapt-metrics.js';
import {
  checkTimeNotUsedAsNumber,
  checkTimePart,
  requireByName,
  requireField,
  requireGroups,
  withTimePartNumbers,
} from './fields.js';
import { findTargetField, isTargetMetric, type PlannedTarget, planTargets } from './target-measures.js';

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
  readonly targets: readonly PlannedTarget[];
  /** Of a target's period that is not over: its complete days, and all its days. */
  readonly targetDays?: { readonly gone: number; readonly total: number };
}

export function planMetricQuery(query: MetricQuery, defined: SemanticModel): MetricQueryPlan {
  const model = withWrittenMetrics(query, defined);
  const metrics = adaptMetrics(query, model);
  const named = [...new Set(query.metrics.map((name) => requireByName(name, metrics, 'metric')))];
  const targets = planTargets(query, named, model);
  const shown = named.filter((metric) => !targets.some(({ goal }) => goal.name === metric.name));
  const dimensions = requireGroups(query, model);
  const groups: Grouping[] = [...dimensions];
  if (query.grain) groups.splice(query.grainAt ?? 0, 0, query.grain);
  const field = (name: string): Metric | Dimension =>
    findTargetField(name, targets) ?? requireField(name, { ...model, metrics });
  const isTime = (name: string): boolean => (query.grain ? ['time', query.grain].includes(name.toLowerCase()) : false);
  const grouped = (name: string): Metric | Grouping => {
    if (query.grain && isTime(name)) return query.grain;
    if (name === 'time' && !model.dimensions.some((each) => each.name === name)) throwProblem('time_needs_grain');
    const found = field(name);
    if (isMetric(found)) return found;
    return (
      dimensions.find((each) => each.name === found.name) ?? throwProblem('not_grouped_by', { dimension: found.name })
    );
  };

  const filters = (query.filters ?? []).map((filter) => ({ on: field(filter.field), filter }));
  const rowFilters = filters.flatMap(({ on, filter }) =>
    isMetric(on) ? [] : [{ on, filter: withTimePartNumbers(filter, on) }],
  );
  const valueFilters = filters.flatMap(({ on, filter }) => (isMetric(on) ? [{ on, filter }] : []));
  const order = query.order && { by: grouped(query.order.by), direction: query.order.direction };
  const per = [...new Set(query.limitPer?.map(grouped))].map((each) =>
    isMetric(each) ? throwProblem('limit_within_metric', { metric: each.name }) : each,
  );
  if (per.length > 0 && !query.limit) throwProblem('limit_per_needs_limit');
  if (per.length > 0 && per.length === groups.length) throwProblem('limit_per_needs_grouping');

  const ordering = order && isMetric(order.by) ? [order.by] : [];
  const needed = [
    ...new Set([...shown, ...targets.map(({ goal }) => goal), ...valueFilters.map(({ on }) => on), ...ordering]),
  ].filter((metric) => !isTargetMetric(metric));
  const plan = {
    query,
    selectedMetrics: shown,
    requiredMetrics: needed,
    groups,
    rowFilters,
    valueFilters,
    order,
    limitPartitions: per,
    targets,
  };
  checkPerDay(query, shown);
  checkOperandsAreNumbers(plan);
  checkColumnsAreNotTimes(plan, model);
  checkExclusions(plan, model);
  checkGroupsAreWhole(plan);
  return plan;
}

/** The metrics that have a column in the result. */
export function shownMetrics({ selectedMetrics, targets }: MetricQueryPlan): Metric[] {
  return [...selectedMetrics, ...targets.flatMap(({ target, attainment, gap }) => [target, attainment, gap])];
}

export function isMetric(item: Metric | Grouping): item is Metric {
  return typeof item === 'object' && 'parts' in item;
}

/** The join path from a metric's table to a dimension. Throws a `Problem` if no path is safe for the purpose. */
export function requireJoinPath(
  model: SemanticModel,
  metric: MetricPart,
  dimension: Dimension,
  purpose: 'grouped' | 'filtered',
): readonly JoinStep[] {
  checkTimePart(metric, dimension);
  const route = findPathToDimension(model, metric, dimension);
  const names = { metric: metric.name, dimension: dimension.name };
  if (route.kind === 'unrelated') throw new Problem('dimension_unrelated', { ...names, purpose });
  if (route.kind === 'ambiguous')
    throw new Problem('dimension_ambiguous', { ...names, purpose, keys: route.keys.join(', ') });
  if (picksAveragedDays(metric, dimension, route.steps)) throw new Problem('dimension_picks_days', names);
  if (purpose === 'grouped' && !toOneSteps(route))
    throw new Problem('dimension_fans_out', { ...names, table: metric.table });
  return route.steps;
}

function checkOperandsAreNumbers({ requiredMetrics, groups, rowFilters }: MetricQueryPlan): void {
  const dimensions = [...groups.filter((each) => typeof each !== 'string'), ...rowFilters.map(({ on }) => on)];
  for (const each of [...metricParts(requiredMetrics), ...dimensions]) checkTimeNotUsedAsNumber(each);
  for (const { name, textUsedAsNumber: column } of metricParts(requiredMetrics))
    if (column) throwProblem('definition_uses_text_as_number', { name, column });
}

/** Only a period knows a time's zone and stored form, and that a day lasts until midnight. A plain date has neither. */
function checkColumnsAreNotTimes({ groups, rowFilters }: MetricQueryPlan, model: SemanticModel): void {
  const tested = rowFilters.flatMap(({ on, filter }) => (filter.op.endsWith('empty') ? [] : [on]));
  for (const { name, column, reads } of [...groups.filter((each) => typeof each !== 'string'), ...tested]) {
    if (!column || !reads[0] || !model.source) continue;
    const storage = listDateColumns(model).find((each) => each.name === name)?.time.storage ?? 'date';
    const isTime = storage !== 'date' && storage !== 'unknown';
    if (isTime || columnByRef(model.source.schema, reads[0]).type === 'datetime')
      throwProblem('time_needs_period', { column: name });
  }
}

/**
 * Excluding the genre Rock removes lines from revenue but whole orders from an order count, so their ratio would be
 * meaningless.
 */
function checkExclusions({ requiredMetrics, rowFilters }: MetricQueryPlan, model: SemanticModel): void {
  for (const { on } of rowFilters.filter(({ filter }) => negatedOperators[filter.op])) {
    for (const metric of requiredMetrics.filter(({ parts }) => parts.length > 1)) {
      const crossesToMany = metric.parts.map((part) =>
        requireJoinPath(model, part, on, 'filtered').some((step) => step.toMany),
      );
      if (new Set(crossesToMany).size > 1)
        throwProblem('exclusion_unsafe', { metric: metric.name, dimension: on.name });
    }
  }
}

/** If "orders" counts paid ones, then orders by status would show no cancelled ones and not say so. */
function checkGroupsAreWhole({ requiredMetrics, groups }: MetricQueryPlan): void {
  for (const group of groups.filter((each) => typeof each !== 'string')) {
    const part = metricParts(requiredMetrics).find((each) => isDefinedBy(each, group));
    if (part) throwProblem('dimension_defines_metric', { metric: part.name, dimension: group.name });
  }
}
