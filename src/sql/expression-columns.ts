import type { SqlGrammar } from './grammar.js';
import { parseSqlExpression } from './parser/parse.js';
import type { SqlToken } from './parser/tokens.js';
import type { IdentifierNode } from './tree.js';
import { visitReferences } from './visit-references.js';

interface ExpressionColumn {
  /** As written, without quotes: `orders` or `sales.orders`. */
  readonly table?: string;
  readonly column: string;
  /** UTF-16 offsets of the whole reference, half-open. */
  readonly from: number;
  readonly to: number;
}

/** The column references of an expression, in order, leaving out those inside subqueries. Throws a `Problem`. */
export function findExpressionColumns(expression: string, grammar: SqlGrammar): ExpressionColumn[] {
  const { expr, tokens } = parseSqlExpression(expression, grammar);
  const columns: ExpressionColumn[] = [];
  visitReferences(expr, grammar, { column: (path) => columns.push(toExpressionColumn(path, tokens)) });
  return columns.sort((a, b) => a.from - b.from);
}

function toExpressionColumn(path: readonly IdentifierNode[], tokens: readonly SqlToken[]): ExpressionColumn {
  const parts = path.map((part) => tokens[part.token] as SqlToken);
  const last = parts.pop() as SqlToken;
  const position = { column: last.value, from: (parts[0] ?? last).from, to: last.to };
  return parts.length === 0 ? position : { table: parts.map((part) => part.value).join('.'), ...position };
}
