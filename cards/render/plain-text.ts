import type { Block, Card, Field, HeadlineBlock, Step, TableBlock } from '../card.js';
import { fitCard } from './fit-card.js';

const stepMarks: Record<Step['state'], string> = { waiting: '○', running: '◐', done: '✓', failed: '✗' };
const arrows = { up: '▲ ', down: '▼ ', flat: '' } as const;

/** What a card says, for where it cannot be shown as one. `fits` shortens it to a platform's limit. */
export function plainText(card: Card, fits: (text: string) => boolean = (text) => text.length <= 7_000): string {
  return fitCard(card, wholeText, fits);
}

/** For a message that the platform parses whatever it is told: a zero-width space breaks each tag, link and mark. */
export function inert(text: string): string {
  return text.replace(
    /<(?=[a-z/!@#])|\](?=\()|:(?=\/\/)|\bwww(?=\.)|@(?=here|channel|everyone)|[*~`]|\b_|_\b/gi,
    '\u200b$&\u200b',
  );
}

export function fieldText({ label, text }: Field): string {
  return `${label}: ${text}`;
}

export function stepsText(steps: readonly Step[]): string {
  return steps.map((step) => `${stepMarks[step.state]} ${step.text}`).join('\n');
}

export function changeText({ change }: HeadlineBlock): string {
  return change ? `${arrows[change.direction]}${change.text}` : '';
}

/** One line a row, without the caption. */
export function tableText({ columns, rows }: TableBlock): string {
  return [columns.map((column) => column.label), ...rows]
    .map((cells) => cells.join(' | ').replaceAll('\n', ' '))
    .join('\n');
}

function wholeText(card: Card): string {
  const parts = [card.title, ...card.blocks.map((block) => blockText(block, card))].filter((part) => part?.trim());
  return parts.join('\n\n') || card.summary.trim() || '…';
}

function blockText(block: Block, card: Card): string {
  switch (block.kind) {
    case 'headline':
      return `${fieldText({ label: block.label, text: block.value })} ${changeText(block)}`.trimEnd();
    case 'text':
      return block.text;
    case 'fields':
      return lines(block.fields.map(fieldText));
    case 'steps':
      return stepsText(block.steps);
    case 'link':
      return block.url;
    case 'code':
      return block.code;
    case 'table':
      return lines([tableText(block), block.caption]);
    case 'notes':
      return lines(block.notes);
    case 'fold':
      return lines([block.title, ...block.fields.map(fieldText), block.code]);
    case 'controls':
      // The choices of a question can be typed instead of clicked; an answer's buttons cannot.
      return card.tone === 'question' ? lines(block.controls.map((control) => `• ${control.label}`)) : '';
    case 'chart':
    case 'input':
      return '';
  }
}

function lines(texts: readonly (string | undefined)[]): string {
  return texts.filter(Boolean).join('\n');
}
