import { splitIntoAtoms } from '../../../text/atoms.js';
import type { QuestionToken } from './token.js';

/** Words of a message that are no name, value, period or word of the grammar. */
export interface UnreadSpan {
  /** From the first unknown word to the last, as written. `from` and `to` are its offsets in the message. */
  readonly text: string;
  readonly from: number;
  readonly to: number;
  /** All the text between the metrics, periods and commas on each side. A name may begin or end with a known word. */
  readonly around: string;
}

export function findUnreadSpans(text: string, tokens: readonly QuestionToken[]): UnreadSpan[] {
  const stretches: { from: number; to: number; known: boolean }[][] = [[]];
  for (const { key, from, to } of splitIntoAtoms(text)) {
    const covering = tokens.filter((token) => token.from <= from && to <= token.to);
    if (/^[,?!;。]$/.test(key) || covering.some(({ kind }) => kind === 'metric' || kind === 'period'))
      stretches.push([]);
    else stretches.at(-1)?.push({ from, to, known: covering.length > 0 });
  }
  return stretches.flatMap((atoms) => {
    const [first, last] = [atoms.find(({ known }) => !known), atoms.findLast(({ known }) => !known)];
    if (!first || !last) return [];
    const around = text.slice(atoms[0]?.from, atoms.at(-1)?.to);
    return [{ text: text.slice(first.from, last.to), from: first.from, to: last.to, around }];
  });
}
