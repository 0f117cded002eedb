import type { Log } from '../base/log.js';
import { type Embed, openEmbeddings } from '../catalog/search/embeddings.js';
import type { KeyValueStore } from '../store/key-value.js';
import { chunkTitles, type KnowledgeEntry } from './entry.js';
import type { EntryChunk } from './keyword-search.js';

export interface SemanticSearch {
  /** Embeds the chunks that are new or changed. It never rejects. */
  embedMissing(): Promise<void>;
  /**
   * Most similar first. A nearness of 0 is the level of unrelated text, and 1 is identical. Empty if the embedder
   * fails.
   */
  search(question: string): Promise<(EntryChunk & { readonly nearness: number })[]>;
}

/** Unrelated texts have a cosine of 0.1 with one model and 0.8 with another. These texts measure that baseline. */
const baselineTexts = [
  'Office hours: the front desk opens at nine, and visitors sign in on arrival.',
  'About this report: the figures in the table are shown by month and by category.',
  '办公时间：前台九点开门，访客到达后需要登记。',
  '报表说明：表中的数据按月份和类别列出。',
];

export function openSemanticSearch(
  entries: readonly KnowledgeEntry[],
  embed: Embed,
  store: KeyValueStore,
  log: Log,
): SemanticSearch {
  const pieces = entries.flatMap((entry) =>
    entry.chunks.map((chunk) => ({ entry, chunk, text: `${chunkTitles(entry, chunk).join(', ')}: ${chunk.text}` })),
  );
  const texts = new Set([...baselineTexts, ...pieces.map(({ text }) => text)]);
  const embeddings = openEmbeddings(
    [...texts].map((text) => ({ name: text, text })),
    embed,
    store,
    Date.now,
    log,
  );
  return {
    embedMissing: () => embeddings.embedMissing(),
    async search(question) {
      const cosines = await embeddings.similarities(question);
      const floor = Math.max(...baselineTexts.map((text) => cosines?.get(text) ?? 1));
      return pieces
        .map(({ entry, chunk, text }) => ({
          entry,
          chunk,
          nearness: ((cosines?.get(text) ?? 0) - floor) / (1 - floor),
        }))
        .filter(({ nearness }) => nearness > 0)
        .sort((a, b) => b.nearness - a.nearness);
    },
  };
}
