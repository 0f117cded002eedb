import { problemDetail } from '../../base/problem.js';
import type { ProblemDetail } from '../../base/problems/definition.js';
import type { SemanticModel } from '../../semantic/model.js';
import type { SelectBlock } from '../../sql/resolver/resolved-query.js';
import type { ExprNode } from '../../sql/tree.js';
import { getColumnUse, traceToStoredColumn } from '../sql-analysis/column-uses.js';
import { findOutsideSubqueries } from '../sql-analysis/expressions.js';
import { extractLiteralText, findDeclaredTimeColumn } from './time-predicates.js';

/** Finds a column of years or other numbers that is compared with a date. SQLite and MySQL accept this silently. */
export function checkDateNumberComparison(block: SelectBlock, model: SemanticModel): ProblemDetail | undefined {
  const pairs = [
    ...findOutsideSubqueries<NonNullable<ExprNode['BinaryOp']>>(block.select, 'BinaryOp')
      .filter(({ op }) => /^(Eq|[GL]t(Eq)?)$/.test(String(op)))
      .flatMap(({ left, right }) => [[left, right] as const, [right, left] as const]),
    ...findOutsideSubqueries<NonNullable<ExprNode['Between']>>(block.select, 'Between').map(
      ({ expr, low }) => [expr, low] as const,
    ),
  ];
  for (const [subject, bound] of pairs) {
    const origin = traceToStoredColumn(getColumnUse(subject, block), block);
    if (!origin || !/^\d{4}-\d\d-\d\d/.test(extractLiteralText(bound) ?? '')) continue;
    const { table, column } = origin;
    const storage = findDeclaredTimeColumn(table, column, model)?.storage;
    const isYear = /(^|_)year$|年份$/i.test(column.name) && (column.type === 'text' || column.type === 'number');
    const name = `${table.name}.${column.name}`;
    if (!storage && (isYear || column.type === 'number'))
      return problemDetail('number_compared_with_date', { column: name, holds: isYear ? 'years' : 'numbers' });
  }
  return undefined;
}
