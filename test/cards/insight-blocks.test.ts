import { afterAll, beforeAll, expect, it } from 'vitest';
import { builtInRequestText, insightBlocks } from '../../cards/blocks/insight-blocks.js';
import { runBuiltInAnalysis } from '../../src/analysis/built-in/run-built-in.js';
import renderSvg from '../../src/charts/svg-worker.js';
import { dropUnsupportedSentences } from '../../src/results/number-check/drop-unsupported-sentences.js';
import { type BuiltInRequest, describeRequestNames } from '../../src/semantic/queries/built-in-request.js';
import { type Language, languages } from '../../src/text/language.js';
import { openLedger, salesBetween } from '../analysis/built-in/ledger.js';

const period = { start: '2026-02-01', end: '2026-03-01' };
let source: Awaited<ReturnType<typeof openLedger>>;
beforeAll(async () => {
  const sales = salesBetween('2025-11-01', '2026-03-10', (sale) => {
    const amount = sale.day === '2025-12-24' ? 300 : sale.region === 'South' && sale.day >= period.start ? 70 : 100;
    return [{ ...sale, amount, region: sale.region === 'South' ? '<b>South</b>' : sale.region }];
  });
  source = await openLedger(sales, '2026-03-10');
});
afterAll(() => source.database.drop());

async function shown(request: BuiltInRequest, language: Language) {
  const insight = await runBuiltInAnalysis(request, source);
  const card = insightBlocks(insight, language);
  return { insight, ...card, texts: card.blocks.flatMap((block) => (block.kind === 'text' ? [block.text] : [])) };
}

it('corrects the premise, then names the cause', async () => {
  const request: BuiltInRequest = { kind: 'why', metric: 'revenue', period, assumed: 'up' };
  const { title, texts } = await shown(request, 'en');
  expect(title).toBe('Why revenue changed · February 2026 · vs previous period');
  expect(texts).toEqual([
    'It did not rise: it fell.',
    '<b>South</b> (region) stands out: -$3,420.00, 55.9% of the total fall. It moved -36.8%, against -9.7% for the others.',
    'The period has 28 days against 31; per day, the change is -7.5%.',
  ]);
  const [premise, cause] = (await shown(request, 'zh-CN')).texts;
  expect([premise, cause]).toEqual(['实际上并没有上升，而是下降了。', expect.stringContaining('的影响较大')]);
});

it('says when nothing stands out', async () => {
  expect((await shown({ kind: 'why', metric: 'orders', period }, 'en')).summary).toMatch(/Nothing stands out by/);
});

it.each<BuiltInRequest>([
  { kind: 'why', metric: 'profit', period },
  { kind: 'why', metric: 'margin', period },
  { kind: 'compare', metric: 'basket', dimension: 'channel', groups: ['Web', 'Store'] },
  { kind: 'forecast', metric: 'revenue', grain: 'day', horizon: 20 },
  { kind: 'anomalies', metric: 'revenue' },
])('draws $kind of $metric, and says only figures that its facts bear out', { timeout: 60_000 }, async (request) => {
  for (const language of languages) {
    const { insight, blocks, texts } = await shown(request, language);
    const svg = await renderSvg(blocks.find((block) => block.kind === 'chart').spec);
    expect(svg).toMatch(/<path/);
    expect(svg + JSON.stringify(blocks)).not.toMatch(/NaN|undefined/);
    expect(svg).not.toMatch(/<b>/);
    expect(
      dropUnsupportedSentences(texts.join('\n'), { results: [insight.result], texts: insight.facts }).dropped,
    ).toEqual([]);
  }
});

it('words a request before it runs', () => {
  const request: BuiltInRequest = {
    kind: 'forecast',
    metric: 'revenue',
    horizon: 3,
    filters: [{ field: 'channel', op: 'in', values: ['Web'] }],
  };
  expect(builtInRequestText(request, describeRequestNames(request, source.model), 'en')).toBe(
    'Forecast of revenue · channel: Web · next 3 months',
  );
});
