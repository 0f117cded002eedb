// How long a result takes to become a card, a PNG and a file, and how that grows with its rows.
// npm run build && npx tsx test/bench/results.ts
import { resultBlocks } from '../../cards/blocks/result-blocks.js';
import { createRasterizer } from '../../src/charts/render/rasterizer.js';
import { exportResult } from '../../src/results/export-result.js';
import { number, resultOf, text, times } from '../results/samples.js';

const dayOf = (i: number) => new Date(Date.UTC(1900, 6, 1 + i)).toISOString().slice(0, 10);
const sales = (rows: number) =>
  resultOf(
    [text('day'), text('region'), number('revenue'), number('id')],
    ...times(rows, (i) => `${dayOf(i)}|华东|${(5000 + ((i * 7919) % 10_007) / 7).toFixed(2)}|7`),
  );

async function timed(job: string, runs: number, run: () => unknown) {
  const taken = [];
  const before = process.cpuUsage();
  for (let i = 0; i < runs; i++) {
    const start = performance.now();
    await run();
    taken.push(performance.now() - start);
  }
  const { user, system } = process.cpuUsage(before);
  const median = taken.sort((a, b) => a - b)[runs >> 1] ?? 0;
  return {
    job,
    'median ms': median.toFixed(1),
    'mean CPU ms': ((user + system) / 1000 / runs).toFixed(1),
    'RSS MB': process.memoryUsage().rss >> 20,
  };
}

const rasterizer = createRasterizer();
const lines = [await timed('nothing', 1, () => {}), await timed('rasterizer start', 1, rasterizer.warm)];
for (const rows of [12, 2000]) {
  const result = sales(rows);
  const chart = resultBlocks(result, { language: 'en' }).blocks.find((block) => block.kind === 'chart');
  if (!chart) throw new Error('The sample has no chart.');
  lines.push(await timed(`blocks, ${rows} rows`, 30, () => resultBlocks(result, { language: 'en' })));
  lines.push(await timed(`PNG, ${rows} rows`, 30, () => rasterizer.rasterize(chart.spec)));
}
await rasterizer.close();
for (const rows of [10_000, 100_000]) {
  const result = sales(rows);
  for (const format of ['csv', 'xlsx'] as const)
    lines.push(await timed(`${format}, ${rows} rows`, 1, () => exportResult(result, format, 'en')));
}
console.table(lines);
