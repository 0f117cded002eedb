import type { Access } from '../../access/access.js';
import { memoize } from '../../base/memoize.js';
import type { ParsedSql } from '../../sql/parser/parse.js';
import { resolveInSchema } from '../../sql/resolver/resolve-names.js';
import type { SelectBlock } from '../../sql/resolver/resolved-query.js';
import { conjuncts, type ExprNode, findNodes } from '../../sql/tree.js';
import { findOutsideSubqueries } from './expressions.js';

/** Every SELECT of a statement, in the order in which they end, so inner ones come first. */
export function resolveSelectBlocks(
  parsed: ParsedSql,
  { schema, dialect }: Pick<Access, 'schema' | 'dialect'>,
): SelectBlock[] {
  const lastToken = memoize(({ select }: SelectBlock) => Math.max(...findNodes<number>(select, 'token')));
  const { blocks } = resolveInSchema(parsed, schema, dialect.grammar);
  return blocks.toReversed().sort((a, b) => lastToken(a) - lastToken(b));
}

/** Everything in WHERE and ON that must hold. */
export const rowConditions = memoize(({ select }: SelectBlock): ExprNode[] =>
  [select.selection, ...findOutsideSubqueries<ExprNode>(select.from, 'On')].flatMap(splitConjuncts),
);

/** The most rows that LIMIT or FETCH lets through. NaN if it has one that is not a plain number. */
export function rowLimit({ query }: SelectBlock): number | undefined {
  const clause = query?.limit_clause ?? query?.fetch;
  return clause
    ? Number(['limit', 'quantity'].flatMap((key) => findOutsideSubqueries<ExprNode>(clause, key))[0]?.Value?.text)
    : undefined;
}

function splitConjuncts(expr: ExprNode | undefined): ExprNode[] {
  return conjuncts(expr).flatMap((each) => (each.Nested ? splitConjuncts(each.Nested) : each));
}
