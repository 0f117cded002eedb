import type { Grammar } from './grammar.js';
import { parseExpression } from './parse.js';
import { visitReferences } from './references.js';
import type { Token } from './tokens.js';
import type { Name } from './tree.js';

interface ColumnMention {
  /** As written, without quotes: `orders` or `sales.orders`. */
  readonly table?: string;
  readonly column: string;
  /** UTF-16 offsets of the whole reference, half-open. */
  readonly from: number;
  readonly to: number;
}

/** The column references of an expression, in order, leaving out those inside subqueries. Throws a `Problem`. */
export function columnsIn(expression: string, grammar: Grammar): ColumnMention[] {
  const { expr, tokens } = parseExpression(expression, grammar);
  const mentions: ColumnMention[] = [];
  visitReferences(expr, grammar, { column: (path) => mentions.push(mention(path, tokens)) });
  return mentions.sort((a, b) => a.from - b.from);
}

function mention(path: readonly Name[], tokens: readonly Token[]): ColumnMention {
  const parts = path.map((part) => tokens[part.token] as Token);
  const last = parts.pop() as Token;
  const place = { column: last.value, from: (parts[0] ?? last).from, to: last.to };
  return parts.length === 0 ? place : { table: parts.map((part) => part.value).join('.'), ...place };
}
