import type { Analysis, AnalysisStepRun } from '../../../src/analysis/analysis.js';
import { sanitizeSpec } from '../../../src/analysis/sandbox/sanitize-spec.js';
import type { Result } from '../../../src/sql/result.js';

export const resultOf = (label: string, labels: string[]): Result => ({
  columns: [
    { name: label, type: 'text' },
    { name: 'revenue', type: 'number' },
  ],
  rows: labels.map((text, i) => [text, `${(labels.length - i) * 1000}.50`]),
  truncated: false,
});

export const stepOf = (id: string, more: Partial<AnalysisStepRun> = {}): AnalysisStepRun => ({
  id,
  title: `Title of ${id}`,
  state: 'done',
  sql: [`SELECT '${id}'`],
  tables: [{ result: resultOf('region', ['East', 'South', 'West']) }],
  ...more,
});

export const scatter = sanitizeSpec({
  data: { values: [1, 2, 3].map((n) => ({ discount: n, margin: 9 - n })) },
  mark: 'point',
  encoding: { x: { field: 'discount' }, y: { field: 'margin' } },
});

export const analysis: Analysis = {
  question: 'Do discounts pay?',
  steps: [
    stepOf('regions'),
    stepOf('products', {
      tables: [
        {
          result: resultOf(
            'product',
            Array.from({ length: 120 }, (_, i) => `P${i}`),
          ),
        },
      ],
    }),
    stepOf('returns', { state: 'failed', tables: [], error: 'The query took too long.' }),
    stepOf('fit', {
      sql: [],
      code: 'show_table("Fit", fit)',
      tables: [{ name: 'Fit', result: resultOf('term', ['slope', 'intercept']) }],
      charts: [scatter],
    }),
  ],
  findings: [{ text: 'East leads with 3,000.50.', steps: ['fit', 'regions'] }],
  recommendations: [{ text: 'Trim the deepest discounts.', steps: ['fit'] }],
};
