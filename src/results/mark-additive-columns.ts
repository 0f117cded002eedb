import type { Access } from '../access/access.js';
import { stripParentheses } from '../checks/sql-analysis/expressions.js';
import { buildSelectScopes } from '../checks/sql-analysis/select-scopes.js';
import { parseSqlQuery } from '../sql/parser/parse.js';
import type { Result } from '../sql/result.js';
import { argumentExprs, type ExprNode, findNodes, functionName } from '../sql/tree.js';
import { inferResultShape } from './result-shape.js';

/**
 * Marks the columns of model-written SQL that are known to be additive, so that they can have a total and an "Other"
 * group.
 */
export function markAdditiveColumns(result: Result, sql: string, { dialect, schema }: Access): Result {
  const { query } = parseSqlQuery(sql, dialect.grammar);
  const items = query.body.Select?.projection ?? [];
  const scope = buildSelectScopes(query, schema).find(({ select }) => select === query.body.Select);
  // A linking table counts one thing under several groups, and a sum over dates may be of a balance.
  const plain = scope?.sources.every(({ table }) => table?.primaryKey.length === 1) && !scope.select.distinct;
  if (!plain || items.length !== result.columns.length || result.rows.length < 2 || inferResultShape(result).time)
    return result;
  const columns = result.columns.map((column, at) => {
    const expr = items[at]?.ExprWithAlias?.expr ?? items[at]?.UnnamedExpr;
    return expr && isAdditiveExpr(expr) ? { ...column, additive: true } : column;
  });
  return { ...result, columns };
}

function isAdditiveExpr(expr: ExprNode): boolean {
  const call = stripParentheses(expr).Function;
  if (!call || call.over || findNodes(call, 'duplicate_treatment').includes('Distinct')) return false;
  const [first] = argumentExprs(call);
  return (
    ['sum', 'count'].includes(functionName(call)) ||
    (functionName(call) === 'round' && first !== undefined && isAdditiveExpr(first))
  );
}
