import type { SqlToken } from './parser/tokens.js';

/** Replaces the tokens from `from` up to `to`. With none between them, it inserts before `from`. */
export interface SqlEdit {
  readonly from: number;
  readonly to: number;
  readonly text: string;
}

export function insertBefore(before: number, text: string): SqlEdit {
  return { from: before, to: before, text };
}

/** Returns the statement, or a part of it, with the edits applied. Each run of spaces or comments becomes one space. */
export function applyEdits(
  tokens: readonly SqlToken[],
  edits: readonly SqlEdit[],
  part: Omit<SqlEdit, 'text'> = { from: 0, to: tokens.length },
): string {
  const parts: string[] = [];
  let at = part.from;
  for (const edit of edits.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
    if (edit.from < at) throw new Error('Two edits to a statement overlap.');
    parts.push(tokensToSql(tokens, at, edit.from), edit.text);
    at = edit.to;
  }
  return [...parts, tokensToSql(tokens, at, part.to)].filter(Boolean).join(' ');
}

/** Words and literals never touch, so an engine cannot read two as one, as it would the raw string `r'…'`. */
export function isApart(previous: SqlToken | undefined, token: SqlToken): boolean {
  return previous?.to !== token.from || (previous.kind !== 'symbol' && token.kind !== 'symbol');
}

export function tokensToSql(tokens: readonly SqlToken[], from: number, to: number): string {
  return tokens
    .slice(from, to)
    .map((token, at) => (at > 0 && isApart(tokens[from + at - 1], token) ? ` ${token.text}` : token.text))
    .join('');
}
