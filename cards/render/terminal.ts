import stringWidth from 'string-width';
import type { Block, Card, Field, TableBlock } from '../card.js';
import { changeText, stepsText } from './plain-text.js';

const maxCellWidth = 40;

/** A card as text for a terminal. Charts and text fields have no place there, and folds are shown open. */
export function renderTerminal(card: Card, { colour = false }: { readonly colour?: boolean } = {}): string {
  const styled =
    (code: number): Styles['bold'] =>
    (text) =>
      colour ? `\x1b[${code}m${text}\x1b[0m` : text;
  const styles = { bold: styled(1), dim: styled(2) };
  const parts = card.blocks.map((block) => linesOf(block, styles));
  if (card.title) parts.unshift([styles.bold(oneLine(card.title))]);
  return parts
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

type Styles = Readonly<Record<'bold' | 'dim', (text: string) => string>>;

function linesOf(block: Block, styles: Styles): string[] {
  switch (block.kind) {
    case 'headline':
      return [oneLine(block.label), `${styles.bold(oneLine(block.value))}  ${oneLine(changeText(block))}`.trimEnd()];
    case 'text':
      return split(block.text);
    case 'fields':
      return fieldLines(block.fields);
    case 'steps':
      return block.steps.map((step) => oneLine(stepsText([step])));
    case 'link':
      return [block.url];
    case 'code':
      return codeLines(block.code);
    case 'table':
      return tableLines(block, styles);
    case 'notes':
      return block.notes.map((note) => `* ${oneLine(note)}`);
    case 'fold':
      return [oneLine(block.title), ...fieldLines(block.fields), ...(block.code ? codeLines(block.code) : [])].map(
        styles.dim,
      );
    case 'controls': {
      const labels = block.controls
        .filter((control) => control.kind === 'button')
        .map(({ label }) => `[${oneLine(label)}]`);
      return labels.length > 0 ? [styles.dim(labels.join(' '))] : [];
    }
    case 'chart':
    case 'input':
      return [];
  }
}

function tableLines({ columns, rows, caption }: TableBlock, { bold, dim }: Styles): string[] {
  // A figure is never cut short.
  const cells = [columns.map(({ label }) => label), ...rows].map((row) =>
    columns.map(({ align }, i) => (align === 'right' ? oneLine(row[i] ?? '') : shortened(oneLine(row[i] ?? '')))),
  );
  const widths = columns.map((_, i) => cells.reduce((most, row) => Math.max(most, stringWidth(row[i] ?? '')), 0));
  const [header = '', ...body] = cells.map((row) =>
    row
      .map((cell, i) => padded(cell, widths[i] ?? 0, columns[i]?.align))
      .join('  ')
      .trimEnd(),
  );
  const rule = widths.map((width) => '-'.repeat(width)).join('  ');
  return [bold(header), dim(rule), ...body, ...(caption ? [dim(oneLine(caption))] : [])];
}

function fieldLines(fields: readonly Field[]): string[] {
  const width = Math.max(0, ...fields.map(({ label }) => stringWidth(oneLine(label))));
  return fields.flatMap(({ label, text }) =>
    split(text).map((line, i) => `${padded(i === 0 ? oneLine(label) : '', width)}  ${line}`.trimEnd()),
  );
}

function codeLines(code: string): string[] {
  return split(code).map((line) => `  ${line}`);
}

function padded(text: string, width: number, align?: 'left' | 'right'): string {
  const padding = ' '.repeat(width - stringWidth(text));
  return align === 'right' ? padding + text : text + padding;
}

function shortened(text: string): string {
  const characters = [...text.slice(0, maxCellWidth * 4)];
  if (characters.join('') === text && stringWidth(text) <= maxCellWidth) return text;
  let width = 0;
  const kept = characters.filter((character) => {
    width += stringWidth(character);
    return width < maxCellWidth;
  });
  return `${kept.join('')}…`;
}

function split(text: string): string[] {
  return text.split(/\r?\n/).map(oneLine);
}

/** An escape sequence in a cell could rewrite the screen or the clipboard, and a bidi override could reorder digits. */
function oneLine(text: string): string {
  return text.replace(/\r?\n|[\t\u2028\u2029]/g, ' ').replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}
