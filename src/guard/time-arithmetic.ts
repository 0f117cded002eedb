import { Problem } from '../base/problem.js';
import type { Dialect } from '../sql/dialect.js';
import { findSummedOperands, passedOnExprs } from '../sql/number-operands.js';
import { getResolvedReference, type ResolvedSql } from '../sql/resolver/resolved-query.js';
import { isTimeOrDuration } from '../sql/schema.js';
import { findExprs } from '../sql/tree.js';

/**
 * MySQL and SQLite compute on the digits of a time, with no error: 01:30:00 and 00:45:00 add up to 17500 and to 1.
 * Throws a `Problem` for a statement that would do so.
 */
export function checkTimeArithmetic(resolved: ResolvedSql, { readsTimesAsDigits, hasDynamicTypes }: Dialect): void {
  if (!readsTimesAsDigits) return;
  // With dynamic types a time may be stored as a count of seconds, and the difference of two is then right.
  const differences = hasDynamicTypes
    ? []
    : findExprs(resolved.query, 'BinaryOp')
        .filter(({ op }) => op === 'Minus')
        .flatMap(({ right }) => passedOnExprs(right));
  const [column] = [...findSummedOperands(resolved.query), ...differences]
    .flatMap((expr) => getResolvedReference(expr, resolved)?.fields ?? [])
    .flatMap(({ origins }) => origins.map(({ column }) => column))
    .filter(isTimeOrDuration);
  if (column) throw new Problem('time_used_as_number', { column: column.name });
}
