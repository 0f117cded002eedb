import { expect, test } from 'vitest';
import { analysisSummaryBlocks } from '../../../cards/report/summary.js';
import { analysis, resultOf, scatter, stepOf } from './sample.js';

const unwritten = { ...analysis, findings: [], recommendations: [] };
const chartsOf = (given: typeof analysis) =>
  analysisSummaryBlocks(given, 'en').blocks.filter((block) => block.kind === 'chart');

test('tells findings, the table, charts, recommendations, what is missing, the steps and their SQL, in that order', () => {
  const { blocks, summary } = analysisSummaryBlocks(analysis, 'en');
  expect(summary).toBe('East leads with 3,000.50.');
  expect(blocks).toMatchObject([
    { text: 'Findings\n• East leads with 3,000.50. [1][4]' },
    { text: '[4] Title of fit' },
    { kind: 'table' },
    ...['[1] Title of regions', '[2] Title of products', '[4] Title of fit'].flatMap((text) => [
      { text },
      { kind: 'chart' },
    ]),
    { text: 'Recommendations\n• Trim the deepest discounts. [4]' },
    { notes: ['Step 3 failed, so this is missing: Title of returns'] },
    { steps: [{ state: 'done' }, { state: 'done' }, { state: 'failed' }, { state: 'done' }] },
    {
      kind: 'collapsible',
      fields: [{ label: '[3] Title of returns', text: 'The query took too long.' }],
      code: expect.stringMatching(/^-- \[1\] Title of regions\nSELECT 'regions';.*# \[4\] Title of fit\nshow_table/s),
    },
  ]);
});

test('counts the steps while they run', () => {
  const steps = [
    stepOf('a'),
    stepOf('b', { state: 'running', tables: [] }),
    stepOf('c', { state: 'waiting', sql: [], tables: [] }),
  ];
  const { blocks, summary } = analysisSummaryBlocks({ ...unwritten, steps }, 'zh-CN');
  expect(summary).toBe('正在分析：共 3 步，已完成 1 步');
  expect(blocks.map(({ kind }) => kind)).toEqual(['text', 'text', 'chart', 'steps', 'collapsible']);
});

test("shows three charts at most, an analysis's first, and the same ones as sentences arrive", () => {
  const steps = [...['a', 'b', 'c', 'd'].map((id) => stepOf(id)), ...analysis.steps.slice(3)];
  const charts = chartsOf({ ...unwritten, steps });
  expect(charts).toHaveLength(3);
  expect(charts[2]?.spec).toBe(scatter);
  expect(chartsOf({ ...unwritten, steps, findings: [{ text: 'So.', steps: ['d'] }] })).toEqual(charts);
});

test("gives the steps' own results when no sentence was written", () => {
  const { blocks, summary } = analysisSummaryBlocks(unwritten, 'en');
  expect(summary).toMatch(/^Title of regions: .*East.*3,000\.50/);
  expect(blocks[2]).toMatchObject({
    kind: 'table',
    rows: [
      ['slope', '2,000.50'],
      ['intercept', '1,000.50'],
    ],
  });
});

test('says when nothing worked, and when rows were cut off', () => {
  expect(analysisSummaryBlocks({ ...unwritten, steps: analysis.steps.slice(2, 3) }, 'en').summary).toBe(
    'No step gave a result.',
  );
  const steps = [stepOf('a', { tables: [{ result: { ...resultOf('region', ['East', 'West']), truncated: true } }] })];
  expect(analysisSummaryBlocks({ ...unwritten, steps }, 'en').blocks).toContainEqual({
    kind: 'notes',
    notes: [expect.stringContaining('incomplete')],
  });
});
