import { memoize } from '../base/memoize.js';
import { Problem } from '../base/problem.js';
import type { ProblemDetail } from '../base/problems/definition.js';
import type { Dialect } from '../sql/dialect.js';
import { findExpressionColumns } from '../sql/expression-columns.js';
import { isToken, type SqlToken, tokenizeSql } from '../sql/parser/tokens.js';
import type { ColumnRef, Schema } from '../sql/schema.js';
import { requireTable, resolveColumnRef } from './schema-lookup.js';

/** A piece of the admin's SQL. Its text is kept as written; only columns and brackets are understood. */
export type ExpressionPiece = { readonly spaced: boolean } & (
  | { readonly kind: SqlToken['kind'] | 'subquery'; readonly text: string }
  | { readonly kind: 'column'; readonly ref: ColumnRef }
  /** A call, or plain brackets when `name` is empty. */
  | { readonly kind: 'call'; readonly name: string; readonly inside: ModelExpression }
);

export type ModelExpression = readonly ExpressionPiece[];
export type CallPiece = Extract<ExpressionPiece, { kind: 'call' }>;

/** Returns the SQL for a column in the statement being written. */
export type ColumnWriter = (ref: ColumnRef) => string;

export interface SchemaWithDialect {
  readonly schema: Schema;
  readonly dialect: Dialect;
}

const nonFunctionKeywords = [
  'and',
  'or',
  'not',
  'when',
  'then',
  'else',
  'case',
  'distinct',
  'in',
  'between',
  'by',
  'where',
];

/** Cached, because compiling one statement parses the same few expressions many times. */
const expressionCache = memoize((_: Schema): Map<string, ModelExpression> => new Map());

/** Reads an expression whose bare columns belong to `table`. The `Problem` names every unknown column. */
export function parseModelExpression(sql: string, table: string, source: SchemaWithDialect): ModelExpression {
  const cache = expressionCache(source.schema);
  const key = `${table}\0${sql}`;
  const expression = cache.get(key) ?? parse(sql, table, source);
  cache.set(key, expression);
  return expression;
}

function parse(sql: string, table: string, { schema, dialect }: SchemaWithDialect): ModelExpression {
  const defaultTable = requireTable(schema, table);
  const tokens = tokenizeSql(sql, dialect.grammar);
  // The parser reads an expression in brackets, where a whole query passes for a subquery.
  if (isToken(tokens[0], 'select', 'with', 'from')) throw new Problem('expression_is_query');
  const columns = new Map<number, { to: number; ref: ColumnRef }>();
  const mistakes = new Map<string, ProblemDetail>();
  for (const { table: owner, column, from, to } of findExpressionColumns(sql, dialect.grammar)) {
    try {
      columns.set(from, { to, ref: resolveColumnRef(schema, defaultTable, owner ? [owner, column] : [column]) });
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      mistakes.set(error.message, error.detail);
    }
  }
  if (mistakes.size > 0) throw new Problem('several_mistakes', { causes: [...mistakes.values()] });

  let at = 0;
  const readPieces = (): ExpressionPiece[] => {
    const pieces: ExpressionPiece[] = [];
    for (let token = tokens[at++]; token && token.text !== ')'; token = tokens[at++]) {
      const spaced = pieces.length > 0 && tokens[at - 2]?.to !== token.from;
      const column = columns.get(token.from);
      const isCall = token.kind === 'word' && isToken(tokens[at], '(') && !isToken(token, ...nonFunctionKeywords);
      if (column) {
        while ((tokens[at]?.from ?? column.to) < column.to) at += 1;
        pieces.push({ kind: 'column', ref: column.ref, spaced });
      } else if (isCall || token.text === '(') {
        if (isCall) at += 1;
        const isQuery = isToken(tokens[at], 'select', 'with');
        const call = { kind: 'call', name: isCall ? token.text : '', inside: readPieces(), spaced } as const;
        pieces.push(
          isQuery ? { kind: 'subquery', text: writeExpression([{ ...call, spaced: false }], String), spaced } : call,
        );
      } else pieces.push({ kind: token.kind, text: token.text, spaced });
    }
    return pieces;
  };
  return readPieces();
}

export function writeExpression(expression: ModelExpression, writeColumn: ColumnWriter): string {
  return expression
    .map((piece) => {
      const gap = piece.spaced ? ' ' : '';
      if (piece.kind === 'column') return gap + writeColumn(piece.ref);
      return (
        gap + (piece.kind === 'call' ? `${piece.name}(${writeExpression(piece.inside, writeColumn)})` : piece.text)
      );
    })
    .join('');
}

/** In brackets, unless it is one piece. */
export function writeOperand(expression: ModelExpression, writeColumn: ColumnWriter): string {
  const text = writeExpression(expression, writeColumn);
  return expression.length === 1 ? text : `(${text})`;
}

/** Adds parentheses if needed, so that the condition can be combined with AND. */
export function writeCondition(expression: ModelExpression, writeColumn: ColumnWriter): string {
  const needsParentheses = expression.some((piece) => isKeywordPiece(piece, 'or', 'xor', '||'));
  return (needsParentheses ? writeOperand : writeExpression)(expression, writeColumn);
}

export function referencedColumns(expression: ModelExpression): ColumnRef[] {
  return columnsOutside(expression, []);
}

/** The columns that the expression reads, leaving out the arguments of these calls. */
export function columnsOutside(expression: ModelExpression, calls: readonly CallPiece[]): ColumnRef[] {
  return expression.flatMap((piece) => {
    if (piece.kind === 'call') return calls.includes(piece) ? [] : columnsOutside(piece.inside, calls);
    return piece.kind === 'column' ? [piece.ref] : [];
  });
}

/** The column, if the expression is nothing else. */
export function asSingleColumn(expression: ModelExpression): ColumnRef | undefined {
  return expression.length === 1 && expression[0]?.kind === 'column' ? expression[0].ref : undefined;
}

/** Whether the piece is one of these keywords (in lower case) or symbols. */
export function isKeywordPiece(piece: ExpressionPiece | undefined, ...texts: string[]): boolean {
  return (piece?.kind === 'word' || piece?.kind === 'symbol') && texts.includes(piece.text.toLowerCase());
}

export function isCall(piece: ExpressionPiece | undefined, ...names: string[]): boolean {
  return piece?.kind === 'call' && names.includes(piece.name.toLowerCase());
}

/** The runs of pieces between separators. */
export function splitPieces(expression: ModelExpression, ...separators: string[]): ExpressionPiece[][] {
  const runs: ExpressionPiece[][] = [[]];
  for (const piece of expression) {
    if (isKeywordPiece(piece, ...separators)) runs.push([]);
    else runs.at(-1)?.push(piece);
  }
  return runs;
}
