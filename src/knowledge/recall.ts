import { estimateTokens } from '../llm/estimate-tokens.js';
import type { DocumentChunk } from './chunking.js';
import { type KnowledgeEntry, type Passage, toPassage } from './entry.js';
import { type EntryChunk, searchByKeywords } from './keyword-search.js';
import type { SemanticSearch } from './semantic-search.js';

/** Passages go into every prompt, so each may cost this much on average. */
const tokensPerPassage = 160;
/** A chunk with this nearness is relevant even if no keyword matches. */
const minNearness = 1 / 3;
/** A chunk that scores less than this share of the best score is dropped as noise. */
const minShareOfBestScore = 0.5;

/** The passages of `entries` that are relevant to a question, by keyword search and semantic search together, best first. */
export async function recallPassages(
  question: string,
  entries: readonly KnowledgeEntry[],
  semanticSearch: SemanticSearch | undefined,
  limit: number,
): Promise<Passage[]> {
  const hits = searchByKeywords(question, entries);
  const readable = new Set(entries);
  const near = ((await semanticSearch?.search(question)) ?? []).filter(({ entry }) => readable.has(entry));
  const candidates = new Map<DocumentChunk, EntryChunk & { score: number; sure: boolean }>();
  for (const hit of hits) candidates.set(hit.chunk, { ...hit, score: hit.score / (hits[0]?.score ?? 1) });
  for (const { entry, chunk, nearness } of near) {
    const hit = candidates.get(chunk);
    const sure = hit?.sure || nearness >= minNearness;
    const score = (hit?.score ?? 0) + nearness / Math.max(near[0]?.nearness ?? 0, minNearness);
    candidates.set(chunk, { entry, chunk, score, sure });
  }
  const ranked = [...candidates.values()].filter(({ sure }) => sure).sort((a, b) => b.score - a.score);
  const minScore = (ranked[0]?.score ?? 0) * minShareOfBestScore;
  return fitPassagesToBudget(
    ranked.filter(({ entry, score }) => score >= minScore || entry.kind === 'term'),
    limit,
  );
}

export function fitPassagesToBudget(pieces: readonly EntryChunk[], limit: number): Passage[] {
  const passages: Passage[] = [];
  let tokensLeft = limit * tokensPerPassage;
  for (const { entry, chunk } of pieces) {
    const passage = toPassage(entry, chunk);
    const tokens = estimateTokens(passage.source + passage.text);
    if (passages.length >= limit || (tokens > tokensLeft && passages.length > 0)) break;
    if (passages.some(({ text }) => text === passage.text)) continue;
    passages.push(passage);
    tokensLeft -= tokens;
  }
  return passages;
}
