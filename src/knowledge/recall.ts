import { estimateTokens } from '../llm/estimate-tokens.js';
import { type Entry, type Passage, passageOf } from './entry.js';
import { keywordHits, type Piece } from './keywords.js';
import type { Meanings } from './meaning.js';
import type { Chunk } from './split.js';

/** Passages go into every prompt, so each may cost this much on average. */
const tokensEach = 160;
/** The nearness that admits a chunk whatever its words. */
const leastNearness = 1 / 3;
/** Beside a chunk that fits well, one that fits less than this share as well is only noise. */
const leastOfBest = 0.5;

/** The passages that bear on a question, by its words and its meaning together, best first. */
export async function recallFrom(
  question: string,
  entries: readonly Entry[],
  meanings: Meanings | undefined,
  limit: number,
): Promise<Passage[]> {
  const hits = keywordHits(question, entries);
  const near = (await meanings?.near(question)) ?? [];
  const candidates = new Map<Chunk, Piece & { score: number; sure: boolean }>();
  for (const hit of hits) candidates.set(hit.chunk, { ...hit, score: hit.score / (hits[0]?.score ?? 1) });
  for (const { entry, chunk, nearness } of near) {
    const hit = candidates.get(chunk);
    const sure = hit?.sure || nearness >= leastNearness;
    const score = (hit?.score ?? 0) + nearness / Math.max(near[0]?.nearness ?? 0, leastNearness);
    candidates.set(chunk, { entry, chunk, score, sure });
  }
  const ranked = [...candidates.values()].filter(({ sure }) => sure).sort((a, b) => b.score - a.score);
  const least = (ranked[0]?.score ?? 0) * leastOfBest;
  return fitPassages(
    ranked.filter(({ entry, score }) => score >= least || entry.kind === 'term'),
    limit,
  );
}

export function fitPassages(pieces: readonly Piece[], limit: number): Passage[] {
  const passages: Passage[] = [];
  let room = limit * tokensEach;
  for (const { entry, chunk } of pieces) {
    const passage = passageOf(entry, chunk);
    const tokens = estimateTokens(passage.source + passage.text);
    if (passages.length >= limit || (tokens > room && passages.length > 0)) break;
    if (passages.some(({ text }) => text === passage.text)) continue;
    passages.push(passage);
    room -= tokens;
  }
  return passages;
}
