import { hash } from 'node:crypto';
import escaped from 'escape-html';
import type { TopLevelSpec } from 'vega-lite';
import { resultTable } from '../../../cards/blocks/result-table.js';
import type { CardBlock } from '../../../cards/card.js';
import { renderHtml } from '../../../cards/render/html.js';
import { answerNoteTexts } from '../../../cards/replies/answer-card.js';
import { titledAnalysis } from '../../../cards/replies/parts-card.js';
import { buildReplyCard } from '../../../cards/reply-card.js';
import { buildReportDocument } from '../../../cards/report/document.js';
import { renderReportBody } from '../../../cards/report/html.js';
import { resultWords } from '../../../cards/wording/result.js';
import { fullAnswerWords } from '../../../cards/wording/web/full-answer.js';
import { digest } from '../../../src/base/digest.js';
import { type FullAnswer, fullAnswerPath } from '../../../src/conversation/full-answers/full-answer.js';
import { describeColumns } from '../../../src/results/describe-columns.js';

const importMap = JSON.stringify({
  imports: { 'vega-util': '/assets/vega-util.js' },
});

/** The page's only inline script, as a source for its content security policy. */
export const importMapSource = `'sha256-${hash('sha256', importMap, 'base64')}'`;

/** The page, and its charts by the address of their images. A script puts an interactive chart in place of each image. */
export async function renderFullAnswerPage({
  reply,
}: FullAnswer): Promise<{ page: string; charts: ReadonlyMap<string, TopLevelSpec> }> {
  const charts = new Map<string, TopLevelSpec>();
  const { title, body } = await renderContent(reply, (spec) => {
    const url = `${fullAnswerPath(reply.id)}/charts/${digest(spec)}`;
    charts.set(url, spec);
    return url;
  });
  const words = fullAnswerWords[reply.language];
  const chartScripts = `<script type="application/json" id="charts">${JSON.stringify([...charts]).replaceAll('<', '\\u003c')}</script>
<script type="importmap">${importMap}</script>
<script defer src="/assets/vega.min.js"></script>
<script defer src="/assets/vega-lite.min.js"></script>
<script type="module" src="/assets/interactive-charts.js"></script>`;
  const page = `<!doctype html>
<html lang="${reply.language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)}</title>
<link rel="icon" href="/assets/icon.svg">
<link rel="stylesheet" href="/assets/report.css">
<link rel="stylesheet" href="/assets/full-answer.css">
${charts.size > 0 ? chartScripts : ''}
<script type="module" src="/assets/table-filter.js"></script>
</head>
<body data-filter="${words.filter}">
<nav><a href="/"><img src="/assets/icon.svg" alt="">Tabletalk</a></nav>
${body}
</body>
</html>`;
  return { page, charts };
}

async function renderContent(
  reply: FullAnswer['reply'],
  chartUrl: (spec: TopLevelSpec) => string,
): Promise<{ title: string; body: string }> {
  const { content, language } = reply;
  if (content.kind === 'analysis') {
    const [analysis, notes] = [titledAnalysis(content, language), answerNoteTexts(content, language)];
    const document = await buildReportDocument(analysis, language, notes, async (spec) => chartUrl(spec));
    return { title: document.title, body: renderReportBody(document) };
  }
  const { result } = content;
  const { title = '', ...card } = buildReplyCard(reply);
  const hasAllRows = (block: CardBlock): boolean => block.kind !== 'table' || block.caption === undefined;
  const table = resultTable(result, describeColumns(result), resultWords[language], result.rows.length);
  const blocks = card.blocks.map((block) => (hasAllRows(block) ? block : table));
  const main = renderHtml({ ...card, blocks }, ({ spec }) => chartUrl(spec));
  return { title, body: `<header><h1>${escaped(title)}</h1></header><main class="whole">${main}</main>` };
}
