import type { CardBlock, ChartBlock, TableBlock } from '../card.js';
import { fieldText, headlineChangeText } from '../render/plain-text.js';
import type { ReportDocument, ReportDocumentStep } from './document.js';
import type { Cited } from './outline.js';

export function renderReportMarkdown(document: ReportDocument): string {
  const { words, title, findings, table, charts, recommendations, notes, steps, images } = document;
  // A step's heading has only its number, so that every Markdown viewer generates the same anchor.
  const link = (number: number): string =>
    `[${words.step(number)}](#${words.step(number).toLowerCase().replace(' ', '-')})`;
  const list = (sentences: readonly Cited[]): string =>
    sentences
      .map(
        ({ text, steps }, i) =>
          `${i + 1}. ${escapeMarkdown(text)}${steps.length > 0 ? ` (${steps.map(link).join(', ')})` : ''}`,
      )
      .join('\n');
  // The image data goes at the end, so that the file stays readable as plain text.
  const specs = [...images.keys()];
  const image = ({ spec, alt }: ChartBlock): string => `![${escapeMarkdown(alt)}][chart-${specs.indexOf(spec) + 1}]`;
  const stepMarkdown = ({ number, title, card, sources }: ReportDocumentStep): string[] => [
    `### ${words.step(number)}`,
    escapeMarkdown(title),
    ...card.blocks.map((block) => (block.kind === 'chart' ? image(block) : blockMarkdown(block))),
    ...sources.map(({ kind, code }) => codeFence(code, kind.toLowerCase())),
  ];

  const parts = [
    `# ${escapeMarkdown(title)}`,
    ...section(words.findings, [list(findings)]),
    ...section(words.table, table?.blocks.map(blockMarkdown) ?? []),
    ...section(
      words.charts,
      charts.flatMap(({ chart, step }) => [`${escapeMarkdown(step.title)} (${link(step.number)})`, image(chart)]),
    ),
    ...section(words.recommendations, [list(recommendations)]),
    ...section(words.notes, [bullets(notes)]),
    ...section(words.steps, steps.flatMap(stepMarkdown)),
    '---',
    words.factCheckNote,
    ...specs.map((spec, i) => `[chart-${i + 1}]: ${images.get(spec)}`),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

function section(heading: string, parts: readonly string[]): string[] {
  return parts.some(Boolean) ? [`## ${heading}`, ...parts] : [];
}

function blockMarkdown(block: CardBlock): string {
  switch (block.kind) {
    case 'headline':
      return escapeMarkdown(`${block.label}: ${block.value} ${headlineChangeText(block)}`);
    case 'text':
      return block.text.split('\n').map(escapeMarkdown).join('\n\n');
    case 'fields':
      return bullets(block.fields.map(fieldText));
    case 'notes':
      return block.notes.map((note) => `> ${escapeMarkdown(note)}`).join('\n>\n');
    case 'table':
      return tableMarkdown(block);
    case 'code':
      return codeFence(block.code, '');
    default:
      return '';
  }
}

function tableMarkdown({ columns, rows, caption }: TableBlock): string {
  const lines = [
    columns.map(({ label }) => escapeMarkdown(label)),
    columns.map(({ align }) => (align === 'right' ? '--:' : '---')),
    ...rows.map((row) => row.map(escapeMarkdown)),
  ];
  const table = lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
  return caption ? `${table}\n\n${escapeMarkdown(caption)}` : table;
}

function bullets(texts: readonly string[]): string {
  return texts.map((text) => `- ${escapeMarkdown(text)}`).join('\n');
}

function codeFence(code: string, language: string): string {
  const longestBacktickRun = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longestBacktickRun + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}

/** Returns one line, escaped so that no viewer treats it as markup, a list, a formula or a link. */
function escapeMarkdown(text: string): string {
  return text
    .replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ')
    .trim()
    .replace(/[\\`*_[\]<>|~&#$@{]|^[-+=]|(?<=^\d{1,9})[.)](?!\d)|\/(?=\/)|\.(?=[a-z]{2})/gi, '\\$&');
}
