import { LRUCache } from 'lru-cache';
import type { TopLevelSpec } from 'vega-lite';
import type { Card } from '../../../cards/card.js';
import type { ChartImageIds } from '../../../cards/render/fit-card.js';
import { digest } from '../../../src/base/digest.js';
import { memoize } from '../../../src/base/memoize.js';
import type { ChatAdapterContext } from '../chat-adapter.js';

export interface ChartUploader {
  /** Starts to draw the charts that `uploadCharts` will need for a card with these blocks. */
  drawCharts(card: Pick<Card, 'blocks'>): void;
  /**
   * Returns the platform's image ids for the card's charts. Omits charts that were not rendered and uploaded in time.
   */
  uploadCharts(card: Card): Promise<ChartImageIds>;
  /** Removes images that the platform refused from the cache, so that they are uploaded again next time. */
  invalidate(images: ChartImageIds): void;
}

const maxChartsPerCard = 10;

export function createChartUploader(
  upload: (png: Buffer) => Promise<string>,
  { rasterize, log, onRefusal }: ChatAdapterContext,
  timeoutMs: number,
): ChartUploader {
  const draw = memoize(rasterize);
  const keyOf = memoize((spec: TopLevelSpec) => digest(spec));
  const uploaded = new LRUCache<string, string, { spec: TopLevelSpec }>({
    max: 2_000,
    ttl: 24 * 3_600_000,
    fetchMethod: async (_key, _stale, { context }) => upload(await draw(context.spec)),
  });

  async function uploadChart(spec: TopLevelSpec): Promise<[TopLevelSpec, string][]> {
    try {
      const id = await uploaded.forceFetch(keyOf(spec), {
        context: { spec },
        signal: AbortSignal.timeout(timeoutMs),
      });
      return [[spec, id]];
    } catch (err) {
      log.warn({ err }, 'A chart could not be drawn or uploaded; the card goes without it');
      onRefusal?.(err);
      return [];
    }
  }

  return {
    drawCharts(card) {
      // The upload waits for the same drawing, and reports its failure.
      for (const spec of listCharts(card)) if (!uploaded.has(keyOf(spec))) draw(spec).catch(() => {});
    },
    uploadCharts: async (card) => new Map((await Promise.all(listCharts(card).map(uploadChart))).flat()),
    invalidate(images) {
      for (const spec of images.keys()) uploaded.delete(keyOf(spec));
    },
  };
}

function listCharts({ blocks }: Pick<Card, 'blocks'>): TopLevelSpec[] {
  return blocks.flatMap((block) => (block.kind === 'chart' ? [block.spec] : [])).slice(0, maxChartsPerCard);
}
