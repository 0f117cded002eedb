import { addToGroup, groupBy } from '../../../base/group-by.js';
import { memoize } from '../../../base/memoize.js';
import { phraseKey, phraseKeyInitial, type TextAtom } from '../../../text/atoms.js';

type IndexedPhrase<Entry> = readonly [phrase: string, entry: Entry];

/**
 * Phrases grouped by first character. A bucket is indexed only when a question has a word that starts with that
 * character.
 */
export type PhraseIndex<Entry> = ReadonlyMap<string, readonly IndexedPhrase<Entry>[]>;

export function buildPhraseIndex<Entry>(phrases: Iterable<IndexedPhrase<Entry>>): PhraseIndex<Entry> {
  return groupBy(phrases, ([phrase]) => phraseKeyInitial(phrase));
}

/** The phrases that begin at `start`, each with the index of the atom after it. */
export function* findPhrasesAt<Entry>(
  phraseIndex: PhraseIndex<Entry>,
  atoms: readonly TextAtom[],
  start: number,
): Generator<{ end: number; entries: readonly Entry[] }> {
  const bucket = phraseIndex.get(atoms[start]?.key.charAt(0) ?? '');
  let key = '';
  for (let index = start; bucket && index < atoms.length; index++) {
    key += `${key && ' '}${atoms[index]?.key}`;
    const entries = indexBucket(bucket).get(key) as Entry[] | undefined;
    if (!entries) return;
    if (entries.length > 0) yield { end: index + 1, entries };
  }
}

/** Every prefix of a phrase is also a key, so a search stops as soon as no phrase can match. */
const indexBucket = memoize((bucket: readonly IndexedPhrase<unknown>[]): ReadonlyMap<string, readonly unknown[]> => {
  const index = new Map<string, unknown[]>();
  for (const [phrase, entry] of bucket) {
    const key = phraseKey(phrase);
    for (let end = key.indexOf(' '); end > 0; end = key.indexOf(' ', end + 1)) {
      if (!index.has(key.slice(0, end))) index.set(key.slice(0, end), []);
    }
    addToGroup(index, key, entry);
  }
  return index;
});
