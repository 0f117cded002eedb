import type { Card, CardBlock, CardField, CardStep, HeadlineBlock, TableBlock } from '../card.js';
import { fitCard } from './fit-card.js';

const stepMarks: Record<CardStep['state'], string> = { waiting: '○', running: '◐', done: '✓', failed: '✗' };
const arrows = { up: '▲ ', down: '▼ ', flat: '' } as const;

/** Renders a card as text, for places that cannot show cards. It is shortened until `fits` accepts it. */
export function renderPlainText(card: Card, fits: (text: string) => boolean = (text) => text.length <= 7_000): string {
  return fitCard(card, fullCardText, fits);
}

/**
 * For messages in which the platform always parses markup. Zero-width spaces break every tag, link and formatting mark.
 */
export function neutralizeMarkup(text: string): string {
  return text.replace(
    /<(?=[a-z/!@#])|\](?=\()|:(?=\/\/)|\bwww(?=\.)|@(?=here|channel|everyone)|[*~`]|\b_|_\b/gi,
    '\u200b$&\u200b',
  );
}

export function fieldText({ label, text }: CardField): string {
  return `${label}: ${text}`;
}

export function stepsText(steps: readonly CardStep[]): string {
  return steps.map((step) => `${stepMarks[step.state]} ${step.text}`).join('\n');
}

/** Undefined if nothing changed, or the semantic model does not say which way is better. */
export function judgeChange({ change }: Pick<HeadlineBlock, 'change'>): 'good' | 'bad' | undefined {
  if (!change?.better || change.direction === 'flat') return undefined;
  return (change.direction === 'up') === (change.better === 'higher') ? 'good' : 'bad';
}

export function headlineChangeText({ change }: HeadlineBlock): string {
  return change ? `${arrows[change.direction]}${change.text}` : '';
}

/** One line per row, without the caption. */
export function tableText({ columns, rows }: TableBlock): string {
  return [columns.map((column) => column.label), ...rows]
    .map((cells) => cells.join(' | ').replaceAll('\n', ' '))
    .join('\n');
}

function fullCardText(card: Card): string {
  const parts = [card.title, ...card.blocks.map((block) => blockText(block, card))].filter((part) => part?.trim());
  return parts.join('\n\n') || card.summary.trim() || '…';
}

function blockText(block: CardBlock, card: Card): string {
  switch (block.kind) {
    case 'headline':
      return `${fieldText({ label: block.label, text: block.value })} ${headlineChangeText(block)}`.trimEnd();
    case 'text':
      return block.text;
    case 'fields':
      return joinLines(block.fields.map(fieldText));
    case 'steps':
      return stepsText(block.steps);
    case 'link':
      return block.url;
    case 'code':
      return block.code;
    case 'table':
      return joinLines([tableText(block), block.caption]);
    case 'notes':
      return joinLines(block.notes);
    case 'collapsible':
      return joinLines([block.title, ...block.fields.map(fieldText), block.code]);
    case 'controls':
      // The choices of a question can be typed instead of clicked; an answer's buttons cannot.
      return card.tone === 'question' ? joinLines(block.controls.map((control) => `• ${control.label}`)) : '';
    case 'chart':
    case 'input':
      return '';
  }
}

function joinLines(texts: readonly (string | undefined)[]): string {
  return texts.filter(Boolean).join('\n');
}
