import { type Atom, phraseKey } from './atoms.js';

/** Phrases by key. Every beginning of a phrase is a key too, so a search stops as soon as it cannot succeed. */
export type PhraseBook<Entry> = ReadonlyMap<string, readonly Entry[]>;

export function phraseBook<Entry>(phrases: Iterable<readonly [phrase: string, entry: Entry]>): PhraseBook<Entry> {
  const book = new Map<string, Entry[]>();
  for (const [phrase, entry] of phrases) {
    const key = phraseKey(phrase);
    for (let end = key.indexOf(' '); end > 0; end = key.indexOf(' ', end + 1)) {
      if (!book.has(key.slice(0, end))) book.set(key.slice(0, end), []);
    }
    const entries = book.get(key) ?? [];
    entries.push(entry);
    book.set(key, entries);
  }
  return book;
}

/** The phrases that begin at `start`, each with the index of the atom after it. */
export function* phrasesAt<Entry>(
  book: PhraseBook<Entry>,
  atoms: readonly Atom[],
  start: number,
): Generator<{ end: number; entries: readonly Entry[] }> {
  let key = '';
  for (let index = start; index < atoms.length; index++) {
    key += `${key && ' '}${atoms[index]?.key}`;
    const entries = book.get(key);
    if (!entries) return;
    if (entries.length > 0) yield { end: index + 1, entries };
  }
}
