import { append } from '../catalog/term-index.js';
import { isChinese, questionWords, synonymsOf, termsOf, wordsOf } from '../catalog/words.js';
import { memoize } from '../memoize.js';
import { type Entry, titlesOf } from './entry.js';
import type { Chunk } from './split.js';

/** A chunk with the entry that it is part of. */
export interface Piece {
  readonly entry: Entry;
  readonly chunk: Chunk;
}

interface Hit extends Piece {
  readonly score: number;
  /** The words alone show that it bears on the question. */
  readonly sure: boolean;
}

/** Of each term, the chunks that hold it, once for each time they do. */
type Postings = ReadonlyMap<string, readonly number[]>;

/** A word, or one Chinese character, which counts as found through either pair that it is part of. */
interface Unit {
  readonly terms: readonly string[];
  readonly weight: number;
}

/** What a word that no chunk has counts for, against 1 for a word that only one has. */
const unknownWord = 0.5;
/** The share of a question that a chunk must hold, with and without being titled by words of it. */
const leastShare = { titled: 0.2, untitled: 0.55 };
/** Periods and ways to lay out a result, which every other question has. */
const framing =
  /\b(?:last|this|next|past|today|yesterday|(?:day|week|month|quarter|year)s?|top|total|per|vs|\d{1,4})\b|[上本这下今去前近]个?[年月周天]|[上本这下]个?季度|昨天|\d{1,4}个?[年月日号周天]?|[各按]/gi;

/** The chunks that share words with the question, best first. */
export function keywordHits(question: string, entries: readonly Entry[]): Hit[] {
  const units = questionWords(question.replace(framing, ' ')).flatMap(unitsOf);
  const asked = new Set(wordsOf(question).flatMap(keywordsOf).flatMap(withSynonyms));
  const terms = [...new Set(units.flatMap((unit) => unit.terms))];
  const holders = new Map(terms.map((term) => [term, 0]));
  const found: (Piece & { counts: Map<string, number> })[] = [];
  let chunks = 0;
  for (const entry of entries) {
    const postings = postingsOf(entry);
    const byChunk = new Map<number, Map<string, number>>();
    chunks += entry.chunks.length;
    for (const term of terms) {
      for (const at of postings.get(term) ?? []) {
        const counts = byChunk.get(at) ?? new Map<string, number>();
        if (!counts.has(term)) holders.set(term, (holders.get(term) ?? 0) + 1);
        byChunk.set(at, counts.set(term, (counts.get(term) ?? 0) + 1));
      }
    }
    for (const [at, counts] of byChunk) found.push({ entry, chunk: entry.chunks[at] as Chunk, counts });
  }

  const rarity = (term: string): number =>
    Math.log(1 + chunks / (holders.get(term) || Infinity)) / Math.log(1 + chunks);
  const worths = units.map(({ terms, weight }) => weight * (Math.max(...terms.map(rarity)) || unknownWord));
  const whole = worths.reduce((sum, worth) => sum + worth, 0);
  const hits = found.map(({ entry, chunk, counts }): Hit => {
    let [held, words, score] = [0, 0, 0];
    for (const [at, { terms, weight }] of units.entries()) {
      const count = Math.max(...terms.map((term) => counts.get(term) ?? 0));
      const worth = count > 0 ? (worths[at] ?? 0) : 0;
      held += worth;
      words += count > 0 ? weight : 0;
      score += (worth * 2 * count) / (count + 1);
    }
    const share = held / whole;
    const titled =
      (entry.kind === 'term' || share >= leastShare.titled) &&
      titlesOf(entry, chunk).some((title) => isWithin(title, asked));
    // One word in passing says nothing, unless it is a rare one and all that was asked.
    const telling = words >= 2 || (held >= 0.9 && held === whole);
    return {
      entry,
      chunk,
      score: score * (titled ? 1.5 : 1),
      sure: titled || (telling && share >= leastShare.untitled),
    };
  });
  return hits.sort((a, b) => b.score - a.score);
}

/** Indexes an entry now, so that the first question need not. */
export const postingsOf = memoize((entry: Entry): Postings => {
  const postings = new Map<string, number[]>();
  const known = new Map<string, string[]>();
  for (const [at, chunk] of entry.chunks.entries()) {
    for (const word of wordsOf([...titlesOf(entry, chunk), ...chunk.headings.slice(-2), chunk.text].join('\n'))) {
      if (!known.has(word)) known.set(word, keywordsOf(word));
      for (const term of known.get(word) ?? []) append(postings, term).push(at);
    }
  }
  return postings;
});

/** In running text a lone Chinese character means too many things, so only pairs count. */
export function keywordsOf(word: string): string[] {
  return termsOf(word).filter((term) => !isChinese(term) || [...term].length > 1);
}

function unitsOf(word: string): Unit[] {
  const terms = keywordsOf(word);
  if (terms.length === 0) return [];
  if (!isChinese(word)) return [{ terms: terms.flatMap(withSynonyms), weight: 1 }];
  return [...word].map((_character, at) => ({
    terms: terms.slice(Math.max(0, at - 1), at + 1).flatMap(withSynonyms),
    weight: 0.5,
  }));
}

function withSynonyms(term: string): string[] {
  return [term, ...synonymsOf(term)];
}

function isWithin(title: string, asked: ReadonlySet<string>): boolean {
  const terms = questionWords(title).flatMap(keywordsOf);
  return terms.length > 0 && terms.every((term) => asked.has(term));
}
