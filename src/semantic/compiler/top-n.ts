import type { Cell, Result } from '../../sql/result.js';
import { isMetric, type MetricQueryPlan, shownMetrics } from './plan.js';
import { rankingSortKeys } from './sql/syntax/order-by.js';

interface TopN {
  readonly limit: number;
  /** The name of the metric that is ranked. */
  readonly by: string;
}

/** Returns undefined unless the query has a limit and ranks by a selected metric. */
export function findTopN(plan: MetricQueryPlan): TopN | undefined {
  const { limit } = plan.query;
  const by = rankingSortKeys(plan)[0]?.by;
  return limit && by && isMetric(by) && shownMetrics(plan).includes(by) ? { limit, by: by.name } : undefined;
}

/** Drops the extra row of each ranking, and sets `tied` if one equals the last row kept. */
export function applyTopN(result: Result, limit: number, columnIndex: number, width: number): Result {
  const hasRankColumn = result.columns.length > width;
  const isKept = (row: readonly Cell[], index: number): boolean =>
    (hasRankColumn ? Number(row[width]) : index + 1) <= limit;
  const tied = result.rows.some(
    (row, index) => !isKept(row, index) && isSame(row[columnIndex], result.rows[index - 1]?.[columnIndex]),
  );
  const rows = result.rows.filter(isKept).map((row) => row.slice(0, width));
  return {
    ...result,
    rows,
    truncated: result.truncated && (hasRankColumn || rows.length < limit),
    ...(tied && { tied }),
  };
}

/** Whether the query asks for the smallest sums or counts. Groups with no rows would rank first, but are missing. */
export function asksForSmallest(plan: MetricQueryPlan): boolean {
  const { order, valueFilters, groups, query } = plan;
  const minimized = [
    ...(query.limit && order?.direction === 'asc' && isMetric(order.by) ? [order.by] : []),
    ...valueFilters.filter(({ filter }) => filter.op.startsWith('<')).map(({ on }) => on),
  ];
  return groups.length > 0 && minimized.some((metric) => metric.additivity === 'sum' || metric.isZeroWhenEmpty);
}

/** PostgreSQL may write equal numbers with different trailing zeros. */
function isSame(a: Cell | undefined, b: Cell | undefined): boolean {
  const trimmed = (cell: string): string => (cell.includes('.') ? cell.replace(/\.?0*$/, '') : cell);
  return typeof a === 'string' && typeof b === 'string' && trimmed(a) === trimmed(b);
}
