import { Problem } from '../../base/problem.js';
import { isApart } from '../edits.js';
import { type SqlGrammar, wordSet } from '../grammar.js';
import type { ExprNode, IdentifierNode, LiteralNode, QueryNode } from '../tree.js';
import { runParser } from './parser-thread.js';
import { isToken, type SqlToken, tokenizeSql } from './tokens.js';

export interface ParsedSql {
  readonly sql: string;
  /** With no comments and no closing semicolon. */
  readonly tokens: readonly SqlToken[];
  readonly query: QueryNode;
}

const maxCharacters = 20_000;
const maxTokens = 4000;
/** Plain names in every engine here, which the parser would take for the keywords of others. */
const otherDialectKeywords = wordSet(
  'top start global prior connect sample sort cluster distribute view minus settings prewhere open output format',
);

/** The tree of exactly one query, or a `Problem`. */
export function parseSqlQuery(sql: string, grammar: SqlGrammar): ParsedSql {
  const tokens = tokensWithinLimits(sql, grammar);
  while (isToken(tokens.at(-1), ';')) tokens.pop();
  if (tokens.length === 0) throw new Problem('sql_empty');
  if (!isToken(tokens[0], 'select', 'with', 'values', 'from', '(') || tokens.some((token) => isToken(token, ';'))) {
    throw new Problem('sql_not_read_only');
  }
  return { sql, tokens, query: parseTokens(tokens, grammar, '', '') };
}

/** The tree of exactly one expression, or a `Problem`. */
export function parseSqlExpression(sql: string, grammar: SqlGrammar): ParsedSql & { readonly expr: ExprNode } {
  const tokens = tokensWithinLimits(sql, grammar);
  let depth = 0;
  for (const token of tokens) {
    depth += Number(token.text === '(') - Number(token.text === ')');
    if (depth < 0 || token.text === ';') throw new Problem('sql_unexpected_token', { token: token.text });
  }
  const query = parseTokens(tokens, grammar, 'SELECT (', ')');
  const expr = query.body.Select?.projection?.[0]?.UnnamedExpr;
  if (!expr) throw new Problem('sql_not_one_expression');
  return { sql, tokens, query, expr: expr.Nested ?? expr };
}

function tokensWithinLimits(sql: string, grammar: SqlGrammar): SqlToken[] {
  const tokens = sql.length <= maxCharacters ? tokenizeSql(sql, grammar) : undefined;
  if (tokens && tokens.length <= maxTokens) return tokens;
  throw new Problem('sql_too_long', { characters: maxCharacters, tokens: maxTokens });
}

/**
 * The parser gets one line of ASCII, with a placeholder for each string and unusual name. So it cannot disagree with
 * the engine about where one ends, and its column numbers map directly to tokens.
 */
function parseTokens(tokens: readonly SqlToken[], grammar: SqlGrammar, before: string, after: string): QueryNode {
  const tokenAt = new Map<number, number>();
  const rephrased = findPhraseSubstitutes(tokens, grammar);
  let line = before;
  tokens.forEach((token, index) => {
    if (isApart(tokens[index - 1], token)) line += ' ';
    tokenAt.set(line.length + 1, index);
    const isCall = token.kind === 'word' && isToken(tokens[index + 1], '(');
    const known = isCall ? undefined : grammar.lexer.tokenSubstitutes?.get(token.text.toLowerCase());
    line += rephrased.get(index) ?? known ?? placeholderFor(token, index, grammar);
  });
  const outcome = runParser(grammar.parser, line + after);
  if ('error' in outcome) throw syntaxProblem(outcome.error, tokens, tokenAt);
  const [statement] = normalizeTree(outcome.tree, tokens, tokenAt) as { Query?: QueryNode }[];
  if (!statement?.Query) throw new Problem('sql_not_read_only');
  return statement.Query;
}

function findPhraseSubstitutes(tokens: readonly SqlToken[], { lexer }: SqlGrammar): Map<number, string> {
  const found = (lexer.phraseSubstitutes ?? []).flatMap(([written, shown]) => {
    const words = written.split(' ');
    return tokens.flatMap((_, start) =>
      words.every((word, at) => isToken(tokens[start + at], word))
        ? words.map((_, at) => [start + at, at === 0 ? shown : ''] as const)
        : [],
    );
  });
  return new Map(found);
}

function placeholderFor({ kind, text }: SqlToken, index: number, grammar: SqlGrammar): string {
  if (kind === 'string') return `'${index}'`;
  if (kind === 'name') return ['mysql', 'spark'].includes(grammar.parser) ? `\`${index}\`` : `"${index}"`;
  if (kind === 'word') return /^[a-z_]\w*$/i.test(text) && !otherDialectKeywords.has(text.toLowerCase()) ? text : 'w_';
  return kind === 'number' ? '1' : text;
}

function syntaxProblem(error: string, tokens: readonly SqlToken[], tokenAt: ReadonlyMap<number, number>): Problem {
  if (error.includes('recursion limit')) return new Problem('sql_nested_too_deeply');
  const index = tokenAt.get(Number(/Column: (\d+)/.exec(error)?.[1]));
  const near = index === undefined ? [] : tokens.slice(index, index + 6).map((token) => token.text);

  const expected = /Expected:? (.+?),? found/.exec(error)?.[1];
  return near.length > 0
    ? new Problem('sql_syntax_error', { near: near.join(' ').slice(0, 80), expected })
    : new Problem('sql_syntax_error_at_end', { expected });
}

interface RawParserNode {
  readonly value?: unknown;
  readonly quote_style?: string;
  readonly span?: { readonly start: { readonly column: number } };
  readonly select_token?: RawParserNode;
}

/** Drops what is empty, and puts the real names and values back. */
function normalizeTree(raw: unknown, tokens: readonly SqlToken[], tokenAt: ReadonlyMap<number, number>): unknown {
  if (Array.isArray(raw)) return raw.map((item) => normalizeTree(item, tokens, tokenAt));
  if (typeof raw !== 'object' || raw === null) return raw;
  const { value, quote_style, span, select_token } = raw as RawParserNode;
  if (span && value !== undefined) {
    const index = quote_style ? Number(value) : (tokenAt.get(span.start.column) ?? -1);
    return toLeafNode(value, tokens[index], index);
  }
  const node: Record<string, unknown> = {};
  if (select_token?.span) node.token = tokenAt.get(select_token.span.start.column);
  for (const [key, child] of Object.entries(raw)) {
    const empty = child === undefined || child === null || child === false || (Array.isArray(child) && !child.length);
    if (/^[A-Z]/.test(key)) node[key] = normalizeTree(child ?? {}, tokens, tokenAt);
    else if (!empty && !key.endsWith('_token')) node[key] = normalizeTree(child, tokens, tokenAt);
  }
  return node.access_chain ? fixFieldAccessRoot(node as unknown as FieldAccess) : node;
}

interface FieldAccess {
  readonly root: ExprNode;
  readonly access_chain: readonly { readonly Dot?: ExprNode }[];
}

/** In `t.tags[1]` the parser takes `t` for the value and `tags` for a field of it. */
function fixFieldAccessRoot({ root, access_chain }: FieldAccess): FieldAccess {
  const path = root.Identifier ? [root.Identifier] : root.CompoundIdentifier;
  const field = access_chain[0]?.Dot?.Identifier;
  if (!path || !field) return { root, access_chain };
  return fixFieldAccessRoot({ root: { CompoundIdentifier: [...path, field] }, access_chain: access_chain.slice(1) });
}

function toLeafNode(value: unknown, token: SqlToken | undefined, index: number): IdentifierNode | LiteralNode {
  if (!token) throw new Problem('sql_form_not_checkable');
  if (token.kind === 'symbol') throw new Problem('sql_has_variables');
  if (typeof value === 'string' && !(value === 'Null' && isToken(token, 'null'))) {
    return token.kind === 'word'
      ? { name: token.value, token: index }
      : { name: token.value, quoted: true, token: index };
  }
  const literal = token.kind === 'string' || token.kind === 'number' ? token.kind : 'keyword';
  return { literal, text: token.value, token: index };
}
