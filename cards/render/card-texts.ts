import type { Card, CardBlock, CardButton, CardField } from '../card.js';

/** `body` is prose or code, `cell` is a table cell or header, and `label` is a short name. */
export type CardTextRole = 'body' | 'cell' | 'label';
type CardTextTransform = (text: string, role: CardTextRole) => string;

/** Applies `transform` to every text that a person reads on the card. */
export function mapCardTexts(card: Card, transform: CardTextTransform): Card {
  return {
    ...card,
    title: card.title && transform(card.title, 'body'),
    summary: transform(card.summary, 'label'),
    blocks: card.blocks.map((block) => mapBlock(block, transform)),
  };
}

/** Cuts the text to `maxLength` UTF-16 units, ending in an ellipsis. Never splits a surrogate pair. */
export function clipText(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : `${text.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

function mapBlock(block: CardBlock, transform: CardTextTransform): CardBlock {
  const body = (text: string): string => transform(text, 'body');
  const label = (text: string): string => transform(text, 'label');
  const cell = (text: string): string => transform(text, 'cell');
  const field = (item: CardField): CardField => ({ label: label(item.label), text: body(item.text) });
  const withLabel = <T extends Pick<CardButton, 'label'>>(item: T): T => ({ ...item, label: label(item.label) });
  switch (block.kind) {
    case 'headline':
      return {
        ...withLabel(block),
        value: label(block.value),
        change: block.change && { ...block.change, text: label(block.change.text) },
      };
    case 'text':
      return { ...block, text: body(block.text) };
    case 'fields':
      return { ...block, fields: block.fields.map(field) };
    case 'steps':
      return { ...block, steps: block.steps.map((step) => ({ ...step, text: body(step.text) })) };
    case 'link':
      return withLabel(block);
    case 'code':
      return { ...block, code: body(block.code) };
    case 'chart':
      return { ...block, alt: label(block.alt) };
    case 'table':
      return {
        ...block,
        columns: block.columns.map((column) => ({ ...column, label: cell(column.label) })),
        rows: block.rows.map((row) => row.map(cell)),
        caption: block.caption && label(block.caption),
      };
    case 'notes':
      return { ...block, notes: block.notes.map(body) };
    case 'collapsible':
      return {
        ...block,
        title: label(block.title),
        fields: block.fields.map(field),
        code: block.code && body(block.code),
      };
    case 'controls':
      return {
        ...block,
        controls: block.controls.map((control) =>
          control.kind === 'menu'
            ? { ...withLabel(control), options: control.options.map(withLabel) }
            : withLabel(control),
        ),
      };
    case 'input':
      return { ...block, placeholder: label(block.placeholder), submit: withLabel(block.submit) };
  }
}
