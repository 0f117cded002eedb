import { Problem } from '../../base/problem.js';
import type { LexerRules, SqlGrammar } from '../grammar.js';

export interface SqlToken {
  /** A `word` is a keyword or a bare name; a `name` is a quoted one. */
  readonly kind: 'word' | 'name' | 'string' | 'number' | 'symbol';
  /** As written, unless the engine needs quotes around it. */
  readonly text: string;
  /** Without its quotes and escapes. */
  readonly value: string;
  /** UTF-16 offsets, half-open. */
  readonly from: number;
  readonly to: number;
}

/** Includes every character that DuckDB turns into a space before it parses, and that the others take for a letter. */
const space = /[\s\u0085\u2000-\u200f\u2060]+/y;
const anySpace = new RegExp(space.source);
const number = /0x[\da-fA-F]+|0b[01]+|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?/y;
const operator = /<=>|->>|->|<=|>=|<>|!=|==|::|\|\||./sy;
const escapes: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', 0: '\0', '%': '\\%', _: '\\_' };

/** Splits any piece of SQL as the engine would, leaving out comments. Throws a `Problem` where that is in doubt. */
export function tokenizeSql(sql: string, { lexer }: SqlGrammar): SqlToken[] {
  if (sql.includes('\0')) throw new Problem('sql_has_nul');
  const tokens: SqlToken[] = [];
  for (let at = 0; at < sql.length; ) {
    const skipped = matchAt(space, sql, at) ?? matchAt(lexer.lineComment, sql, at) ?? blockComment(sql, at);
    if (skipped) {
      at += skipped.length;
      continue;
    }
    const [kind, text] = readToken(sql, at, lexer);
    // PostgreSQL reads the second string with the first one's escapes.
    if (kind === 'string' && /^e'/i.test(tokens.at(-1)?.text ?? '')) {
      throw new Problem('sql_adjacent_strings');
    }
    const value =
      kind === 'string' || kind === 'name' ? unquote(text, kind === 'string' && lexer.backslashEscapes) : text;
    const quote = kind === 'word' && /\W/.test(text) ? lexer.quotesOtherWords : undefined;
    const read = quote ? ({ kind: 'name', text: quote + text + quote } as const) : { kind, text };
    tokens.push({ ...read, value, from: at, to: at + text.length });
    at += text.length;
  }
  return tokens;
}

/** Whether the token is one of these keywords (in lower case) or symbols. */
export function isToken(token: SqlToken | undefined, ...texts: string[]): boolean {
  return token !== undefined && texts.includes(token.text.toLowerCase());
}

function readToken(sql: string, at: number, lexer: LexerRules): [SqlToken['kind'], string] {
  for (const [pattern, code] of lexer.refused) {
    if (matchAt(pattern, sql, at)) throw new Problem(code);
  }
  const string = matchAt(lexer.string, sql, at);
  if (string) return ['string', string];
  const name = matchAt(lexer.quotedName, sql, at);
  if (name) return ['name', name];
  const word = matchAt(lexer.word, sql, at)?.split(anySpace, 1)[0];
  if (word && !/^\d+$/.test(word)) return ['word', word];
  const digits = matchAt(number, sql, at);
  if (digits) {
    // Engines disagree on where `1from` or `1.e(` splits.
    if (/[\w$]/.test(sql.charAt(at + digits.length))) {
      throw new Problem('sql_number_touches_name', { digits });
    }
    return ['number', digits];
  }
  const character = sql.charAt(at);
  if (lexer.symbols.includes(character)) return ['symbol', matchAt(operator, sql, at) ?? character];
  if ('@$?'.includes(character)) throw new Problem('sql_has_variables');
  const reason = `'"`.includes(character) ? 'sql_unclosed_quote' : 'sql_unexpected_character';
  throw new Problem(reason, { near: sql.slice(at, at + 30) });
}

function blockComment(sql: string, at: number): string | undefined {
  if (!sql.startsWith('/*', at)) return undefined;
  const end = sql.indexOf('*/', at + 2);
  if (end < 0) throw new Problem('sql_unclosed_comment');
  const comment = sql.slice(at, end + 2);
  if (/^\/\*M?!/i.test(comment)) throw new Problem('sql_executable_comment');
  if (comment.includes('/*', 2)) throw new Problem('sql_nested_comment');
  return comment;
}

function unquote(text: string, backslashEscapes: boolean): string {
  const tag = /^\$\w*\$/.exec(text)?.[0];
  if (tag) return text.slice(tag.length, -tag.length);
  if (text.startsWith('[')) return text.slice(1, -1);
  const quote = text.slice(-1);
  const body = text.slice(text.indexOf(quote) + 1, -1);
  if (!backslashEscapes && !/^e/i.test(text)) return body.replaceAll(quote + quote, quote);
  return body.replace(new RegExp(`\\\\(.)|${quote}${quote}`, 'gs'), (_, escaped?: string) =>
    escaped === undefined ? quote : (escapes[escaped] ?? escaped),
  );
}

function matchAt(pattern: RegExp, sql: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(sql)?.[0];
}
