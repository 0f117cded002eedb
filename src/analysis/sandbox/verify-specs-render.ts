import type { TopLevelSpec } from 'vega-lite';
import { Problem } from '../../base/problem.js';
import { createThreadPool } from '../../base/thread-pool.js';

const maxArea = 2_000_000;

/**
 * Renders each spec in a disposable thread. No allow-list can exclude every input that makes Vega loop, and the
 * rasterizer's single thread is shared by all users. An error found now can also still be repaired by the model.
 */
export async function verifySpecsRender(specs: readonly TopLevelSpec[], timeoutMs: number = 10_000): Promise<void> {
  if (specs.length === 0) return;
  const pool = await createThreadPool<TopLevelSpec, string>('src/charts/svg-worker.js', {
    minThreads: 0,
    idleTimeout: timeoutMs,
    // Half of what the rasterizer has.
    resourceLimits: { maxOldGenerationSizeMb: 128 },
  });
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    for (const spec of specs) {
      const svg = await pool.run(spec, { signal }).catch(() => '');
      const [, width, height] = /^<svg[^>]* width="([\d.]+)" height="([\d.]+)"/.exec(svg) ?? [];
      if (!(Number(width) * Number(height) <= maxArea)) throw new Problem('chart_not_drawable');
    }
  } finally {
    await pool.destroy();
  }
}
