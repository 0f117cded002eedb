import { findTokenAtSameDepth } from '../sql/clauses.js';
import { insertBefore, type SqlEdit } from '../sql/edits.js';
import { isToken } from '../sql/parser/tokens.js';
import type { ResolvedSql } from '../sql/resolver/resolved-query.js';
import { type FunctionCallNode, findNodes, functionName } from '../sql/tree.js';

/** For engines that round an average to its argument's decimals: multiplies the argument by a floating-point 1. */
export function averageArgumentEdits(
  { query, tokens }: ResolvedSql,
  one: string,
  isRounded: (call: FunctionCallNode) => boolean,
): SqlEdit[] {
  return findNodes<FunctionCallNode>(query, 'Function')
    .filter((call) => functionName(call) === 'avg' && isRounded(call))
    .flatMap(({ name }) => {
      const inside = (name[0]?.Identifier.token ?? 0) + 2;
      const start = inside + Number(isToken(tokens[inside], 'distinct', 'all'));
      const end = findTokenAtSameDepth(tokens, start, () => false);
      return [insertBefore(start, `${one} * (`), insertBefore(end, ')')];
    });
}
