import { estimateTokens } from '../llm/estimate-tokens.js';

/** A heading, a paragraph, an item of a list or a row of a table. */
export interface DocumentBlock {
  readonly text: string;
  /** A heading's depth, from 1. */
  readonly level?: number;
  readonly page?: number;
  /** The first row of the table that this row is in. */
  readonly header?: string;
}

export interface DocumentChunk {
  /** Outermost first. */
  readonly headings: readonly string[];
  readonly page?: number;
  readonly text: string;
}

/** Small enough that three fit in a prompt, and large enough for a rule with its exceptions. */
const chunkTokens = 160;
const maxHeadingLength = 120;

/** Cuts at headings, then between blocks, then between sentences. A table that is cut keeps its first row. */
export function splitIntoChunks(blocks: readonly DocumentBlock[]): DocumentChunk[] {
  const chunks: DocumentChunk[] = [];
  let path: DocumentBlock[] = [];
  let currentChunk: { headings: string[]; page?: number; text: string } | undefined;
  let tokensLeft = 0;
  for (const block of blocks) {
    const { text, level, page, header } = block;
    if (level && text.length <= maxHeadingLength) {
      path = [...path.filter((outer) => (outer.level ?? 0) < level), block];
      currentChunk = undefined;
      continue;
    }
    for (const [at, piece] of splitLongText(text).entries()) {
      const tokens = estimateTokens(piece) + 1;
      if (currentChunk && tokens <= tokensLeft && page === currentChunk.page) {
        currentChunk.text += at === 0 ? `\n${piece}` : piece;
        tokensLeft -= tokens;
        continue;
      }
      const headerRow = header && estimateTokens(header) <= chunkTokens / 2 ? `${header}\n` : '';
      currentChunk = { headings: path.map((heading) => heading.text), page, text: headerRow + piece };
      chunks.push(currentChunk);
      tokensLeft = chunkTokens - tokens - estimateTokens(headerRow);
    }
  }
  return chunks
    .map((chunk) => ({ ...chunk, text: chunk.text.trim() }))
    .filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
}

function splitLongText(text: string): string[] {
  const fits = (piece: string): boolean => estimateTokens(piece) <= chunkTokens;
  if (fits(text)) return [text];
  return text
    .split(/(?<=[。！？；\n]|[.!?;] )/)
    .flatMap((sentence) => (fits(sentence) ? sentence : (sentence.match(/.{1,150}(?:[\s，、]|$)|.{1,150}/gsu) ?? [])));
}
