import type { Dialect } from '../../../../sql/dialect.js';
import type { Metric } from '../../../model.js';
import type { Grouping, MetricQueryPlan } from '../../plan.js';

export interface MetricSortKey {
  readonly by: Metric | Grouping;
  readonly direction: 'asc' | 'desc';
}

/** The SQL for a sort key. */
export interface SortExpression {
  /** The SQL when the key is a whole ORDER BY term. */
  readonly name: string;
  /** The SQL for use inside an expression. Undefined if the key is never NULL. */
  readonly nullable?: string;
}

/**
 * The order that decides which rows a limit keeps: the one asked for, or else the first metric from the largest down.
 * With no limit, time and bands come first. Groups settle every tie.
 */
export function rankingSortKeys({
  query,
  order,
  selectedMetrics,
  groups,
  limitPartitions,
}: MetricQueryPlan): MetricSortKey[] {
  const time = ascending(groups.filter(isOrdered));
  const largest = selectedMetrics.slice(0, 1).map((by) => ({ by, direction: 'desc' as const }));
  const asked = order ? [order] : [];
  const sorts = [...asked, ...(query.limit ? [...largest, ...time] : [...time, ...largest]), ...ascending(groups)];
  return dropRedundantSortKeys(
    sorts.filter(({ by }) => !limitPartitions.some((group) => group === by)),
    groups.filter((group) => !limitPartitions.includes(group)),
  );
}

/** The order of the groups within each of which a limit applies. */
export function partitionSortKeys({ order, limitPartitions }: MetricQueryPlan): MetricSortKey[] {
  return dropRedundantSortKeys(
    [...(order && limitPartitions.some((group) => group === order.by) ? [order] : []), ...ascending(limitPartitions)],
    limitPartitions,
  );
}

/** NULL comes last either way. */
export function writeOrderBy(
  sorts: readonly MetricSortKey[],
  toSortExpression: (by: Metric | Grouping) => SortExpression,
  { nullsSort }: Dialect,
): string[] {
  return sorts.flatMap(({ by, direction }) => {
    const { name, nullable } = toSortExpression(by);
    const term = direction === 'desc' ? `${name} DESC` : name;
    if (nullable && nullsSort === 'lowest' && direction === 'asc') return [`${nullable} IS NULL`, term];
    return nullable && nullsSort === 'highest' && direction === 'desc' ? [`${term} NULLS LAST`] : [term];
  });
}

/** Whether its values have an order of their own, as months, hours and bands do. */
export function isOrdered(group: Grouping): boolean {
  return typeof group === 'string' || Boolean(group.timePart ?? group.bands);
}

function ascending(groups: readonly Grouping[]): MetricSortKey[] {
  return groups.map((by) => ({ by, direction: 'asc' }));
}

/** Removes duplicate keys, and any key after all groupings, which already determine the order. */
function dropRedundantSortKeys(sorts: readonly MetricSortKey[], groups: readonly Grouping[]): MetricSortKey[] {
  const kept: MetricSortKey[] = [];
  const isKept = (by: Metric | Grouping): boolean => kept.some((sort) => sort.by === by);
  for (const sort of sorts) if (!groups.every(isKept) && !isKept(sort.by)) kept.push(sort);
  return kept;
}
