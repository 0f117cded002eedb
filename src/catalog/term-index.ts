import { deflateSync, inflateSync } from 'node:zlib';
import { isChinese, questionWords, synonymsOf, termsOf, wordsOf } from './words.js';

/** Something that an entry is called or described by, and how much a match with it counts, from 0 to 1. */
export type Label = readonly [text: string, weight: number];

/** Terms lead to the labels that hold them, and labels to the entries that use them. A repeated label is held once. */
export interface TermIndex {
  readonly terms: ReadonlyMap<string, number>;
  /** The terms, each after a line break, for finding a word inside `sbcustomer`. */
  readonly vocabulary: string;
  readonly labelsOfTerm: Lists;
  /** Pairs of an entry and a weight in hundredths. */
  readonly usesOfLabel: Lists;
  readonly labelSizes: Int32Array;
}

/** Many short lists in one array: list `i` runs from `starts[i]` to `starts[i + 1]`. */
interface Lists {
  readonly starts: Int32Array;
  readonly items: Int32Array;
}

/** One word of a question, and the entries that it fits. */
export interface Clue {
  /** A lone Chinese character says less than a word. */
  readonly weight: number;
  forEachFit(visit: Visit): void;
}

/** `share` is how much of the fitting label the whole question covers. */
type Visit = (entry: number, strength: number, share: number) => void;

export interface SavedIndex {
  readonly vocabulary: string;
  readonly arrays: readonly string[];
}

/** The share of a label's weight that one word earns when the question has none of the label's other words. */
const partialFit = 0.45;
/** Of a lone character or a number. */
const slightWeight = 0.3;
const synonymFit = 0.8;
const looseFit = 0.6;
const mostCompounds = 100;

export function buildIndex(entries: Iterable<readonly Label[]>): TermIndex {
  const uses = new Map<string, number[]>();
  let entry = 0;
  for (const labels of entries) {
    for (const [text, weight] of labels) append(uses, text).push(entry, Math.round(weight * 100));
    entry++;
  }
  const labelsOfTerm = new Map<string, number[]>();
  const termsOfWord = new Map<string, string[]>();
  const labelSizes = Int32Array.from(uses.keys(), (text, label) => {
    const words = wordsOf(text);
    for (const word of words) if (!termsOfWord.has(word)) termsOfWord.set(word, termsOf(word));
    const terms = new Set(words.flatMap((word) => termsOfWord.get(word) ?? []));
    for (const term of terms) append(labelsOfTerm, term).push(label);
    return terms.size;
  });
  const vocabulary = ['', ...labelsOfTerm.keys(), ''].join('\n');
  return assemble(vocabulary, [...listsOf([...labelsOfTerm.values()]), ...listsOf([...uses.values()]), labelSizes]);
}

export function cluesIn(question: string, index: TermIndex): Clue[] {
  const { labelsOfTerm, usesOfLabel, labelSizes } = index;
  const spellings = spellingsOf(questionWords(question), index);
  const matched = new Float32Array(labelSizes.length);
  const best = new Map<number, number>();
  for (const [term, fit] of [...spellings.values()].flatMap((each) => [...each])) {
    best.set(term, Math.max(fit, best.get(term) ?? 0));
  }
  for (const [term, fit] of best)
    for (const label of listAt(labelsOfTerm, term)) matched[label] = (matched[label] ?? 0) + fit;

  return [...spellings].map(([asked, terms]) => ({
    weight: asked.length === 1 || /^\d/.test(asked) ? slightWeight : 1,
    forEachFit(visit: Visit): void {
      const { starts, items } = usesOfLabel;
      for (const [term, fit] of terms) {
        for (const label of listAt(labelsOfTerm, term)) {
          const covered = (matched[label] ?? 0) / (labelSizes[label] ?? 1);
          const strength = (fit * (partialFit + (1 - partialFit) * covered)) / 100;
          for (let at = starts[label] ?? 0, end = starts[label + 1] ?? 0; at < end; at += 2) {
            visit(items[at] ?? 0, strength * (items[at + 1] ?? 0), covered);
          }
        }
      }
    },
  }));
}

export function saveIndex({ vocabulary, labelsOfTerm, usesOfLabel, labelSizes }: TermIndex): SavedIndex {
  const arrays = [labelsOfTerm.starts, labelsOfTerm.items, usesOfLabel.starts, usesOfLabel.items, labelSizes];
  return { vocabulary, arrays: arrays.map((array) => deflateSync(array, { level: 1 }).toString('base64')) };
}

export function restoreIndex({ vocabulary, arrays }: SavedIndex): TermIndex {
  return assemble(
    vocabulary,
    arrays.map((text) => new Int32Array(new Uint8Array(inflateSync(Buffer.from(text, 'base64'))).buffer)),
  );
}

/** For each term of the question, the indexed terms that may stand for it, and how well. */
function spellingsOf(words: readonly string[], { terms, vocabulary }: TermIndex): Map<string, Map<number, number>> {
  const spellings = new Map<string, Map<number, number>>();
  const add = (asked: string, indexed: string, fit: number): void => {
    const term = terms.get(indexed);
    if (term === undefined) return;
    const known = spellings.get(asked) ?? new Map<number, number>();
    spellings.set(asked, known.set(term, Math.max(fit, known.get(term) ?? 0)));
  };
  words.forEach((word, at) => {
    for (const term of termsOf(word)) {
      add(term, term, 1);
      for (const other of synonymsOf(term)) add(term, other, synonymFit);
      if (isChinese(word) || /^\d/.test(word)) continue;
      // Names run words together (highschooler, sbcustomer) and cut them short (cust).
      for (const pair of [(words[at - 1] ?? '') + word, word + (words[at + 1] ?? '')]) {
        if (pair !== word) add(term, termsOf(pair)[0] ?? '', 1);
      }
      if (term.length >= 4) for (const compound of compoundsOf(term, vocabulary)) add(term, compound, looseFit);
      for (let length = 3; length < word.length; length++)
        add(term, word.slice(0, length), length > 3 ? looseFit : looseFit / 2);
    }
  });
  return spellings;
}

function compoundsOf(term: string, vocabulary: string): string[] {
  const found: string[] = [];
  for (let at = vocabulary.indexOf(term); at >= 0 && found.length < mostCompounds; ) {
    const end = vocabulary.indexOf('\n', at);
    found.push(vocabulary.slice(vocabulary.lastIndexOf('\n', at) + 1, end));
    at = vocabulary.indexOf(term, end);
  }
  return found;
}

function assemble(vocabulary: string, arrays: readonly Int32Array[]): TermIndex {
  const at = (position: number): Int32Array => arrays[position] ?? new Int32Array();
  return {
    vocabulary,
    terms: new Map(
      vocabulary
        .split('\n')
        .slice(1, -1)
        .map((term, id) => [term, id]),
    ),
    labelsOfTerm: { starts: at(0), items: at(1) },
    usesOfLabel: { starts: at(2), items: at(3) },
    labelSizes: at(4),
  };
}

function listsOf(lists: readonly (readonly number[])[]): [starts: Int32Array, items: Int32Array] {
  const starts = new Int32Array(lists.length + 1);
  for (const [at, list] of lists.entries()) starts[at + 1] = (starts[at] ?? 0) + list.length;
  const items = new Int32Array(starts.at(-1) ?? 0);
  for (const [at, list] of lists.entries()) items.set(list, starts[at]);
  return [starts, items];
}

function listAt({ starts, items }: Lists, at: number): Int32Array {
  return items.subarray(starts[at], starts[at + 1]);
}

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key): Item[] {
  const known = lists.get(key);
  if (known) return known;
  const list: Item[] = [];
  lists.set(key, list);
  return list;
}
