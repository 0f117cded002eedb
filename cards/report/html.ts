import { hash } from 'node:crypto';
import escaped from 'escape-html';
import { renderHtml } from '../render/html.js';
import type { ReportDocument, ReportDocumentStep } from './document.js';
import type { Cited } from './outline.js';
import { reportCss } from './style.js';

const contentSecurityPolicy = [
  "default-src 'none'",
  'img-src data:',
  `style-src 'sha256-${hash('sha256', reportCss, 'base64')}'`,
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

export function renderReportHtml(document: ReportDocument): string {
  const { language, title } = document;
  return `<!doctype html>
<html lang="${language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${contentSecurityPolicy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)}</title>
<style>${reportCss}</style>
</head>
<body>
${renderReportBody(document)}
</body>
</html>
`;
}

export function renderReportBody(document: ReportDocument): string {
  const { words, title, findings, table, charts, recommendations, notes, steps, images } = document;
  const link = (number: number): string => `<a class="cite" href="#step-${number}">${words.step(number)}</a>`;
  const sentence = ({ text, steps }: Cited): string =>
    `<li><bdi>${escaped(text)}</bdi> ${steps.map(link).join(' ')}</li>`;
  const figures = charts.map(
    ({ chart, step }) =>
      `<figure><figcaption><bdi>${escaped(step.title)}</bdi> ${link(step.number)}</figcaption>` +
      `<img src="${images.get(chart.spec)}" alt="${escaped(chart.alt)}"></figure>`,
  );
  const sections = [
    section('findings', words.findings, 'ol', findings.map(sentence)),
    section('result', words.table, 'div', table ? [renderHtml(table, () => '')] : []),
    section('charts', words.charts, 'div', figures),
    section('recommendations', words.recommendations, 'ol', recommendations.map(sentence)),
    section(
      'caveats',
      words.notes,
      'ul',
      notes.map((note) => `<li>${escaped(note)}</li>`),
    ),
    section(
      'work',
      words.steps,
      'div',
      steps.map((step) => stepHtml(step, document)),
    ),
  ];
  return `<header><p>${words.report}</p><h1>${escaped(title)}</h1></header>
<main>
${sections.join('')}</main>
<footer>${words.factCheckNote}</footer>`;
}

function section(name: string, heading: string, tag: string, items: readonly string[]): string {
  if (items.length === 0) return '';
  return `<section class="${name}"><h2>${heading}</h2><${tag}>\n${items.join('\n')}\n</${tag}></section>\n`;
}

function stepHtml({ number, title, card, sources }: ReportDocumentStep, { words, images }: ReportDocument): string {
  const code = sources.map(
    ({ kind, code }) => `<details open><summary>${kind}</summary><pre><code>${escaped(code)}</code></pre></details>`,
  );
  const heading = `<h3><span>${words.step(number)}</span> ${escaped(title)}</h3>`;
  const results = renderHtml(card, ({ spec }) => images.get(spec) ?? '');
  return `<section class="step" id="step-${number}">${heading}${results}${code.join('')}</section>`;
}
