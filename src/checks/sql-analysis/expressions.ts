import { isAggregateCall } from '../../sql/functions.js';
import type { ParsedSql } from '../../sql/parser/parse.js';
import { isToken } from '../../sql/parser/tokens.js';
import type { SelectBlock } from '../../sql/resolver/resolved-query.js';
import { type ExprNode, type FunctionCallNode, findNodes, walkTree } from '../../sql/tree.js';

/** Like `walkTree`, but it stays out of subqueries, which are blocks of their own. */
export function walkOutsideSubqueries(node: unknown, enter: (key: string, value: unknown) => unknown): void {
  walkTree(node, (key, value) => key !== 'Subquery' && key !== 'subquery' && enter(key, value));
}

export function findOutsideSubqueries<T>(node: unknown, wanted: string): T[] {
  const found: T[] = [];
  walkOutsideSubqueries(node, (key, value) => {
    if (key === wanted) found.push(value as T);
  });
  return found;
}

export function stripParentheses(expr: ExprNode): ExprNode {
  return expr.Nested ? stripParentheses(expr.Nested) : expr;
}

/** The name of a type as the parser gives it, in lower case: `int`, `date`, `numeric`. */
export function sqlTypeName(dataType: unknown): string {
  return (typeof dataType === 'string' ? dataType : (Object.keys(dataType as object)[0] ?? '')).toLowerCase();
}

/** The SQL text of a node, for display. */
export function nodeSourceText(node: unknown, parsed: ParsedSql): string {
  const { from, to } = nodeTokenRange(node, parsed);
  return parsed.sql.slice(parsed.tokens[from]?.from, parsed.tokens[to - 1]?.to).replace(/\s+/g, ' ');
}

/** Only leaf nodes have positions, so the range is extended until its parentheses balance. */
export function nodeTokenRange(node: unknown, { tokens }: ParsedSql): { from: number; to: number } {
  const leaves = findNodes<number>(node, 'token');
  let [first, last] = [Math.min(...leaves), Math.max(...leaves)];
  let [depth, lowest] = [0, 0];
  const stepOf = (index: number): number => Number(isToken(tokens[index], '(')) - Number(isToken(tokens[index], ')'));
  if (isToken(tokens[last + 1], '(')) last += 1;
  for (let index = first; index <= last; index++) {
    depth += stepOf(index);
    lowest = Math.min(lowest, depth);
  }
  for (let open = depth - lowest; open > 0 && last < tokens.length - 1; open += stepOf(last)) last += 1;
  for (let closed = -lowest; closed > 0 && first > 0; closed -= stepOf(first)) first -= 1;
  return { from: first, to: last + 1 };
}

export function containsAggregate(node: unknown, { statement }: SelectBlock): boolean {
  return findOutsideSubqueries<FunctionCallNode>(node, 'Function').some((call) =>
    isAggregateCall(call, statement.grammar),
  );
}
