import type { Parsed } from '../../guard/parse.js';
import { isToken } from '../../guard/tokens.js';
import { type Call, type Expr, findAll, functionName, walk } from '../../guard/tree.js';

const aggregates = /^(sum|total|count|avg|min|max|median|group_concat|string_agg|array_agg|std\w*|var\w*)$/;

/** Like `walk`, but it stays out of subqueries, which are scopes of their own. */
export function walkOwn(node: unknown, enter: (key: string, value: unknown) => unknown): void {
  walk(node, (key, value) => key !== 'Subquery' && key !== 'subquery' && enter(key, value));
}

export function findOwn<T>(node: unknown, wanted: string): T[] {
  const found: T[] = [];
  walkOwn(node, (key, value) => {
    if (key === wanted) found.push(value as T);
  });
  return found;
}

export function unnested(expr: Expr): Expr {
  return expr.Nested ? unnested(expr.Nested) : expr;
}

export function isAggregate(call: Call): boolean {
  return !call.over && aggregates.test(functionName(call));
}

/** The name of a type as the parser gives it, in lower case: `int`, `date`, `numeric`. */
export function typeName(dataType: unknown): string {
  return (typeof dataType === 'string' ? dataType : (Object.keys(dataType as object)[0] ?? '')).toLowerCase();
}

/** A node as it was written, for people to read. Only its leaves have positions, so its brackets are closed here. */
export function writtenOf(node: unknown, { sql, tokens }: Parsed): string {
  const leaves = findAll<number>(node, 'token');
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
  return sql.slice(tokens[first]?.from, tokens[last]?.to).replace(/\s+/g, ' ');
}
