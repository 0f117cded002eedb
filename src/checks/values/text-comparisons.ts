import { insertBefore, type SqlEdit } from '../../sql/edits.js';
import type { SelectBlock } from '../../sql/resolver/resolved-query.js';
import type { Column, Table } from '../../sql/schema.js';
import { type ExprNode, findNodes, functionName } from '../../sql/tree.js';
import { getColumnUse, traceToStoredColumn } from '../sql-analysis/column-uses.js';
import { findOutsideSubqueries, nodeTokenRange } from '../sql-analysis/expressions.js';

/** A text column that a statement compares with a literal. */
export interface TextComparison {
  readonly table: Table;
  readonly column: Column;
  readonly value: string;
  readonly negated: boolean;
  /** The value is a substring, matched with LIKE. */
  readonly partly?: boolean;
  /** The edits that compare with these literals too. Left out for LIKE. */
  readonly widen?: (literals: readonly string[]) => SqlEdit[];
}

export function findTextComparisons(block: SelectBlock): TextComparison[] {
  const { statement } = block;
  const stringLiteralText = (expr: ExprNode): string | undefined => {
    if (expr.Value?.literal === 'string') return expr.Value.text;
    const isString = statement.grammar.allowsDoubleQuotedStrings && expr.Identifier?.quoted;
    return isString && !getColumnUse(expr, block) ? expr.Identifier?.name : undefined;
  };
  const compared = (subject: ExprNode, other: ExprNode, negated: boolean): TextComparison[] => {
    const origin = traceToStoredColumn(getColumnUse(unwrap(subject).inner, block), block);
    // An empty string is tested for as a precaution.
    const value = stringLiteralText(other);
    return value && origin?.column.type === 'text' && !origin.column.masked ? [{ ...origin, value, negated }] : [];
  };
  const listed = (subject: ExprNode, item: ExprNode, negated: boolean): TextComparison[] =>
    compared(subject, item, negated).map((each) => ({
      ...each,
      widen(literals) {
        const [at = 0] = findNodes<number>(item, 'token');
        const list = [statement.tokens[at]?.text, ...literals.map(unwrap(subject).wrap)];
        return [{ from: at, to: at + 1, text: list.join(', ') }];
      },
    }));
  const equated = (subject: ExprNode, other: ExprNode, negated: boolean): TextComparison[] =>
    compared(subject, other, negated).map((each) => ({
      ...each,
      widen(literals) {
        const [at = 0] = findNodes<number>(other, 'token');
        const list = [statement.tokens[at]?.text, ...literals.map(unwrap(subject).wrap)];
        const text = `${negated ? 'NOT IN' : 'IN'} (${list.join(', ')})`;
        const range = nodeTokenRange(subject, statement);
        if (range.to <= at) return [{ from: range.to, to: at + 1, text }];
        return [{ from: at, to: range.from, text: '' }, insertBefore(range.to, text)];
      },
    }));
  return [
    ...findOutsideSubqueries<NonNullable<ExprNode['BinaryOp']>>(block.select, 'BinaryOp')
      .filter(({ op }) => op === 'Eq' || op === 'NotEq')
      .flatMap(({ left, op, right }) => [...equated(left, right, op !== 'Eq'), ...equated(right, left, op !== 'Eq')]),
    ...findOutsideSubqueries<NonNullable<ExprNode['In']>>(block.select, 'In').flatMap(({ expr, target, negated }) =>
      (target.List ?? []).flatMap((item) => listed(expr, item, negated ?? false)),
    ),
    ...['Like', 'ILike']
      .flatMap((key) => findOutsideSubqueries<NonNullable<ExprNode['Like']>>(block.select, key))
      // The parser reads GLOB, which has other wildcards, as LIKE.
      .filter(({ pattern }) => !/^glob$/i.test(statement.tokens[(pattern.Value?.token ?? 0) - 1]?.text ?? ''))
      .flatMap(({ expr, pattern, negated }) => compared(expr, pattern, negated ?? false))
      .map((each) => ({ ...each, value: each.value.replace(/^%|%$/g, ''), partly: true }))
      .filter(({ value }) => /^[^%_\\]+$/.test(value)),
  ];
}

/** Takes off LOWER and UPPER, which change a value only into another spelling. `wrap` puts them around other SQL. */
function unwrap(expr: ExprNode): { inner: ExprNode; wrap(sql: string): string } {
  const name = expr.Function && functionName(expr.Function);
  const [argument] = name === 'lower' || name === 'upper' ? findNodes<ExprNode>(expr.Function?.args, 'Expr') : [];
  if (!argument) return { inner: expr, wrap: (sql) => sql };
  const { inner, wrap } = unwrap(argument);
  return { inner, wrap: (sql) => `${name}(${wrap(sql)})` };
}
