import stringWidth from 'string-width';
import type { Card, CardBlock, CardField, TableBlock } from '../card.js';
import { headlineChangeText, stepsText } from './plain-text.js';

const maxCellWidth = 40;

/** Renders a card for a terminal. Charts and text fields are omitted, and collapsible blocks are shown expanded. */
export function renderTerminal(card: Card, { colour = false }: { readonly colour?: boolean } = {}): string {
  const styled =
    (code: number): TerminalStyles['bold'] =>
    (text) =>
      colour ? `\x1b[${code}m${text}\x1b[0m` : text;
  const styles = { bold: styled(1), dim: styled(2) };
  const parts = card.blocks.map((block) => blockLines(block, styles));
  if (card.title) parts.unshift([styles.bold(toSafeLine(card.title))]);
  return parts
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

type TerminalStyles = Readonly<Record<'bold' | 'dim', (text: string) => string>>;

function blockLines(block: CardBlock, styles: TerminalStyles): string[] {
  switch (block.kind) {
    case 'headline':
      return [
        toSafeLine(block.label),
        `${styles.bold(toSafeLine(block.value))}  ${toSafeLine(headlineChangeText(block))}`.trimEnd(),
      ];
    case 'text':
      return splitLines(block.text);
    case 'fields':
      return fieldLines(block.fields);
    case 'steps':
      return block.steps.map((step) => toSafeLine(stepsText([step])));
    case 'link':
      return [block.url];
    case 'code':
      return codeLines(block.code);
    case 'table':
      return tableLines(block, styles);
    case 'notes':
      return block.notes.map((note) => `* ${toSafeLine(note)}`);
    case 'collapsible':
      return [toSafeLine(block.title), ...fieldLines(block.fields), ...(block.code ? codeLines(block.code) : [])].map(
        styles.dim,
      );
    case 'controls': {
      const labels = block.controls
        .filter((control) => control.kind === 'button')
        .map(({ label }) => `[${toSafeLine(label)}]`);
      return labels.length > 0 ? [styles.dim(labels.join(' '))] : [];
    }
    case 'chart':
    case 'input':
      return [];
  }
}

function tableLines({ columns, rows, caption }: TableBlock, { bold, dim }: TerminalStyles): string[] {
  // Numbers (the right-aligned columns) are never shortened.
  const cells = [columns.map(({ label }) => label), ...rows].map((row) =>
    columns.map(({ align }, i) =>
      align === 'right' ? toSafeLine(row[i] ?? '') : clipToCellWidth(toSafeLine(row[i] ?? '')),
    ),
  );
  const widths = columns.map((_, i) => cells.reduce((widest, row) => Math.max(widest, stringWidth(row[i] ?? '')), 0));
  const [header = '', ...body] = cells.map((row) =>
    row
      .map((cell, i) => padToWidth(cell, widths[i] ?? 0, columns[i]?.align))
      .join('  ')
      .trimEnd(),
  );
  const rule = widths.map((width) => '-'.repeat(width)).join('  ');
  return [bold(header), dim(rule), ...body, ...(caption ? [dim(toSafeLine(caption))] : [])];
}

function fieldLines(fields: readonly CardField[]): string[] {
  const width = Math.max(0, ...fields.map(({ label }) => stringWidth(toSafeLine(label))));
  return fields.flatMap(({ label, text }) =>
    splitLines(text).map((line, i) => `${padToWidth(i === 0 ? toSafeLine(label) : '', width)}  ${line}`.trimEnd()),
  );
}

function codeLines(code: string): string[] {
  return splitLines(code).map((line) => `  ${line}`);
}

function padToWidth(text: string, width: number, align?: 'left' | 'right'): string {
  const padding = ' '.repeat(width - stringWidth(text));
  return align === 'right' ? padding + text : text + padding;
}

function clipToCellWidth(text: string): string {
  const characters = [...text.slice(0, maxCellWidth * 4)];
  if (characters.join('') === text && stringWidth(text) <= maxCellWidth) return text;
  let width = 0;
  const kept = characters.filter((character) => {
    width += stringWidth(character);
    return width < maxCellWidth;
  });
  return `${kept.join('')}…`;
}

function splitLines(text: string): string[] {
  return text.split(/\r?\n/).map(toSafeLine);
}

/** An escape sequence in a cell could rewrite the screen or the clipboard, and a bidi override could reorder digits. */
function toSafeLine(text: string): string {
  return text.replace(/\r?\n|[\t\u2028\u2029]/g, ' ').replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}
