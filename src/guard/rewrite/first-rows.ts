import { findAggregateCalls } from '../../sql/functions.js';
import type { ResolvedSql, TableUse } from '../../sql/resolver/resolved-query.js';
import { type ExprNode, findNodes, groupByKeys, selectedExprs } from '../../sql/tree.js';

/**
 * The LIMIT of a SELECT that only takes the first rows of this table. Repeated inside the table's subquery, it stops
 * an engine that would first copy every row that a row rule allows.
 */
export function firstRowsLimit({ block, node }: TableUse, { tokens, grammar }: ResolvedSql): number | undefined {
  const { select, query } = block;
  if (!grammar.copiesSubqueries) return undefined;
  const [from, ...others] = select.from ?? [];
  const keepsEveryRow =
    from?.relation.Table === node &&
    others.length === 0 &&
    (from.joins ?? []).every(({ join_operator: kind }) => /^Left(Outer)?$/.test(Object.keys(kind as object).join())) &&
    !(select.selection || select.distinct || select.having || select.qualify || select.group_by.All) &&
    groupByKeys(select).length + findAggregateCalls(selectedExprs(select), grammar).length === 0 &&
    findNodes(select.projection, 'over').length === 0;
  if (!keepsEveryRow || !query || query.order_by || query.fetch) return undefined;
  const clause = findNodes<{ limit?: ExprNode; offset?: unknown; limit_by?: unknown[] }>(
    query.limit_clause,
    'LimitOffset',
  )[0];
  const text = tokens[clause?.limit?.Value?.token ?? -1]?.text ?? '';
  return /^\d{1,9}$/.test(text) && !clause?.offset && !clause?.limit_by?.length ? Number(text) : undefined;
}
