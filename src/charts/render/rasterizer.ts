import pLimit from 'p-limit';
import type { Piscina } from 'piscina';
import type sharp from 'sharp';
import type { TopLevelSpec } from 'vega-lite';
import { createThreadPool } from '../../base/thread-pool.js';
import { chartTheme } from '../theme.js';
import { loadSharp } from './load-sharp.js';

export interface Rasterizer {
  /** A PNG at twice the spec's size, for dense screens. */
  rasterize(spec: TopLevelSpec): Promise<Buffer>;
  /** Loads the libraries and the font now, so that the first chart does not wait for them. */
  warm(): Promise<void>;
  close(): Promise<void>;
}

interface RasterizerResources {
  readonly pool: Piscina<TopLevelSpec, string>;
  readonly image: typeof sharp;
}

/** Vega can loop for ever on odd data. Its thread is then replaced, and the card goes out without that chart. */
const layoutTimeoutMs = 20_000;

/** Nothing is loaded before the first use. Vega runs in a worker thread, and sharp on libuv's. */
export function createRasterizer(): Rasterizer {
  let resources: Promise<RasterizerResources> | undefined;
  // The timeout must not include time spent waiting for the thread. A limit of 2 keeps the next chart ready, so the
  // thread is never idle.
  const limitConcurrency = pLimit(2);

  async function rasterize(spec: TopLevelSpec): Promise<Buffer> {
    resources ??= loadResources();
    const { pool, image } = await resources;
    const svg = await limitConcurrency(() => pool.run(spec, { signal: AbortSignal.timeout(layoutTimeoutMs) }));
    return image(Buffer.from(svg), { density: 144 }).removeAlpha().png({ compressionLevel: 3 }).toBuffer();
  }

  return {
    rasterize,
    warm: async () => void (await rasterize(warmUpSpec)),
    close: async () => (await resources)?.pool.destroy(),
  };
}

async function loadResources(): Promise<RasterizerResources> {
  const pool = await createThreadPool<TopLevelSpec, string>('src/charts/svg-worker.js', {
    // One thread lays out charts faster than a chat platform takes them, and each more holds its own copy of Vega.
    minThreads: 1,
    resourceLimits: { maxYoungGenerationSizeMb: 8, maxOldGenerationSizeMb: 256 },
  });
  return { pool, image: await loadSharp() };
}

const warmUpSpec: TopLevelSpec = {
  title: '图 1',
  data: { values: [{ x: 0, y: 0 }] },
  mark: 'line',
  encoding: { x: { field: 'x', type: 'quantitative' }, y: { field: 'y', type: 'quantitative' } },
  config: chartTheme,
};
