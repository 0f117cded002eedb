import { foldText, removeAccents } from './fold.js';

/** The smallest piece that a phrase is made of: a word, a run of digits, one Chinese character or one symbol. */
export interface TextAtom {
  /** Lower case, half width, simplified and without accents. */
  readonly key: string;
  /** UTF-16 offsets in the text as it was written. */
  readonly from: number;
  readonly to: number;
}

const letter = String.raw`(?:(?!\p{Script=Han})[\p{L}\p{M}])`;
// A hyphen or underscore between two letters counts as a space: "year-over-year", "net_revenue".
const atomPattern = new RegExp(String.raw`(${letter}+)(?:[-_](?=${letter}))?|\p{Nd}+|\S`, 'gu');

export function splitIntoAtoms(text: string): TextAtom[] {
  return Array.from(text.matchAll(atomPattern), (piece) => {
    const written = piece[1] ?? piece[0];
    return { key: normalizeAtom(written), from: piece.index, to: piece.index + written.length };
  });
}

/** Equal for two spellings of a phrase that differ only in case, width, script, accents or spacing. */
export function phraseKey(text: string): string {
  return splitIntoAtoms(text)
    .map((atom) => atom.key)
    .join(' ');
}

/** The first character of a phrase's key, without working out the rest. */
export function phraseKeyInitial(text: string): string {
  const [first = ''] = text.trimStart();
  return normalizeAtom(first).charAt(0);
}

function normalizeAtom(written: string): string {
  if (/^\w*$/.test(written)) return written.toLowerCase();
  return removeAccents(foldText(written));
}
