import { insertBefore, type SqlEdit } from '../sql/edits.js';
import { isToken } from '../sql/parser/tokens.js';
import type { RelationField, ResolvedSql } from '../sql/resolver/resolved-query.js';
import { type ExprNode, findNodes } from '../sql/tree.js';

/** For engines whose quotient keeps only its operands' decimals, so that 1.00 / 3 is 0.33: divides them as floats. */
export function decimalDivisionEdits(resolved: ResolvedSql): SqlEdit[] {
  const { query, tokens } = resolved;
  return findNodes<NonNullable<ExprNode['BinaryOp']>>(query, 'BinaryOp')
    .filter((division) => division.op === 'Divide' && holdsDecimal(division, resolved))
    .flatMap(({ right }) => {
      const operand = Math.min(...findNodes<number>(right, 'token'));
      const sign = tokens.findLastIndex((token, at) => at < operand && isToken(token, '/'));
      return isToken(tokens[sign - 1], '1e0') ? [] : insertBefore(sign, '* 1e0');
    });
}

/** Whether a decimal column, cast or literal goes into the value, also through subqueries. */
export function holdsDecimal(node: unknown, { tokens, references }: ResolvedSql): boolean {
  const seen = new Set<RelationField>();
  const isDecimalField = (field: RelationField): boolean =>
    !seen.has(field) &&
    seen.add(field) &&
    (field.origins.some(({ column }) => column.nativeType.startsWith('decimal')) ||
      isDecimal(field.expr) ||
      (field.passesOn ?? []).some(isDecimalField));
  const isDecimal = (part: unknown): boolean =>
    /"Decimal/.test(JSON.stringify(findNodes(part, 'data_type'))) ||
    findNodes<number>(part, 'token').some(
      (at) => /^\d*\.\d*$/.test(tokens[at]?.text ?? '') || references.get(at)?.fields.some(isDecimalField),
    );
  return isDecimal(node);
}
