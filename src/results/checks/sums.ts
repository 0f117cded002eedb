import type { Access } from '../../access/access.js';
import { parseQuery } from '../../guard/parse.js';
import { argumentExprs, type Expr, findAll, functionName } from '../../guard/tree.js';
import type { Result } from '../result.js';
import { shapeOf } from '../shape.js';
import { unnested } from './expressions.js';
import { scopesOf } from './scopes.js';

/** Marks the columns of written SQL whose rows are known to add up, so that they can have a total and an "Other". */
export function withSums(result: Result, sql: string, { dialect, schema }: Access): Result {
  const { query } = parseQuery(sql, dialect.grammar);
  const items = query.body.Select?.projection ?? [];
  const scope = scopesOf(query, schema).find(({ select }) => select === query.body.Select);
  // A linking table counts one thing under several groups, and a sum over dates may be of a balance.
  const plain = scope?.sources.every(({ table }) => table?.primaryKey.length === 1) && !scope.select.distinct;
  if (!plain || items.length !== result.columns.length || result.rows.length < 2 || shapeOf(result).time) return result;
  const columns = result.columns.map((column, at) => {
    const expr = items[at]?.ExprWithAlias?.expr ?? items[at]?.UnnamedExpr;
    return expr && isSum(expr) ? { ...column, additive: true } : column;
  });
  return { ...result, columns };
}

function isSum(expr: Expr): boolean {
  const call = unnested(expr).Function;
  if (!call || call.over || findAll(call, 'duplicate_treatment').includes('Distinct')) return false;
  const [first] = argumentExprs(call);
  return (
    ['sum', 'count'].includes(functionName(call)) ||
    (functionName(call) === 'round' && first !== undefined && isSum(first))
  );
}
