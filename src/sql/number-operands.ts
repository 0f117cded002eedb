import type { Dialect } from './dialect.js';
import { summaryAggregates } from './functions.js';
import type { Column } from './schema.js';
import { argumentExprs, type ExprNode, findExprs, functionName } from './tree.js';

/** The expressions whose values are added, subtracted, summed or averaged as plain numbers. */
export function findNumberOperands(node: unknown): ExprNode[] {
  const terms = findExprs(node, 'BinaryOp')
    .filter(({ op, left, right }) => (op === 'Plus' || op === 'Minus') && !('Interval' in left || 'Interval' in right))
    .flatMap(({ left, right }) => [left, right]);
  return [...findSummedOperands(node), ...terms.flatMap(passedOnExprs)];
}

/** Like `findNumberOperands`, with the factors of products and the values of percentiles too. */
export function findAggregatedNumbers(node: unknown): ExprNode[] {
  const factors = findExprs(node, 'BinaryOp')
    .filter(({ op }) => op === 'Multiply' || op === 'Divide')
    .flatMap(({ left, right }) => [left, right]);
  const ranked = findExprs(node, 'Function')
    .filter((call) => /^(median|percentile)$/.test(functionName(call)))
    .flatMap(argumentExprs);
  return [...findNumberOperands(node), ...[...factors, ...ranked].flatMap(passedOnExprs)];
}

export function findSummedOperands(node: unknown): ExprNode[] {
  return findExprs(node, 'Function')
    .filter((call) => summaryAggregates.has(functionName(call)) && !/count|uniq|distinct/.test(functionName(call)))
    .flatMap(argumentExprs)
    .flatMap(passedOnExprs);
}

/** The innermost expressions whose values the expression passes on unchanged. */
export function passedOnExprs(expr: ExprNode | undefined): ExprNode[] {
  if (!expr) return [];
  const { Nested: nested, Case: choice, Function: call } = expr;
  if (nested) return passedOnExprs(nested);
  if (choice) return [choice.else_result, ...choice.conditions.map(({ result }) => result)].flatMap(passedOnExprs);
  const picks = call && /^(coalesce|ifnull|nullif|min|max|lag|lead)$/.test(functionName(call));
  return picks ? argumentExprs(call).flatMap(passedOnExprs) : [expr];
}

/** The name of the function, if the expression is one of SQLite's that write a time as text. */
export function timeTextFunction({ Function: call }: ExprNode, { hasDynamicTypes }: Dialect): string | undefined {
  const name = call && functionName(call);
  return hasDynamicTypes && name && /^(date|time|datetime)$/.test(name) ? `${name}()` : undefined;
}

/** Whether only its values can show that arithmetic on the column would use the first digits of a time. */
export function mayHoldTimeText({ type }: Column, { readsTimesAsDigits, hasDynamicTypes }: Dialect): boolean {
  return readsTimesAsDigits && (hasDynamicTypes ? type !== 'number' : type === 'text');
}

/** `2026-03-01 08:00`, `2026/3/1` or `08:00`, which as numbers are 2026 and 8. */
export function isTimeText(value: string): boolean {
  return /^(\d{4}[-/]|\d\d?[-/]\d\d?[-/]|\d\d?:)\d/.test(value);
}
