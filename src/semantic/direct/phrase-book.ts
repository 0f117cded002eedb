import { memoize } from '../../memoize.js';
import { type Atom, initialOf, phraseKey } from './atoms.js';

type Phrase<Entry> = readonly [phrase: string, entry: Entry];

/** Phrases by their first character. A page is indexed only once a question has a word that begins so. */
export type PhraseBook<Entry> = ReadonlyMap<string, readonly Phrase<Entry>[]>;

export function phraseBook<Entry>(phrases: Iterable<Phrase<Entry>>): PhraseBook<Entry> {
  const book = new Map<string, Phrase<Entry>[]>();
  for (const phrase of phrases) {
    const initial = initialOf(phrase[0]);
    if (!book.get(initial)?.push(phrase)) book.set(initial, [phrase]);
  }
  return book;
}

/** The phrases that begin at `start`, each with the index of the atom after it. */
export function* phrasesAt<Entry>(
  book: PhraseBook<Entry>,
  atoms: readonly Atom[],
  start: number,
): Generator<{ end: number; entries: readonly Entry[] }> {
  const page = book.get(atoms[start]?.key.charAt(0) ?? '');
  let key = '';
  for (let index = start; page && index < atoms.length; index++) {
    key += `${key && ' '}${atoms[index]?.key}`;
    const entries = indexOf(page).get(key) as Entry[] | undefined;
    if (!entries) return;
    if (entries.length > 0) yield { end: index + 1, entries };
  }
}

/** Every beginning of a phrase is a key too, so a search stops as soon as it cannot succeed. */
const indexOf = memoize((page: readonly Phrase<unknown>[]): ReadonlyMap<string, readonly unknown[]> => {
  const index = new Map<string, unknown[]>();
  for (const [phrase, entry] of page) {
    const key = phraseKey(phrase);
    for (let end = key.indexOf(' '); end > 0; end = key.indexOf(' ', end + 1)) {
      if (!index.has(key.slice(0, end))) index.set(key.slice(0, end), []);
    }
    if (!index.get(key)?.push(entry)) index.set(key, [entry]);
  }
  return index;
});
