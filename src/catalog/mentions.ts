import { memoize } from '../memoize.js';
import { append } from './term-index.js';
import { isChinese, termsOf, wordsOf } from './words.js';

/** In words, or in Chinese characters. */
const longestMention = 12;
const mostPerList = 5;

/** A value as it is looked up: without case, spacing or punctuation. Nothing for one that any sentence might hold. */
export function valueKey(value: string): string | undefined {
  const words = wordsOf(value);
  const key = words.join('');
  const isCode = /^[A-Z]{2,}$/.test(value);
  return key.length > 1 && !/^\d+$/.test(key) && (isCode || words.some((word) => termsOf(word).length > 0))
    ? key
    : undefined;
}

/** The key of every run of words in the question. */
export function keysIn(question: string): Set<string> {
  const atoms = wordsOf(question).flatMap((word) => (isChinese(word) ? [...word] : word));
  const keys = new Set<string>();
  for (let from = 0; from < atoms.length; from++) {
    let key = '';
    for (const atom of atoms.slice(from, from + longestMention)) {
      key += atom;
      keys.add(key);
      if (key.length > 3 && key.endsWith('s')) keys.add(key.slice(0, -1));
      // 华东 is said for 华东区, and 杭州 for 杭州市.
      if (key.length > 1 && isChinese(atom))
        for (const suffix of ['市', '省', '区', '县', '地区', '大区']) keys.add(key + suffix);
    }
  }
  return keys;
}

/** Those of `values` that the question holds, the longest first. */
export function mentionedAmong(values: readonly string[], question: string, keys: ReadonlySet<string>): string[] {
  const book = bookOf(values);
  const found = (book.size < keys.size ? [...book.keys()].filter((key) => keys.has(key)) : [...keys]).flatMap(
    (key) => book.get(key) ?? [],
  );
  // The states IN and OR are mentioned only in capitals.
  const meant = found.filter(
    (value) => wordsOf(value).some((word) => termsOf(word).length > 0) || question.includes(value),
  );
  return meant.sort((a, b) => b.length - a.length).slice(0, mostPerList);
}

const bookOf = memoize((values: readonly string[]) => {
  const book = new Map<string, string[]>();
  for (const value of values) {
    const key = valueKey(value);
    if (key !== undefined) append(book, key).push(value);
  }
  return book;
});
