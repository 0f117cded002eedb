import { Problem } from '../base/problem.js';
import type { Dialect } from '../sql/dialect.js';
import { summaryAggregates } from '../sql/functions.js';
import { getResolvedReference, type ResolvedSql } from '../sql/resolver/resolved-query.js';
import { type Column, isTimeOrDuration } from '../sql/schema.js';
import { argumentExprs, type ExprNode, type FunctionCallNode, findNodes, functionName } from '../sql/tree.js';

/**
 * MySQL and SQLite compute on the digits of a time, with no error: 01:30:00 and 00:45:00 add up to 17500 and to 1.
 * Throws a `Problem` for a statement that would do so.
 */
export function checkTimeArithmetic(resolved: ResolvedSql, { readsTimesAsDigits, hasDynamicTypes }: Dialect): void {
  if (!readsTimesAsDigits) return;
  const summed = findNodes<FunctionCallNode>(resolved.query, 'Function')
    .filter((call) => summaryAggregates.has(functionName(call)) && !functionName(call).includes('count'))
    .flatMap(argumentExprs);
  // With dynamic types a time may be stored as a count of seconds, and the difference of two is then right.
  const differences = hasDynamicTypes
    ? []
    : findNodes<NonNullable<ExprNode['BinaryOp']>>(resolved.query, 'BinaryOp')
        .filter(({ op }) => op === 'Minus')
        .map(({ right }) => right);
  const [column] = [...summed, ...differences].flatMap((expr) => timeColumns(expr, resolved));
  if (column) throw new Problem('time_used_as_number', { column: column.name });
}

/** The time columns whose values the expression passes on. */
function timeColumns(expr: ExprNode | undefined, resolved: ResolvedSql): Column[] {
  if (!expr) return [];
  const { Nested: nested, Case: choice, Function: call } = expr;
  const picks = call && /^(coalesce|ifnull|nullif|min|max)$/.test(functionName(call));
  const inner = [
    nested,
    choice?.else_result,
    ...(choice?.conditions.map(({ result }) => result) ?? []),
    ...(picks ? argumentExprs(call) : []),
  ];
  const origins = getResolvedReference(expr, resolved)?.fields.flatMap((field) => field.origins) ?? [];
  return [
    ...origins.map(({ column }) => column).filter(isTimeOrDuration),
    ...inner.flatMap((each) => timeColumns(each, resolved)),
  ];
}
