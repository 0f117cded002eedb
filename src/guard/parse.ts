import { Problem } from '../problem.js';
import { type Grammar, wordSet } from './grammar.js';
import { runParser } from './parser-instance.js';
import { isToken, type Token, tokenize } from './tokens.js';
import type { Expr, Literal, Name, Query } from './tree.js';

export interface Parsed {
  readonly sql: string;
  /** With no comments and no closing semicolon. */
  readonly tokens: readonly Token[];
  readonly query: Query;
}

const MAX_CHARACTERS = 20_000;
const MAX_TOKENS = 4000;
/** Plain names in every engine here, which the parser would take for the keywords of others. */
const foreignKeywords = wordSet(
  'top start global prior connect sample sort cluster distribute view minus settings prewhere open output format',
);
const READ_ONLY = 'Only one read-only SELECT query is allowed.';

/** The tree of exactly one query, or a `Problem`. */
export function parseQuery(sql: string, grammar: Grammar): Parsed {
  const tokens = tokensWithinLimits(sql, grammar);
  while (isToken(tokens.at(-1), ';')) tokens.pop();
  if (tokens.length === 0) throw new Problem('sql_invalid', 'The SQL is empty.');
  if (!isToken(tokens[0], 'select', 'with', 'values', 'from', '(') || tokens.some((token) => isToken(token, ';'))) {
    throw new Problem('sql_not_allowed', READ_ONLY);
  }
  return { sql, tokens, query: parseTokens(tokens, grammar, '', '') };
}

/** The tree of exactly one expression, or a `Problem`. */
export function parseExpression(sql: string, grammar: Grammar): Parsed & { readonly expr: Expr } {
  const tokens = tokensWithinLimits(sql, grammar);
  let depth = 0;
  for (const token of tokens) {
    depth += Number(token.text === '(') - Number(token.text === ')');
    if (depth < 0 || token.text === ';') throw new Problem('sql_invalid', `Unexpected "${token.text}".`);
  }
  const query = parseTokens(tokens, grammar, 'SELECT (', ')');
  const expr = query.body.Select?.projection?.[0]?.UnnamedExpr;
  if (!expr) throw new Problem('sql_invalid', 'Expected one SQL expression.');
  return { sql, tokens, query, expr: expr.Nested ?? expr };
}

function tokensWithinLimits(sql: string, grammar: Grammar): Token[] {
  const tokens = sql.length <= MAX_CHARACTERS ? tokenize(sql, grammar) : undefined;
  if (tokens && tokens.length <= MAX_TOKENS) return tokens;
  throw new Problem('sql_too_large', `The SQL is over ${MAX_CHARACTERS} characters or ${MAX_TOKENS} tokens long.`);
}

/**
 * The parser is shown one line of ASCII in which each string and unusual name is a stand-in. It therefore cannot
 * disagree with the engine on where one ends, and its columns lead straight back to tokens.
 */
function parseTokens(tokens: readonly Token[], grammar: Grammar, before: string, after: string): Query {
  const tokenAt = new Map<number, number>();
  const rephrased = phrasesIn(tokens, grammar);
  let line = before;
  tokens.forEach((token, index) => {
    const previous = tokens[index - 1];
    if (previous?.to !== token.from || (previous.kind !== 'symbol' && token.kind !== 'symbol')) line += ' ';
    tokenAt.set(line.length + 1, index);
    const isCall = token.kind === 'word' && isToken(tokens[index + 1], '(');
    const known = isCall ? undefined : grammar.lexing.standIns?.get(token.text.toLowerCase());
    line += rephrased.get(index) ?? known ?? standIn(token, index, grammar);
  });
  const outcome = runParser(grammar.parser, line + after);
  if ('error' in outcome) throw syntaxProblem(outcome.error, tokens, tokenAt);
  const [statement] = tidy(outcome.tree, tokens, tokenAt) as { Query?: Query }[];
  if (!statement?.Query) throw new Problem('sql_not_allowed', READ_ONLY);
  return statement.Query;
}

function phrasesIn(tokens: readonly Token[], { lexing }: Grammar): Map<number, string> {
  const found = (lexing.phrases ?? []).flatMap(([written, shown]) => {
    const words = written.split(' ');
    return tokens.flatMap((_, start) =>
      words.every((word, at) => isToken(tokens[start + at], word))
        ? words.map((_, at) => [start + at, at === 0 ? shown : ''] as const)
        : [],
    );
  });
  return new Map(found);
}

function standIn({ kind, text }: Token, index: number, grammar: Grammar): string {
  if (kind === 'string') return `'${index}'`;
  if (kind === 'name') return grammar.parser === 'mysql' ? `\`${index}\`` : `"${index}"`;
  if (kind === 'word') return /^[a-z_]\w*$/i.test(text) && !foreignKeywords.has(text.toLowerCase()) ? text : 'w_';
  return kind === 'number' ? '1' : text;
}

function syntaxProblem(error: string, tokens: readonly Token[], tokenAt: ReadonlyMap<number, number>): Problem {
  if (error.includes('recursion limit')) return new Problem('sql_too_large', 'The SQL nests too deeply.');
  const index = tokenAt.get(Number(/Column: (\d+)/.exec(error)?.[1]));
  const near = index === undefined ? [] : tokens.slice(index, index + 6).map((token) => token.text);
  const place = near.length > 0 ? `near "${near.join(' ').slice(0, 80)}"` : 'at the end';
  const expected = /Expected:? (.+?),? found/.exec(error)?.[1];
  return new Problem('sql_invalid', `Syntax error ${place}${expected ? `: expected ${expected}` : ''}.`);
}

interface RawNode {
  readonly value?: unknown;
  readonly quote_style?: string;
  readonly span?: { readonly start: { readonly column: number } };
  readonly select_token?: RawNode;
}

/** Drops what is empty, and puts the real names and values back. */
function tidy(raw: unknown, tokens: readonly Token[], tokenAt: ReadonlyMap<number, number>): unknown {
  if (Array.isArray(raw)) return raw.map((item) => tidy(item, tokens, tokenAt));
  if (typeof raw !== 'object' || raw === null) return raw;
  const { value, quote_style, span, select_token } = raw as RawNode;
  if (span && value !== undefined) {
    const index = quote_style ? Number(value) : (tokenAt.get(span.start.column) ?? -1);
    return leaf(value, tokens[index], index);
  }
  const node: Record<string, unknown> = {};
  if (select_token?.span) node.token = tokenAt.get(select_token.span.start.column);
  for (const [key, child] of Object.entries(raw)) {
    const empty = child === undefined || child === null || child === false || (Array.isArray(child) && !child.length);
    if (/^[A-Z]/.test(key)) node[key] = tidy(child ?? {}, tokens, tokenAt);
    else if (!empty && !key.endsWith('_token')) node[key] = tidy(child, tokens, tokenAt);
  }
  return node.access_chain ? withWholeRoot(node as unknown as FieldAccess) : node;
}

interface FieldAccess {
  readonly root: Expr;
  readonly access_chain: readonly { readonly Dot?: Expr }[];
}

/** In `t.tags[1]` the parser takes `t` for the value and `tags` for a field of it. */
function withWholeRoot({ root, access_chain }: FieldAccess): FieldAccess {
  const path = root.Identifier ? [root.Identifier] : root.CompoundIdentifier;
  const field = access_chain[0]?.Dot?.Identifier;
  if (!path || !field) return { root, access_chain };
  return withWholeRoot({ root: { CompoundIdentifier: [...path, field] }, access_chain: access_chain.slice(1) });
}

function leaf(value: unknown, token: Token | undefined, index: number): Name | Literal {
  if (!token)
    throw new Problem('sql_not_allowed', 'The SQL uses a form that cannot be checked; write it more plainly.');
  if (token.kind === 'symbol') throw new Problem('sql_not_allowed', 'Variables and parameters are not allowed.');
  if (typeof value === 'string' && !(value === 'Null' && isToken(token, 'null'))) {
    return token.kind === 'word'
      ? { name: token.value, token: index }
      : { name: token.value, quoted: true, token: index };
  }
  const literal = token.kind === 'string' || token.kind === 'number' ? token.kind : 'keyword';
  return { literal, text: token.value, token: index };
}
