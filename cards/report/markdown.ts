import type { Block, ChartBlock, TableBlock } from '../card.js';
import { changeText } from '../render/plain-text.js';
import type { Document, DocumentStep } from './document.js';
import type { Cited } from './outline.js';

export function reportMarkdown(document: Document): string {
  const { words, title, findings, charts, recommendations, notes, steps, images } = document;
  // A step's heading holds only its number, so that every viewer makes the same anchor of it.
  const link = (number: number): string =>
    `[${words.step(number)}](#${words.step(number).toLowerCase().replace(' ', '-')})`;
  const list = (sentences: readonly Cited[]): string =>
    sentences
      .map(
        ({ text, steps }, i) => `${i + 1}. ${plain(text)}${steps.length > 0 ? ` (${steps.map(link).join(', ')})` : ''}`,
      )
      .join('\n');
  // The images go last, out of the way of someone who reads the file as text.
  const specs = [...images.keys()];
  const image = ({ spec, alt }: ChartBlock): string => `![${plain(alt)}][chart-${specs.indexOf(spec) + 1}]`;
  const stepText = ({ number, title, card, sources }: DocumentStep): string[] => [
    `### ${words.step(number)}`,
    plain(title),
    ...card.blocks.map((block) => (block.kind === 'chart' ? image(block) : blockText(block))),
    ...sources.map(({ kind, code }) => fenced(code, kind.toLowerCase())),
  ];

  const parts = [
    `# ${plain(title)}`,
    ...section(words.findings, [list(findings)]),
    ...section(
      words.charts,
      charts.flatMap(({ chart, step }) => [`${plain(step.title)} (${link(step.number)})`, image(chart)]),
    ),
    ...section(words.recommendations, [list(recommendations)]),
    ...section(words.notes, [bullets(notes)]),
    ...section(words.steps, steps.flatMap(stepText)),
    '---',
    words.checked,
    ...specs.map((spec, i) => `[chart-${i + 1}]: ${images.get(spec)}`),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

function section(heading: string, parts: readonly string[]): string[] {
  return parts.some(Boolean) ? [`## ${heading}`, ...parts] : [];
}

function blockText(block: Block): string {
  switch (block.kind) {
    case 'headline':
      return plain(`${block.label}: ${block.value} ${changeText(block)}`);
    case 'text':
      return block.text.split('\n').map(plain).join('\n\n');
    case 'fields':
      return bullets(block.fields.map(({ label, text }) => `${label}: ${text}`));
    case 'notes':
      return block.notes.map((note) => `> ${plain(note)}`).join('\n>\n');
    case 'table':
      return tableText(block);
    case 'code':
      return fenced(block.code, '');
    default:
      return '';
  }
}

function tableText({ columns, rows, caption }: TableBlock): string {
  const lines = [
    columns.map(({ label }) => plain(label)),
    columns.map(({ align }) => (align === 'right' ? '--:' : '---')),
    ...rows.map((row) => row.map(plain)),
  ];
  const table = lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
  return caption ? `${table}\n\n${plain(caption)}` : table;
}

function bullets(texts: readonly string[]): string {
  return texts.map((text) => `- ${plain(text)}`).join('\n');
}

function fenced(code: string, language: string): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}

/** One line that no viewer reads as markup, a list, a formula or a link. */
function plain(text: string): string {
  return text
    .replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ')
    .trim()
    .replace(/[\\`*_[\]<>|~&#$@{]|^[-+=]|(?<=^\d{1,9})[.)](?!\d)|\/(?=\/)|\.(?=[a-z]{2})/gi, '\\$&');
}
