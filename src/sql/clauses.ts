import { isToken, type SqlToken } from './parser/tokens.js';
import { conjuncts, type ExprNode, findNodes, type SelectNode } from './tree.js';

/** The tree has no positions for keywords, so clauses are found among the tokens at the depth of their SELECT. */
export function findTokenAtSameDepth(
  tokens: readonly SqlToken[],
  start: number,
  matches: (at: number) => boolean,
): number {
  let depth = 0;
  for (let at = start; at < tokens.length; at++) {
    if (depth === 0 && matches(at)) return at;
    if (isToken(tokens[at], '(', '[', '{')) depth++;
    else if (isToken(tokens[at], ')', ']', '}') && --depth < 0) return at;
  }
  return tokens.length;
}

const afterHaving = ['window', 'qualify', 'order', 'limit', 'offset', 'fetch', 'union', 'intersect', 'except'];

/** Finds the first of these keywords in the SELECT at `start`, or else the place where a HAVING clause would end. */
export function findClause(tokens: readonly SqlToken[], start: number, select: unknown, ...keywords: string[]): number {
  const names = new Set(findNodes<number>(select, 'token'));
  return findTokenAtSameDepth(tokens, start + 1, (at) => {
    if (names.has(at) || !isToken(tokens[at], ...keywords, ...afterHaving)) return false;
    if (isToken(tokens[at], 'group', 'order')) return isToken(tokens[at + 1], 'by');
    return !(isToken(tokens[at - 1], 'distinct') && isToken(tokens[at - 2], 'is', 'not'));
  });
}

/**
 * The WHERE conditions that every row must meet. The parser gives OR the wrong precedence after some operators, so the
 * tokens are checked for OR.
 */
export function whereConjuncts(select: SelectNode, tokens: readonly SqlToken[]): ExprNode[] {
  if (select.token === undefined) return [];
  const where = findClause(tokens, select.token, select, 'where');
  const or = findTokenAtSameDepth(tokens, where, (at) => isToken(tokens[at], 'or', 'xor'));
  return or < findClause(tokens, where, select, 'group', 'having') ? [] : conjuncts(select.selection);
}
