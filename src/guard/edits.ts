import type { Token } from './tokens.js';

/** Replaces the tokens from `from` up to `to`. With none between them, it inserts before `from`. */
export interface Edit {
  readonly from: number;
  readonly to: number;
  readonly text: string;
}

export function insertion(before: number, text: string): Edit {
  return { from: before, to: before, text };
}

/** The statement's own text, or a part of it, with the edits made, and one space wherever it had spaces or comments. */
export function applyEdits(
  tokens: readonly Token[],
  edits: readonly Edit[],
  part: Omit<Edit, 'text'> = { from: 0, to: tokens.length },
): string {
  const parts: string[] = [];
  let at = part.from;
  for (const edit of edits.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
    if (edit.from < at) throw new Error('Two edits to a statement overlap.');
    parts.push(textOf(tokens, at, edit.from), edit.text);
    at = edit.to;
  }
  return [...parts, textOf(tokens, at, part.to)].filter(Boolean).join(' ');
}

export function textOf(tokens: readonly Token[], from: number, to: number): string {
  return tokens
    .slice(from, to)
    .map((token, at) => (at > 0 && tokens[from + at - 1]?.to !== token.from ? ` ${token.text}` : token.text))
    .join('');
}
