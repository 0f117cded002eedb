import { beforeAll, describe, expect, it } from 'vitest';
import { testEngines } from '../support/databases.js';
import { type RequestHarness, startRequestHarness } from '../support/request-harness.js';

for (const engine of testEngines) {
  describe.skipIf(engine.missing)(`direct questions on ${engine.name}`, () => {
    let harness: RequestHarness;
    beforeAll(async () => {
      harness = await startRequestHarness({ engine: engine.name, model: false });
      return harness.close;
    });

    it.each([
      ['revenue last month', ['5501.05']],
      ['top 1 customers by revenue last month', ['Acme 5300.85']],
      ['top 1 customers by revenue in each region', ['Acme 华东 400.4', 'Acme 华南 5000.55']],
      ['share of revenue by region last month', ['华南 5000.55 0.91', '华东 500.5 0.09']],
      ['cumulative revenue by month this year', ['2025-04-01 1100.1 1100.1', '2025-05-01 5501.05 6601.15']],
      ['revenue last month vs the month before', ['5501.05 1100.1 4400.95 4']],
      ['revenue by region last month vs the month before', ['华南 5000.55 1000 4000.55 4', '华东 500.5 100.1 400.4 4']],
      ['revenue and units by region last month', ['华南 5000.55 60', '华东 500.5 7']],
    ])('answers "%s"', async (question, expected) => {
      const { route, rows, text } = await harness.ask(question, { as: 'finance@example.com' });
      const shown = (cell: string) => (Number.isNaN(Number(cell)) ? cell : Number(Number(cell).toFixed(2)));
      expect([route, rows.map((row) => row.map(shown).join(' ')).sort()], text).toEqual(['direct', expected.sort()]);
    });
  });
}
