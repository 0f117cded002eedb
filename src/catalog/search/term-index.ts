import { deflateSync, inflateSync } from 'node:zlib';
import { addToGroup } from '../../base/group-by.js';
import {
  findCommonSynonyms,
  isChineseWord,
  splitQuestionWords,
  splitSearchWords,
  toSearchTerms,
} from '../../text/search-terms.js';

/** A name or description of an entry, and the weight of a match with it, from 0 to 1. */
export type WeightedLabel = readonly [text: string, weight: number];

/** An inverted index from terms to labels, and from labels to entries. A repeated label is stored once. */
export interface TermIndex {
  readonly terms: ReadonlyMap<string, number>;
  /** The terms, each after a line break, for finding a word inside `sbcustomer`. */
  readonly vocabulary: string;
  readonly labelsOfTerm: PackedLists;
  /** Pairs of an entry and a weight in hundredths. */
  readonly usesOfLabel: PackedLists;
  readonly labelSizes: Int32Array;
}

/** Many short lists in one array: list `i` runs from `starts[i]` to `starts[i + 1]`. */
interface PackedLists {
  readonly starts: Int32Array;
  readonly items: Int32Array;
}

/** One term of a question, and the entries that it matches. */
export interface QuestionTerm {
  /** A lone Chinese character says less than a word. */
  readonly weight: number;
  forEachMatch(callback: EntryMatchCallback): void;
}

/** `share` is how much of the matched label the whole question covers. */
type EntryMatchCallback = (entry: number, strength: number, share: number) => void;

export interface SerializedTermIndex {
  readonly vocabulary: string;
  readonly arrays: readonly string[];
}

/** The share of a label's weight that one word earns when the question has none of the label's other words. */
const partialMatchWeight = 0.45;
/** The weight of a single character or a number. */
const weakTermWeight = 0.3;
const synonymWeight = 0.8;
const substringWeight = 0.6;
const maxCompounds = 100;

export function buildTermIndex(entries: Iterable<readonly WeightedLabel[]>): TermIndex {
  const uses = new Map<string, number[]>();
  let entry = 0;
  for (const labels of entries) {
    for (const [text, weight] of labels) {
      addToGroup(uses, text, entry);
      addToGroup(uses, text, Math.round(weight * 100));
    }
    entry++;
  }
  const labelsOfTerm = new Map<string, number[]>();
  const termsOfWord = new Map<string, string[]>();
  const labelSizes = Int32Array.from(uses.keys(), (text, label) => {
    const words = splitSearchWords(text);
    for (const word of words) if (!termsOfWord.has(word)) termsOfWord.set(word, toSearchTerms(word));
    const terms = new Set(words.flatMap((word) => termsOfWord.get(word) ?? []));
    for (const term of terms) addToGroup(labelsOfTerm, term, label);
    return terms.size;
  });
  const vocabulary = ['', ...labelsOfTerm.keys(), ''].join('\n');
  return assembleIndex(vocabulary, [
    ...packLists([...labelsOfTerm.values()]),
    ...packLists([...uses.values()]),
    labelSizes,
  ]);
}

export function matchQuestionTerms(question: string, index: TermIndex): QuestionTerm[] {
  const { labelsOfTerm, usesOfLabel, labelSizes } = index;
  const variants = findTermVariants(splitQuestionWords(question), index);
  const matched = new Float32Array(labelSizes.length);
  const best = new Map<number, number>();
  for (const [term, fit] of [...variants.values()].flatMap((each) => [...each])) {
    best.set(term, Math.max(fit, best.get(term) ?? 0));
  }
  for (const [term, fit] of best)
    for (const label of listAt(labelsOfTerm, term)) matched[label] = (matched[label] ?? 0) + fit;

  return [...variants].map(([questionTerm, terms]) => ({
    weight: questionTerm.length === 1 || /^\d/.test(questionTerm) ? weakTermWeight : 1,
    forEachMatch(callback: EntryMatchCallback): void {
      const { starts, items } = usesOfLabel;
      for (const [term, fit] of terms) {
        for (const label of listAt(labelsOfTerm, term)) {
          const covered = (matched[label] ?? 0) / (labelSizes[label] ?? 1);
          const strength = (fit * (partialMatchWeight + (1 - partialMatchWeight) * covered)) / 100;
          for (let at = starts[label] ?? 0, end = starts[label + 1] ?? 0; at < end; at += 2) {
            callback(items[at] ?? 0, strength * (items[at + 1] ?? 0), covered);
          }
        }
      }
    },
  }));
}

export function serializeTermIndex({
  vocabulary,
  labelsOfTerm,
  usesOfLabel,
  labelSizes,
}: TermIndex): SerializedTermIndex {
  const arrays = [labelsOfTerm.starts, labelsOfTerm.items, usesOfLabel.starts, usesOfLabel.items, labelSizes];
  return { vocabulary, arrays: arrays.map((array) => deflateSync(array, { level: 1 }).toString('base64')) };
}

export function deserializeTermIndex({ vocabulary, arrays }: SerializedTermIndex): TermIndex {
  return assembleIndex(
    vocabulary,
    arrays.map((text) => new Int32Array(new Uint8Array(inflateSync(Buffer.from(text, 'base64'))).buffer)),
  );
}

/** For each term of the question, the indexed terms that may stand for it, and how well. */
function findTermVariants(
  words: readonly string[],
  { terms, vocabulary }: TermIndex,
): Map<string, Map<number, number>> {
  const variants = new Map<string, Map<number, number>>();
  const add = (questionTerm: string, indexed: string, fit: number): void => {
    const term = terms.get(indexed);
    if (term === undefined) return;
    const known = variants.get(questionTerm) ?? new Map<number, number>();
    variants.set(questionTerm, known.set(term, Math.max(fit, known.get(term) ?? 0)));
  };
  words.forEach((word, at) => {
    for (const term of toSearchTerms(word)) {
      add(term, term, 1);
      for (const other of findCommonSynonyms(term)) add(term, other, synonymWeight);
      if (isChineseWord(word) || /^\d/.test(word)) continue;
      // Table and column names often join words (highschooler, sbcustomer) or abbreviate them (cust).
      for (const pair of [(words[at - 1] ?? '') + word, word + (words[at + 1] ?? '')]) {
        if (pair !== word) add(term, toSearchTerms(pair)[0] ?? '', 1);
      }
      if (term.length >= 4)
        for (const compound of findTermsContaining(term, vocabulary)) add(term, compound, substringWeight);
      for (let length = 3; length < word.length; length++)
        add(term, word.slice(0, length), length > 3 ? substringWeight : substringWeight / 2);
    }
  });
  return variants;
}

function findTermsContaining(term: string, vocabulary: string): string[] {
  const found: string[] = [];
  for (let at = vocabulary.indexOf(term); at >= 0 && found.length < maxCompounds; ) {
    const end = vocabulary.indexOf('\n', at);
    found.push(vocabulary.slice(vocabulary.lastIndexOf('\n', at) + 1, end));
    at = vocabulary.indexOf(term, end);
  }
  return found;
}

function assembleIndex(vocabulary: string, arrays: readonly Int32Array[]): TermIndex {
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

function packLists(lists: readonly (readonly number[])[]): [starts: Int32Array, items: Int32Array] {
  const starts = new Int32Array(lists.length + 1);
  for (const [at, list] of lists.entries()) starts[at + 1] = (starts[at] ?? 0) + list.length;
  const items = new Int32Array(starts.at(-1) ?? 0);
  for (const [at, list] of lists.entries()) items.set(list, starts[at]);
  return [starts, items];
}

function listAt({ starts, items }: PackedLists, at: number): Int32Array {
  return items.subarray(starts[at], starts[at + 1]);
}
