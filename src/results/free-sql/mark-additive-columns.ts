import type { Access } from '../../access/access.js';
import { stripParentheses } from '../../checks/sql-analysis/expressions.js';
import { resolveSelectBlocks } from '../../checks/sql-analysis/select-blocks.js';
import { parseSqlQuery } from '../../sql/parser/parse.js';
import type { Result } from '../../sql/result.js';
import { argumentExprs, type ExprNode, findNodes, functionName, selectItemExpr } from '../../sql/tree.js';
import { inferResultShape } from '../result-shape.js';

/**
 * Marks the columns of model-written SQL that are known to be additive, so that they can have a total and an "Other"
 * group.
 */
export function markAdditiveColumns(result: Result, sql: string, access: Pick<Access, 'schema' | 'dialect'>): Result {
  const parsed = parseSqlQuery(sql, access.dialect.grammar);
  const { query } = parsed;
  const items = query.body.Select?.projection ?? [];
  const block = resolveSelectBlocks(parsed, access).find(({ select }) => select === query.body.Select);
  // A linking table counts one thing under several groups, and a sum over dates may be of a balance.
  const plain = block?.sources.every(({ use }) => use?.table.primaryKey.length === 1) && !block.select.distinct;
  if (!plain || items.length !== result.columns.length || result.rows.length < 2 || inferResultShape(result).time)
    return result;
  const columns = result.columns.map((column, at) => {
    const expr = selectItemExpr(items[at]);
    return expr && isAdditiveExpr(expr) && column.additive !== false ? { ...column, additive: true } : column;
  });
  return { ...result, columns };
}

function isAdditiveExpr(expr: ExprNode): boolean {
  const { Function: call, BinaryOp: binary } = stripParentheses(expr);
  if (binary?.op === 'Divide' && binary.right.Value) return isAdditiveExpr(binary.left);
  if (!call || call.over || findNodes(call, 'duplicate_treatment').includes('Distinct')) return false;
  const [first] = argumentExprs(call);
  return (
    ['sum', 'count'].includes(functionName(call)) ||
    (functionName(call) === 'round' && first !== undefined && isAdditiveExpr(first))
  );
}
