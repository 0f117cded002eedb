import { estimateTokens } from '../llm/estimate-tokens.js';

/** A heading, a paragraph, an item of a list or a row of a table. */
export interface Block {
  readonly text: string;
  /** A heading's depth, from 1. */
  readonly level?: number;
  readonly page?: number;
  /** The first row of the table that this row is in. */
  readonly header?: string;
}

export interface Chunk {
  /** Outermost first. */
  readonly headings: readonly string[];
  readonly page?: number;
  readonly text: string;
}

/** Small enough that three fit in a prompt, and large enough for a rule with its exceptions. */
const chunkTokens = 160;
const longestHeading = 120;

/** Cuts at headings, then between blocks, then between sentences. A table that is cut keeps its first row. */
export function split(blocks: readonly Block[]): Chunk[] {
  const chunks: Chunk[] = [];
  let path: Block[] = [];
  let open: { headings: string[]; page?: number; text: string } | undefined;
  let room = 0;
  for (const block of blocks) {
    const { text, level, page, header } = block;
    if (level && text.length <= longestHeading) {
      path = [...path.filter((outer) => (outer.level ?? 0) < level), block];
      open = undefined;
      continue;
    }
    for (const [at, piece] of piecesOf(text).entries()) {
      const tokens = estimateTokens(piece) + 1;
      if (open && tokens <= room && page === open.page) {
        open.text += at === 0 ? `\n${piece}` : piece;
        room -= tokens;
        continue;
      }
      const lead = header && estimateTokens(header) <= chunkTokens / 2 ? `${header}\n` : '';
      open = { headings: path.map((heading) => heading.text), page, text: lead + piece };
      chunks.push(open);
      room = chunkTokens - tokens - estimateTokens(lead);
    }
  }
  return chunks
    .map((chunk) => ({ ...chunk, text: chunk.text.trim() }))
    .filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
}

function piecesOf(text: string): string[] {
  const fits = (piece: string): boolean => estimateTokens(piece) <= chunkTokens;
  if (fits(text)) return [text];
  return text
    .split(/(?<=[。！？；\n]|[.!?;] )/)
    .flatMap((sentence) => (fits(sentence) ? sentence : (sentence.match(/.{1,150}(?:[\s，、]|$)|.{1,150}/gsu) ?? [])));
}
