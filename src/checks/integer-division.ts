import type { ParsedSql } from '../sql/parser/parse.js';
import { argumentExprs, type ExprNode, type FunctionCallNode, functionName, type QueryNode } from '../sql/tree.js';
import type { CheckFinding } from './check-finding.js';
import {
  findOutsideSubqueries,
  isCommonAggregateCall,
  nodeSourceText,
  sqlTypeName,
  stripParentheses,
  walkOutsideSubqueries,
} from './sql-analysis/expressions.js';
import {
  definingExpression,
  resolveColumnUse,
  type SelectScope,
  traceToStoredColumn,
} from './sql-analysis/select-scopes.js';

type BinaryOperation = NonNullable<ExprNode['BinaryOp']>;

/** The nodes that the guard's tree does not name. */
interface ExtraExprNodes {
  readonly Case?: { conditions: readonly { result: ExprNode }[]; else_result?: ExprNode };
  readonly Subquery?: QueryNode;
}

const integerTypePattern = /^(tiny|small|medium|big)?(int(eger)?[248]?|serial)\b/;

/** Divisions of one whole number by another, which SQLite and PostgreSQL round towards zero. */
export function checkIntegerDivision(
  scopes: readonly SelectScope[],
  parsed: ParsedSql,
  engine: string,
): CheckFinding[] {
  if (engine !== 'sqlite' && engine !== 'postgresql') return [];
  return scopes.flatMap((scope) => {
    const found: CheckFinding[] = [];
    const deliberate = new Set<unknown>();
    walkOutsideSubqueries(scope.select, (key, value) => {
      const rounded = deliberatelyTruncatedOperand(key, value);
      if (rounded) deliberate.add(stripParentheses(rounded).BinaryOp);
      const { left, op, right } = value as BinaryOperation;
      if (key !== 'BinaryOp' || op !== 'Divide' || deliberate.has(value)) return;
      if (!isIntegerExpr(left, scope) || !isIntegerExpr(right, scope)) return;
      const expression = nodeSourceText(value, parsed);
      // `age / 10` may be deliberate, to group values into ranges.
      const certain =
        !stripParentheses(right).Value ||
        findOutsideSubqueries<FunctionCallNode>(left, 'Function').some(isCommonAggregateCall);
      const repair = `${expression} divides one integer by another, which drops the fraction on this engine. Multiply the dividend by 1.0 first.`;
      found.push({ kind: 'integer_division', expression, certain, repair });
    });
    return found;
  });

  function isIntegerExpr(written: ExprNode, scope: SelectScope): boolean {
    const expr: ExprNode & ExtraExprNodes = stripParentheses(written);
    const all = (parts: readonly (ExprNode | undefined)[]): boolean =>
      parts.every((part) => !part || isIntegerExpr(part, scope));
    if (expr.Value)
      return expr.Value.literal === 'number' ? /^\d+$/.test(expr.Value.text) : /^null$/i.test(expr.Value.text);
    if (expr.Cast) return integerTypePattern.test(sqlTypeName(expr.Cast.data_type));
    if (expr.UnaryOp) return all([expr.UnaryOp.expr]);
    if (expr.Case) return all([...expr.Case.conditions.map(({ result }) => result), expr.Case.else_result]);
    if (expr.Function) return isIntegerCall(expr.Function, scope);
    if (expr.BinaryOp) {
      const arithmetic = /^(Plus|Minus|Multiply|Divide|Modulo)$/.test(String(expr.BinaryOp.op));
      return arithmetic
        ? all([expr.BinaryOp.left, expr.BinaryOp.right])
        : /^(Eq|NotEq|[GL]t(Eq)?)$/.test(String(expr.BinaryOp.op));
    }
    const inner = scopes.find(({ select }) => select === expr.Subquery?.body.Select);
    const [item] = inner?.select.projection ?? [];
    const use = resolveColumnUse(expr, scope);
    const [defined, where] = inner
      ? [item?.UnnamedExpr ?? item?.ExprWithAlias?.expr, inner]
      : [use && definingExpression(use), use?.source.inner];
    if (defined && where && !traceToStoredColumn(use)) return isIntegerExprCached(defined, where);
    return integerTypePattern.test(traceToStoredColumn(use)?.column.nativeType ?? '');
  }

  function isIntegerCall(call: FunctionCallNode, scope: SelectScope): boolean {
    const name = functionName(call);
    const parts = argumentExprs(call);
    if (/^(count|length|row_number|rank|dense_rank)$/.test(name)) return true;
    if (name === 'sum' && engine === 'postgresql') {
      // PostgreSQL's sum of bigints, which counts are, is numeric.
      const wide = parts.some((part) => {
        const use = resolveColumnUse(part, scope);
        return (
          findOutsideSubqueries<FunctionCallNode>([part, use && definingExpression(use)], 'Function').some(
            isCommonAggregateCall,
          ) || /big|8/.test(traceToStoredColumn(use)?.column.nativeType ?? '')
        );
      });
      if (wide) return false;
    }
    const results = /^(nullif|lag|lead)$/.test(name) ? parts.slice(0, 1) : name === 'iif' ? parts.slice(1) : parts;
    return (
      /^(sum|min|max|abs|coalesce|ifnull|nullif|iif|lag|lead)$/.test(name) &&
      results.every((part) => isIntegerExpr(part, scope))
    );
  }

  /** Without a cache, a column used twice in each of several CTEs would double the work at every level. */
  function isIntegerExprCached(expr: ExprNode, scope: SelectScope): boolean {
    const isInteger = integerExprCache.get(expr) ?? isIntegerExpr(expr, scope);
    integerExprCache.set(expr, isInteger);
    return isInteger;
  }
}

const integerExprCache = new WeakMap<ExprNode, boolean>();

/** The operand that a node rounds down on purpose: `floor(a / b)`, `cast(a / b as int)`, `year / 10 * 10`. */
function deliberatelyTruncatedOperand(key: string, value: unknown): ExprNode | undefined {
  if (key === 'Floor') return (value as { expr: ExprNode }).expr;
  const cast = key === 'Cast' ? (value as ExprNode['Cast']) : undefined;
  if (cast) return integerTypePattern.test(sqlTypeName(cast.data_type)) ? cast.expr : undefined;
  if (key !== 'BinaryOp') return undefined;
  const { left, op, right } = value as BinaryOperation;
  const undone =
    op === 'Multiply' && right.Value && stripParentheses(left).BinaryOp?.right.Value?.text === right.Value.text;
  return undone ? left : undefined;
}
