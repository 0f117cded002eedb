import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { TopLevelSpec } from 'vega-lite';
import type { Card } from '../cards/card.js';
import type { Images } from '../cards/render/fit-card.js';
import type { SurfaceContext } from './surface.js';

export interface ChartImages {
  /** The platform's ids for the card's charts, without those that could not be drawn and uploaded in time. */
  of(card: Card): Promise<Images>;
  /** The platform would not show these, so they are uploaded afresh next time. */
  forget(images: Images): void;
}

const mostCharts = 10;

export function chartImages(
  upload: (png: Buffer) => Promise<string>,
  { rasterize, log, onRefusal }: SurfaceContext,
  timeoutMs: number,
): ChartImages {
  const uploaded = new LRUCache<string, string, { spec: TopLevelSpec }>({
    max: 2_000,
    ttl: 24 * 3_600_000,
    fetchMethod: async (_key, _stale, { context }) => upload(await rasterize(context.spec)),
  });

  async function imageOf(spec: TopLevelSpec): Promise<[TopLevelSpec, string][]> {
    try {
      const id = await uploaded.forceFetch(keyOf(spec), { context: { spec }, signal: AbortSignal.timeout(timeoutMs) });
      return [[spec, id]];
    } catch (err) {
      log.warn({ err }, 'A chart could not be drawn or uploaded; the card goes without it');
      onRefusal?.(err);
      return [];
    }
  }

  return {
    async of(card) {
      const specs = card.blocks.flatMap((block) => (block.kind === 'chart' ? [block.spec] : []));
      return new Map((await Promise.all(specs.slice(0, mostCharts).map(imageOf))).flat());
    },
    forget(images) {
      for (const spec of images.keys()) uploaded.delete(keyOf(spec));
    },
  };
}

function keyOf(spec: TopLevelSpec): string {
  return hash('sha256', JSON.stringify(spec));
}
