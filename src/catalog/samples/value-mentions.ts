import { addToGroup } from '../../base/group-by.js';
import { memoize } from '../../base/memoize.js';
import { isChineseWord, splitSearchWords, toSearchTerms } from '../../text/search-terms.js';

/** In words, or in Chinese characters. */
const maxMentionLength = 12;
const maxMentionsPerList = 5;

/**
 * The value without case, spaces or punctuation. Undefined for a value so common that any sentence might contain it.
 */
export function valueLookupKey(value: string): string | undefined {
  const words = splitSearchWords(value);
  const key = words.join('');
  const isCode = /^[A-Z]{2,}$/.test(value);
  return key.length > 1 && !/^\d+$/.test(key) && (isCode || words.some((word) => toSearchTerms(word).length > 0))
    ? key
    : undefined;
}

/** The lookup key of every sequence of adjacent words in the question. */
export function questionLookupKeys(question: string): Set<string> {
  const atoms = splitSearchWords(question).flatMap((word) => (isChineseWord(word) ? [...word] : word));
  const keys = new Set<string>();
  for (let from = 0; from < atoms.length; from++) {
    let key = '';
    for (const atom of atoms.slice(from, from + maxMentionLength)) {
      key += atom;
      keys.add(key);
      if (key.length > 3 && key.endsWith('s')) keys.add(key.slice(0, -1));
      // People write 华东 for 华东区, and 杭州 for 杭州市.
      if (key.length > 1 && isChineseWord(atom))
        for (const suffix of ['市', '省', '区', '县', '地区', '大区']) keys.add(key + suffix);
    }
  }
  return keys;
}

/** The `values` that appear in the question, longest first. */
export function findMentionedValues(
  values: readonly string[],
  question: string,
  keys: ReadonlySet<string>,
  limit: number = maxMentionsPerList,
): string[] {
  const valuesByKey = indexValuesByKey(values);
  const found = (
    valuesByKey.size < keys.size ? [...valuesByKey.keys()].filter((key) => keys.has(key)) : [...keys]
  ).flatMap((key) => valuesByKey.get(key) ?? []);
  // Values that are also stop words, such as the states IN and OR, match only when written in capitals.
  const meant = found.filter(
    (value) => splitSearchWords(value).some((word) => toSearchTerms(word).length > 0) || question.includes(value),
  );
  return meant.sort((a, b) => b.length - a.length).slice(0, limit);
}

const indexValuesByKey = memoize((values: readonly string[]) => {
  const valuesByKey = new Map<string, string[]>();
  for (const value of values) {
    const key = valueLookupKey(value);
    if (key !== undefined) addToGroup(valuesByKey, key, value);
  }
  return valuesByKey;
});
