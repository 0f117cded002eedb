import { expect, test } from 'vitest';
import { insightBlocks } from '../../../cards/blocks/insight-blocks.js';
import { buildReportFile } from '../../../cards/report/report-file.js';
import { analysisSummaryBlocks } from '../../../cards/report/summary.js';
import { runBuiltInAnalysis } from '../../../src/analysis/built-in/run-built-in.js';
import { builtInRequestSchema } from '../../../src/semantic/queries/built-in-request.js';
import { openShop } from '../../analysis/built-in/shop.js';
import { stepOf } from './sample.js';

test('a built-in analysis brings its headline, chart and period to the card and the file', async () => {
  const shop = await openShop('2026-12-15');
  const request = builtInRequestSchema.parse({
    kind: 'why',
    metric: 'revenue',
    period: { start: '2026-05-01', end: '2026-06-01' },
  });
  const insight = await runBuiltInAnalysis(request, shop).finally(shop.database.drop);
  const own = insightBlocks(insight, 'en');
  const analysis = {
    question: 'Why?',
    steps: [stepOf('why', { insight, tables: [] })],
    findings: [],
    recommendations: [],
  };

  const { blocks, summary } = analysisSummaryBlocks(analysis, 'en');
  expect(summary).toBe(`Title of why: ${own.summary}`);
  expect(blocks).toContainEqual(own.blocks.find(({ kind }) => kind === 'chart'));
  const file = await buildReportFile(analysis, 'md', {
    language: 'en',
    notes: [],
    rasterize: async () => Buffer.from(''),
  });
  expect(file.bytes.toString()).toContain(own.title);
});
