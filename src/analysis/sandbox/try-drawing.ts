import type { TopLevelSpec } from 'vega-lite';
import { Problem } from '../../problem.js';
import { threadPool } from '../../thread-pool.js';

const maxArea = 2_000_000;

/**
 * Lays each spec out in a thread that can be thrown away. No allow-list foresees every input on which Vega loops,
 * and the rasterizer's one thread draws everyone's charts. A fault found now can also still be repaired.
 */
export async function tryDrawing(specs: readonly TopLevelSpec[], timeout: number = 10_000): Promise<void> {
  if (specs.length === 0) return;
  const pool = await threadPool<TopLevelSpec, string>('src/charts/svg-worker.js', {
    minThreads: 0,
    idleTimeout: timeout,
    // Half of what the rasterizer has.
    resourceLimits: { maxOldGenerationSizeMb: 128 },
  });
  const signal = AbortSignal.timeout(timeout);
  try {
    for (const spec of specs) {
      const svg = await pool.run(spec, { signal }).catch(() => '');
      const [, width, height] = /^<svg[^>]* width="([\d.]+)" height="([\d.]+)"/.exec(svg) ?? [];
      if (!(Number(width) * Number(height) <= maxArea))
        throw new Problem('python_failed', 'A chart could not be drawn. Check its types, or make it simpler.');
    }
  } finally {
    await pool.destroy();
  }
}
