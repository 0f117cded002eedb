import type { SemanticModel } from '../semantic/model.js';
import type { Dialect } from '../sql/dialect.js';
import type { ParsedSql } from '../sql/parser/parse.js';
import { traceColumnInputs } from '../sql/resolver/column-sources.js';
import type { SelectBlock } from '../sql/resolver/resolved-query.js';
import { argumentExprs, type ExprNode, type FunctionCallNode, functionName } from '../sql/tree.js';
import type { CheckFinding } from './check-finding.js';
import { groupingKeys } from './joins/cardinality.js';
import {
  type BlockValue,
  type ColumnUse,
  definingValue,
  getColumnUse,
  outputValue,
  traceToStoredColumn,
} from './sql-analysis/column-uses.js';
import {
  containsAggregate,
  findOutsideSubqueries,
  nodeSourceText,
  sqlTypeName,
  stripParentheses,
  walkOutsideSubqueries,
} from './sql-analysis/expressions.js';
import { type TimeFormContext, timeFormOf, timeReadingsOf } from './time/time-forms.js';
import { findDeclaredTimeColumn } from './time/time-predicates.js';

type BinaryOperation = NonNullable<ExprNode['BinaryOp']>;

const integerTypePattern = /^(tiny|small|medium|big)?(int(eger)?[248]?|serial)\b/;

/** Divisions of one whole number by another, which SQLite, PostgreSQL and Trino round towards zero. */
export function checkIntegerDivision(
  blocks: readonly SelectBlock[],
  parsed: ParsedSql,
  { truncatesIntegerDivision, grammar }: Dialect,
  model: SemanticModel,
): CheckFinding[] {
  if (!truncatesIntegerDivision) return [];
  return blocks.flatMap((block) => {
    const found: CheckFinding[] = [];
    const deliberate = new Set<unknown>();
    walkOutsideSubqueries(block.select, (key, value) => {
      const rounded = deliberatelyTruncatedOperand(key, value);
      if (rounded) deliberate.add(stripParentheses(rounded).BinaryOp);
      for (const { expr } of timeReadingsOf({ [key]: value })) deliberate.add(stripParentheses(expr).BinaryOp);
      const { left, op, right } = value as BinaryOperation;
      if (key !== 'BinaryOp' || op !== 'Divide' || deliberate.has(value)) return;
      if (!isIntegerExpr(left, block) || !isIntegerExpr(right, block)) return;
      if (stripParentheses(right).Value && (!isShownFigure(value, block) || isStoredTime(left, block, model))) return;
      const expression = nodeSourceText(value, parsed);
      // `minutes / 60` may be deliberate, to give whole hours.
      const certain = !stripParentheses(right).Value || containsAggregate(left, block);
      const repair = `${expression} divides one integer by another, which drops the fraction on this engine. Multiply the dividend by 1.0 first.`;
      found.push({ kind: 'integer_division', expression, certain, repair });
    });
    return found;
  });

  function isIntegerExpr(written: ExprNode, block: SelectBlock): boolean {
    const expr = stripParentheses(written);
    const all = (parts: readonly (ExprNode | undefined)[]): boolean =>
      parts.every((part) => !part || isIntegerExpr(part, block));
    if (expr.Value)
      return expr.Value.literal === 'number' ? /^\d+$/.test(expr.Value.text) : /^null$/i.test(expr.Value.text);
    if (expr.Cast) return integerTypePattern.test(sqlTypeName(expr.Cast.data_type));
    if (expr.UnaryOp) return all([expr.UnaryOp.expr]);
    if (expr.Case) return all([...expr.Case.conditions.map(({ result }) => result), expr.Case.else_result]);
    if (expr.Function) return isIntegerCall(expr.Function, block);
    if (expr.BinaryOp) {
      const arithmetic = /^(Plus|Minus|Multiply|Divide|Modulo)$/.test(String(expr.BinaryOp.op));
      return arithmetic
        ? all([expr.BinaryOp.left, expr.BinaryOp.right])
        : /^(Eq|NotEq|[GL]t(Eq)?)$/.test(String(expr.BinaryOp.op));
    }
    const inner = expr.Subquery && block.statement.shapes.get(expr.Subquery)?.inner;
    const [output] = inner?.outputs ?? [];
    if (inner && output) return isIntegerValue(outputValue(output, inner), inner);
    return isIntegerColumn(getColumnUse(expr, block), block);
  }

  function isIntegerValue({ expr, column }: BlockValue, block: SelectBlock): boolean {
    return expr ? isIntegerExprCached(expr, block) : isIntegerColumn(column, block);
  }

  function isIntegerColumn(use: ColumnUse | undefined, block: SelectBlock): boolean {
    const stored = traceToStoredColumn(use, block);
    if (stored) return integerTypePattern.test(stored.column.nativeType);
    const [defined, inner] = [use && definingValue(use), use?.source.inner];
    return defined !== undefined && inner !== undefined && isIntegerValue(defined, inner);
  }

  function isIntegerCall(call: FunctionCallNode, block: SelectBlock): boolean {
    const name = functionName(call);
    const parts = argumentExprs(call);
    if (/^(count|length|row_number|rank|dense_rank)$/.test(name)) return true;
    if (name === 'sum' && grammar.parser === 'postgresql') {
      // PostgreSQL's sum of bigints, which counts are, is numeric.
      const wide = parts.some((part) => {
        const use = getColumnUse(part, block);
        return (
          containsAggregate([part, use && definingValue(use)?.expr], block) ||
          /big|8/.test(traceToStoredColumn(use, block)?.column.nativeType ?? '')
        );
      });
      if (wide) return false;
    }
    const results = /^(nullif|lag|lead)$/.test(name) ? parts.slice(0, 1) : name === 'iif' ? parts.slice(1) : parts;
    return (
      /^(sum|min|max|abs|coalesce|ifnull|nullif|iif|lag|lead)$/.test(name) &&
      results.every((part) => isIntegerExpr(part, block))
    );
  }

  /** Without a cache, a column used twice in each of several CTEs would double the work at every level. */
  function isIntegerExprCached(expr: ExprNode, block: SelectBlock): boolean {
    const isInteger = integerExprCache.get(expr) ?? isIntegerExpr(expr, block);
    integerExprCache.set(expr, isInteger);
    return isInteger;
  }
}

/** A division by a constant that is no figure of the result gives a position, as for a median, or a range to group by. */
function isShownFigure(division: unknown, block: SelectBlock): boolean {
  const { statement } = block;
  const isIn = (values: readonly { expr?: ExprNode }[]): boolean =>
    values.some(({ expr }) => findOutsideSubqueries(expr, 'BinaryOp').includes(division));
  const shown = statement.shapes.get(statement.query)?.fields ?? [];
  return !isIn(groupingKeys(block)) && isIn(shown.flatMap((field) => traceColumnInputs(field, statement)));
}

/** Dividing a time that is kept in a number changes its unit: milliseconds to seconds, or days to months. */
function isStoredTime(expr: ExprNode, { statement }: SelectBlock, model: SemanticModel): boolean {
  const storageOf: TimeFormContext['storageOf'] = (table, column) =>
    findDeclaredTimeColumn(table, column, model)?.storage;
  return timeFormOf(expr, { resolved: statement, storageOf })?.source !== undefined;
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
