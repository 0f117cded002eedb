import type { Cell, Result } from '../../results/result.js';
import { isMetric, type Plan } from '../plan.js';
import { isAdditive, isZeroWhenEmpty, type ModelSource } from './measure.js';
import { rankingOf } from './order.js';

/** Where a top N ends. */
interface Cut {
  readonly limit: number;
  /** The name of the metric that decides it. */
  readonly by: string;
}

/** Nothing, unless a metric that is shown decides which groups are kept. */
export function cutOf(plan: Plan): Cut | undefined {
  const { limit } = plan.query;
  const by = rankingOf(plan)[0]?.by;
  return limit && by && isMetric(by) && plan.shown.includes(by) ? { limit, by: by.name } : undefined;
}

/** Drops the runner-up of each ranking, and marks the result if one of them equals the last row kept. */
export function applyCut(result: Result, limit: number, at: number, width: number): Result {
  const placed = result.columns.length > width;
  const isKept = (row: readonly Cell[], index: number): boolean => (placed ? Number(row[width]) : index + 1) <= limit;
  const tied = result.rows.some((row, index) => !isKept(row, index) && isSame(row[at], result.rows[index - 1]?.[at]));
  const rows = result.rows.filter(isKept).map((row) => row.slice(0, width));
  return { ...result, rows, truncated: result.truncated && (placed || rows.length < limit), ...(tied && { tied }) };
}

/** Whether it looks for the smallest sums or counts, which a group with no rows would have had. */
export function seeksLeast(plan: Plan, source: ModelSource): boolean {
  const { order, valueFilters, groups, query } = plan;
  const sought = [
    ...(query.limit && order?.direction === 'asc' && isMetric(order.by) ? [order.by] : []),
    ...valueFilters.filter(({ filter }) => filter.op.startsWith('<')).map(({ on }) => on),
  ];
  return (
    groups.length > 0 &&
    sought.some((metric) => isAdditive(metric, source) || (metric.kind === 'table' && isZeroWhenEmpty(metric, source)))
  );
}

/** PostgreSQL may write equal numbers with different trailing zeros. */
function isSame(a: Cell | undefined, b: Cell | undefined): boolean {
  const trimmed = (cell: string): string => (cell.includes('.') ? cell.replace(/\.?0*$/, '') : cell);
  return typeof a === 'string' && typeof b === 'string' && trimmed(a) === trimmed(b);
}
