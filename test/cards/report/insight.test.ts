import { expect, test } from 'vitest';
import { insightBlocks } from '../../../cards/insight-blocks.js';
import { reportFile } from '../../../cards/report/files.js';
import { summaryBlocks } from '../../../cards/report/summary.js';
import { builtInSchema } from '../../../src/analysis/built-in/request.js';
import { runBuiltIn } from '../../../src/analysis/built-in/run.js';
import { openShop } from '../../analysis/built-in/shop.js';
import { stepOf } from './sample.js';

test('a built-in analysis brings its headline, chart and period to the card and the file', async () => {
  const shop = await openShop('2026-12-15');
  const request = builtInSchema.parse({
    kind: 'why',
    metric: 'revenue',
    period: { start: '2026-05-01', end: '2026-06-01' },
  });
  const insight = await runBuiltIn(request, shop).finally(shop.database.drop);
  const own = insightBlocks(insight, 'en');
  const analysis = {
    question: 'Why?',
    steps: [stepOf('why', { insight, tables: [] })],
    findings: [],
    recommendations: [],
  };

  const { blocks, summary } = summaryBlocks(analysis, 'en');
  expect(summary).toBe(`Title of why: ${own.summary}`);
  expect(blocks).toContainEqual(own.blocks.find(({ kind }) => kind === 'chart'));
  const file = await reportFile(analysis, 'md', { language: 'en', notes: [], rasterize: async () => Buffer.from('') });
  expect(file.bytes.toString()).toContain(own.title);
});
