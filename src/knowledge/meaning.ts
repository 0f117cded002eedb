import { type Embed, openEmbeddings } from '../catalog/embeddings.js';
import type { Log } from '../log.js';
import type { KeyValue } from '../store/key-value.js';
import { type Entry, titlesOf } from './entry.js';
import type { Piece } from './keywords.js';

export interface Meanings {
  /** Embeds the chunks that are new or changed. It never rejects. */
  fill(): Promise<void>;
  /** Nearest first, from 0 for no nearer than unrelated text to 1 for the same. Empty if the embedder fails. */
  near(question: string): Promise<(Piece & { readonly nearness: number })[]>;
}

/** Unrelated texts have a cosine of 0.1 under one model and 0.8 under another, so these show where nothing begins. */
const bystanders = [
  'Office hours: the front desk opens at nine, and visitors sign in on arrival.',
  'About this report: the figures in the table are shown by month and by category.',
  '办公时间：前台九点开门，访客到达后需要登记。',
  '报表说明：表中的数据按月份和类别列出。',
];

export function openMeanings(entries: readonly Entry[], embed: Embed, store: KeyValue, log: Log): Meanings {
  const pieces = entries.flatMap((entry) =>
    entry.chunks.map((chunk) => ({ entry, chunk, text: `${titlesOf(entry, chunk).join(', ')}: ${chunk.text}` })),
  );
  const texts = new Set([...bystanders, ...pieces.map(({ text }) => text)]);
  const embeddings = openEmbeddings(
    [...texts].map((text) => ({ name: text, text })),
    embed,
    store,
    Date.now,
    log,
  );
  return {
    fill: () => embeddings.fill(),
    async near(question) {
      const cosines = await embeddings.similarities(question);
      const floor = Math.max(...bystanders.map((text) => cosines?.get(text) ?? 1));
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
