import type { Dialect } from '../datasources/dialect.js';
import type { ColumnRef, Schema } from '../datasources/schema.js';
import { columnsIn } from '../guard/columns-in.js';
import { isToken, type Token, tokenize } from '../guard/tokens.js';
import { memoize } from '../memoize.js';
import { Problem } from '../problem.js';
import { decline, refNamed, tableNamed } from './lookup.js';

/** A piece of the admin's SQL. Its text is kept as written; only columns and brackets are understood. */
export type Piece = { readonly spaced: boolean } & (
  | { readonly kind: Token['kind'] | 'subquery'; readonly text: string }
  | { readonly kind: 'column'; readonly ref: ColumnRef }
  /** A call, or plain brackets when `name` is empty. */
  | { readonly kind: 'call'; readonly name: string; readonly inside: Expression }
);

export type Expression = readonly Piece[];
export type Call = Extract<Piece, { kind: 'call' }>;

/** How a column is spelled in the statement being written. */
export type SpellColumn = (ref: ColumnRef) => string;

export interface Source {
  readonly schema: Schema;
  readonly dialect: Dialect;
}

const beforeBrackets = ['and', 'or', 'not', 'when', 'then', 'else', 'case', 'distinct', 'in', 'between', 'by', 'where'];

/** One statement asks about the same few expressions many times. */
const expressionsOf = memoize((_: Schema): Map<string, Expression> => new Map());

/** Reads an expression whose bare columns belong to `table`. Every unknown column is a line of the `Problem`. */
export function readExpression(sql: string, table: string, source: Source): Expression {
  const known = expressionsOf(source.schema);
  const key = `${table}\0${sql}`;
  const expression = known.get(key) ?? parse(sql, table, source);
  known.set(key, expression);
  return expression;
}

function parse(sql: string, table: string, { schema, dialect }: Source): Expression {
  const home = tableNamed(schema, table);
  const columns = new Map<number, { to: number; ref: ColumnRef }>();
  const mistakes = new Set<string>();
  for (const { table: owner, column, from, to } of columnsIn(sql, dialect.grammar)) {
    try {
      columns.set(from, { to, ref: refNamed(schema, home, owner ? [owner, column] : [column]) });
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      mistakes.add(error.message);
    }
  }
  if (mistakes.size > 0) decline([...mistakes].join('\n'));

  const tokens = tokenize(sql, dialect.grammar);
  let at = 0;
  const readPieces = (): Piece[] => {
    const pieces: Piece[] = [];
    for (let token = tokens[at++]; token && token.text !== ')'; token = tokens[at++]) {
      const spaced = pieces.length > 0 && tokens[at - 2]?.to !== token.from;
      const column = columns.get(token.from);
      const isCall = token.kind === 'word' && isToken(tokens[at], '(') && !isToken(token, ...beforeBrackets);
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

export function writeExpression(expression: Expression, spell: SpellColumn): string {
  return expression
    .map((piece) => {
      const gap = piece.spaced ? ' ' : '';
      if (piece.kind === 'column') return gap + spell(piece.ref);
      return gap + (piece.kind === 'call' ? `${piece.name}(${writeExpression(piece.inside, spell)})` : piece.text);
    })
    .join('');
}

/** In brackets, unless it is one piece. */
export function writeOperand(expression: Expression, spell: SpellColumn): string {
  const text = writeExpression(expression, spell);
  return expression.length === 1 ? text : `(${text})`;
}

/** Fit to be joined to others by AND. */
export function writeCondition(expression: Expression, spell: SpellColumn): string {
  const isLoose = expression.some((piece) => isText(piece, 'or', 'xor', '||'));
  return (isLoose ? writeOperand : writeExpression)(expression, spell);
}

export function readsOf(expression: Expression): ColumnRef[] {
  return expression.flatMap((piece) => {
    if (piece.kind === 'call') return readsOf(piece.inside);
    return piece.kind === 'column' ? [piece.ref] : [];
  });
}

/** The column, if the expression is nothing else. */
export function bareColumn(expression: Expression): ColumnRef | undefined {
  return expression.length === 1 && expression[0]?.kind === 'column' ? expression[0].ref : undefined;
}

/** Whether the piece is one of these keywords (in lower case) or symbols. */
export function isText(piece: Piece | undefined, ...texts: string[]): boolean {
  return (piece?.kind === 'word' || piece?.kind === 'symbol') && texts.includes(piece.text.toLowerCase());
}

export function isCall(piece: Piece | undefined, ...names: string[]): boolean {
  return piece?.kind === 'call' && names.includes(piece.name.toLowerCase());
}

/** The runs of pieces between separators. */
export function splitAt(expression: Expression, ...separators: string[]): Piece[][] {
  const runs: Piece[][] = [[]];
  for (const piece of expression) {
    if (isText(piece, ...separators)) runs.push([]);
    else runs.at(-1)?.push(piece);
  }
  return runs;
}
