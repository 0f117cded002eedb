import { sum } from '../base/distribution.js';
import { addToGroup } from '../base/group-by.js';
import { memoize } from '../base/memoize.js';
import {
  findCommonSynonyms,
  isChineseWord,
  splitQuestionWords,
  splitSearchWords,
  toSearchTerms,
} from '../text/search-terms.js';
import type { DocumentChunk } from './chunking.js';
import { chunkTitles, type KnowledgeEntry } from './entry.js';

/** A chunk with the entry that it is part of. */
export interface EntryChunk {
  readonly entry: KnowledgeEntry;
  readonly chunk: DocumentChunk;
}

interface KeywordHit extends EntryChunk {
  readonly score: number;
  /** The keywords alone are enough to show that the chunk is relevant. */
  readonly sure: boolean;
}

/** For each term, the chunks that contain it, listed once per occurrence. */
type Postings = ReadonlyMap<string, readonly number[]>;

/** A word or one Chinese character. A character matches if either of its two-character pairs matches. */
interface KeywordUnit {
  readonly terms: readonly string[];
  readonly weight: number;
}

/** The weight of a word that is in no chunk. A word that is in exactly one chunk has weight 1. */
const unknownWordWeight = 0.5;
/** The share of the question that a chunk must contain, depending on whether the chunk's title is in the question. */
const minShare = { titled: 0.2, untitled: 0.55 };
/** Words for periods and result layout. They are ignored because so many questions have them. */
const periodAndLayoutWords =
  /\b(?:last|this|next|past|today|yesterday|(?:day|week|month|quarter|year)s?|top|total|per|vs|\d{1,4})\b|[上本这下今去前近]个?[年月周天]|[上本这下]个?季度|昨天|\d{1,4}个?[年月日号周天]?|[各按]/gi;

/** The chunks that share words with the question, best first. */
export function searchByKeywords(question: string, entries: readonly KnowledgeEntry[]): KeywordHit[] {
  const units = splitQuestionWords(question.replace(periodAndLayoutWords, ' ')).flatMap(toKeywordUnits);
  const questionKeywords = new Set(splitSearchWords(question).flatMap(toKeywords).flatMap(withSynonyms));
  const terms = [...new Set(units.flatMap((unit) => unit.terms))];
  const chunkCounts = new Map(terms.map((term) => [term, 0]));
  const found: (EntryChunk & { counts: Map<string, number> })[] = [];
  let chunks = 0;
  for (const entry of entries) {
    const postings = getPostings(entry);
    const byChunk = new Map<number, Map<string, number>>();
    chunks += entry.chunks.length;
    for (const term of terms) {
      for (const at of postings.get(term) ?? []) {
        const counts = byChunk.get(at) ?? new Map<string, number>();
        if (!counts.has(term)) chunkCounts.set(term, (chunkCounts.get(term) ?? 0) + 1);
        byChunk.set(at, counts.set(term, (counts.get(term) ?? 0) + 1));
      }
    }
    for (const [at, counts] of byChunk) found.push({ entry, chunk: entry.chunks[at] as DocumentChunk, counts });
  }

  const rarity = (term: string): number =>
    Math.log(1 + chunks / (chunkCounts.get(term) || Infinity)) / Math.log(1 + chunks);
  const unitWeights = units.map(({ terms, weight }) => weight * (Math.max(...terms.map(rarity)) || unknownWordWeight));
  const totalWeight = sum(unitWeights);
  const hits = found.map(({ entry, chunk, counts }): KeywordHit => {
    let [matchedWeight, words, score] = [0, 0, 0];
    for (const [at, { terms, weight }] of units.entries()) {
      const count = Math.max(...terms.map((term) => counts.get(term) ?? 0));
      const unitWeight = count > 0 ? (unitWeights[at] ?? 0) : 0;
      matchedWeight += unitWeight;
      words += count > 0 ? weight : 0;
      score += (unitWeight * 2 * count) / (count + 1);
    }
    const share = matchedWeight / totalWeight;
    const titled =
      (entry.kind === 'term' || share >= minShare.titled) &&
      chunkTitles(entry, chunk).some((title) => isTitleInQuestion(title, questionKeywords));
    // One matching word is not enough, unless it is rare and is the question's only keyword.
    const hasEnoughWords = words >= 2 || (matchedWeight >= 0.9 && matchedWeight === totalWeight);
    return {
      entry,
      chunk,
      score: score * (titled ? 1.5 : 1),
      sure: titled || (hasEnoughWords && share >= minShare.untitled),
    };
  });
  return hits.sort((a, b) => b.score - a.score);
}

/** The inverted index of an entry. It is memoized, so calling it early saves time on the first question. */
export const getPostings = memoize((entry: KnowledgeEntry): Postings => {
  const postings = new Map<string, number[]>();
  const known = new Map<string, string[]>();
  for (const [at, chunk] of entry.chunks.entries()) {
    for (const word of splitSearchWords(
      [...chunkTitles(entry, chunk), ...chunk.headings.slice(-2), chunk.text].join('\n'),
    )) {
      if (!known.has(word)) known.set(word, toKeywords(word));
      for (const term of known.get(word) ?? []) addToGroup(postings, term, at);
    }
  }
  return postings;
});

/** In running text a lone Chinese character means too many things, so only pairs count. */
export function toKeywords(word: string): string[] {
  return toSearchTerms(word).filter((term) => !isChineseWord(term) || [...term].length > 1);
}

function toKeywordUnits(word: string): KeywordUnit[] {
  const terms = toKeywords(word);
  if (terms.length === 0) return [];
  if (!isChineseWord(word)) return [{ terms: terms.flatMap(withSynonyms), weight: 1 }];
  return [...word].map((_character, at) => ({
    terms: terms.slice(Math.max(0, at - 1), at + 1).flatMap(withSynonyms),
    weight: 0.5,
  }));
}

function withSynonyms(term: string): string[] {
  return [term, ...findCommonSynonyms(term)];
}

function isTitleInQuestion(title: string, questionKeywords: ReadonlySet<string>): boolean {
  const terms = splitQuestionWords(title).flatMap(toKeywords);
  return terms.length > 0 && terms.every((term) => questionKeywords.has(term));
}
