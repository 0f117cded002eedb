import pLimit from 'p-limit';
import type { Piscina } from 'piscina';
import type sharp from 'sharp';
import type { TopLevelSpec } from 'vega-lite';
import { threadPool } from '../thread-pool.js';
import { loadSharp } from './load-sharp.js';
import { theme } from './theme.js';

export interface Rasterizer {
  /** A PNG at twice the spec's size, for dense screens. */
  rasterize(spec: TopLevelSpec): Promise<Buffer>;
  /** Loads the libraries and the font now, so that the first chart does not wait for them. */
  warm(): Promise<void>;
  close(): Promise<void>;
}

interface Tools {
  readonly pool: Piscina<TopLevelSpec, string>;
  readonly image: typeof sharp;
}

/** Vega can loop for ever on odd data. Its thread is then replaced, and the card goes out without that chart. */
const layoutMs = 20_000;

/** Nothing is loaded before the first use. Vega runs in a worker thread, and sharp on libuv's. */
export function createRasterizer(): Rasterizer {
  let tools: Promise<Tools> | undefined;
  // The time limit must not count the wait for the thread; the second place keeps it from idling.
  const inTurn = pLimit(2);

  async function rasterize(spec: TopLevelSpec): Promise<Buffer> {
    tools ??= loadTools();
    const { pool, image } = await tools;
    const svg = await inTurn(() => pool.run(spec, { signal: AbortSignal.timeout(layoutMs) }));
    return image(Buffer.from(svg), { density: 144 }).removeAlpha().png({ compressionLevel: 3 }).toBuffer();
  }

  return {
    rasterize,
    warm: async () => void (await rasterize(sample)),
    close: async () => (await tools)?.pool.destroy(),
  };
}

async function loadTools(): Promise<Tools> {
  const pool = await threadPool<TopLevelSpec, string>('src/charts/svg-worker.js', {
    // One thread lays out charts faster than a chat platform takes them, and each more holds its own copy of Vega.
    minThreads: 1,
    resourceLimits: { maxYoungGenerationSizeMb: 8, maxOldGenerationSizeMb: 256 },
  });
  return { pool, image: await loadSharp() };
}

const sample: TopLevelSpec = {
  title: '图 1',
  data: { values: [{ x: 0, y: 0 }] },
  mark: 'line',
  encoding: { x: { field: 'x', type: 'quantitative' }, y: { field: 'y', type: 'quantitative' } },
  config: theme,
};
