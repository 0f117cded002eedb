import type { TokenizedQuestion } from '../grammar/derive.js';
import { isGrammarKey } from '../grammar/grammars.js';
import { filterByKind } from './token.js';

/** Words of a message that are no name, value, period or word of the grammar. */
export interface UnreadSpan {
  /** From the first unknown word to the last, as written. `from` and `to` are its offsets in the message. */
  readonly text: string;
  readonly from: number;
  readonly to: number;
  /** All the text between the metrics, periods and commas on each side. A name may begin or end with a known word. */
  readonly around: string;
}

/** The longest fixed phrase of the grammar, in atoms. */
const maxPhraseAtoms = 6;

export function findUnreadSpans({ text, atoms, tokens }: TokenizedQuestion): UnreadSpan[] {
  const keys = atoms.map(({ key }) => key);
  const words = atoms.flatMap(({ from }, start) =>
    atoms
      .slice(start, start + maxPhraseAtoms)
      .filter((_, offset) => isGrammarKey(keys.slice(start, start + offset + 1).join(' ')))
      .map(({ to }) => ({ from, to })),
  );
  const known = [...tokens.filter(({ kind }) => kind !== 'vagueTime' && kind !== 'text'), ...words];
  const isKnown = (at: number): boolean =>
    !/[\p{L}\p{N}]/u.test(text.charAt(at)) || known.some(({ from, to }) => from <= at && at < to);
  // A period that runs straight into other Chinese words may begin a name: 十月稻田.
  const borders = filterByKind(tokens, 'metric', 'period').filter(
    ({ kind, to }) => kind === 'metric' || !/\p{Script=Han}/u.test(text.charAt(to)) || (isKnown(to) && isKnown(to + 1)),
  );
  const stretches: { from: number; to: number; known: boolean }[][] = [[]];
  for (const { key, from, to } of atoms) {
    if (/^[,?!;。]$/.test(key) || borders.some((span) => span.from <= from && to <= span.to)) stretches.push([]);
    else stretches.at(-1)?.push({ from, to, known: isKnown(from) });
  }
  return stretches.flatMap((atoms) => {
    const [first, last] = [atoms.find(({ known }) => !known), atoms.findLast(({ known }) => !known)];
    if (!first || !last) return [];
    const around = text.slice(atoms[0]?.from, atoms.at(-1)?.to);
    return [{ text: text.slice(first.from, last.to), from: first.from, to: last.to, around }];
  });
}
