import type { Block, Button, Card, Field } from '../card.js';

/** Prose and code; a table's cell or heading; or a few words that name something. */
export type TextRole = 'body' | 'cell' | 'label';
type Change = (text: string, role: TextRole) => string;

/** The card with `change` applied to everything a person reads. */
export function mapTexts(card: Card, change: Change): Card {
  return {
    ...card,
    title: card.title && change(card.title, 'body'),
    summary: change(card.summary, 'label'),
    blocks: card.blocks.map((block) => mapBlock(block, change)),
  };
}

/** At most `most` UTF-16 units, ending in an ellipsis if cut, and never in half a character. */
export function clip(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

function mapBlock(block: Block, change: Change): Block {
  const body = (text: string): string => change(text, 'body');
  const label = (text: string): string => change(text, 'label');
  const cell = (text: string): string => change(text, 'cell');
  const field = (item: Field): Field => ({ label: label(item.label), text: body(item.text) });
  const labelled = <T extends Pick<Button, 'label'>>(item: T): T => ({ ...item, label: label(item.label) });
  switch (block.kind) {
    case 'headline':
      return {
        ...labelled(block),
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
      return labelled(block);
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
    case 'fold':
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
            ? { ...labelled(control), options: control.options.map(labelled) }
            : labelled(control),
        ),
      };
    case 'input':
      return { ...block, placeholder: label(block.placeholder), submit: labelled(block.submit) };
  }
}
