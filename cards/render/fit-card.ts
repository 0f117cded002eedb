import type { TopLevelSpec } from 'vega-lite';
import type { Language } from '../../src/text/language.js';
import type { Card, CardBlock, TableBlock } from '../card.js';
import { platformLimitWords } from '../wording/platform-limits.js';
import { type CardTextRole, clipText, mapCardTexts } from './card-texts.js';

/** The platform's image id for each uploaded chart. */
export type ChartImageIds = ReadonlyMap<TopLevelSpec, string>;

type CardSizeLimits = Readonly<Record<CardTextRole | 'rows' | 'columns' | 'items' | 'options' | 'blocks', number>>;

/**
 * Tried from largest to smallest. None allows more rows, columns, controls or options than Feishu or Slack does. The
 * first fits the longest SQL that the guard accepts.
 */
const sizeLimitSteps: readonly CardSizeLimits[] = [
  { body: 21_000, cell: 300, label: 300, rows: 99, columns: 20, items: 25, options: 100, blocks: 60 },
  { body: 21_000, cell: 100, label: 300, rows: 30, columns: 20, items: 25, options: 100, blocks: 60 },
  { body: 7_000, cell: 100, label: 300, rows: 10, columns: 20, items: 25, options: 100, blocks: 60 },
  { body: 4_000, cell: 40, label: 200, rows: 10, columns: 20, items: 25, options: 50, blocks: 60 },
  { body: 1_800, cell: 40, label: 200, rows: 10, columns: 12, items: 20, options: 50, blocks: 50 },
  { body: 800, cell: 40, label: 150, rows: 5, columns: 8, items: 12, options: 25, blocks: 36 },
  { body: 400, cell: 30, label: 100, rows: 5, columns: 6, items: 10, options: 12, blocks: 20 },
  { body: 150, cell: 30, label: 60, rows: 3, columns: 4, items: 6, options: 6, blocks: 10 },
];
/** Always fits on both platforms, whatever characters the text has. */
const smallestLimits: CardSizeLimits = {
  body: 60,
  cell: 24,
  label: 24,
  rows: 2,
  columns: 3,
  items: 3,
  options: 2,
  blocks: 4,
};

/** Renders the largest version of the card that passes `fits`. If content is left out, the card says so. */
export function fitCard<T>(card: Card, render: (card: Card) => T, fits: (rendered: T) => boolean): T {
  for (const limits of sizeLimitSteps) {
    const rendered = render(shrinkCard(card, limits));
    if (fits(rendered)) return rendered;
  }
  return render(shrinkCard(card, smallestLimits));
}

function shrinkCard(card: Card, limits: CardSizeLimits): Card {
  let wasShortened = false;
  const takeFirst = <T>(items: readonly T[], maxCount: number): readonly T[] => {
    wasShortened ||= items.length > maxCount;
    return items.slice(0, maxCount);
  };
  // The user may not be able to continue without the buttons, so a few control blocks are kept before any content.
  const controls = ['input', 'controls']
    .flatMap((kind) => card.blocks.flatMap((block, index) => (block.kind === kind ? [index] : [])))
    .slice(0, limits.blocks / 2);
  const kept = new Set(takeFirst([...new Set([...controls, ...card.blocks.keys()])], limits.blocks));
  const blocks = card.blocks
    .filter((_block, index) => kept.has(index))
    .map((block) => shrinkBlock(block, limits, takeFirst, card.language));
  const shrunk = mapCardTexts({ ...card, summary: clipText(card.summary, limits.label), blocks }, (text, role) => {
    // The ellipsis is easy to see in a cell or label but not at the end of a long text, so only the long text adds a
    // note.
    wasShortened ||= role === 'body' && text.length > limits.body;
    return replaceUnprintable(clipText(text, limits[role]));
  });
  if (!wasShortened) return shrunk;
  const note: CardBlock = { kind: 'notes', notes: [platformLimitWords[card.language].shortened] };
  return { ...shrunk, blocks: [...shrunk.blocks, note] };
}

function shrinkBlock(
  block: CardBlock,
  limits: CardSizeLimits,
  takeFirst: <T>(items: readonly T[], maxCount: number) => readonly T[],
  language: Language,
): CardBlock {
  switch (block.kind) {
    case 'fields':
    case 'collapsible':
      return { ...block, fields: takeFirst(block.fields, limits.items) };
    case 'steps':
      return { ...block, steps: takeFirst(block.steps, limits.items) };
    case 'notes':
      return { ...block, notes: takeFirst(block.notes, limits.items) };
    case 'table':
      return shrinkTable(block, limits, language);
    case 'controls':
      return {
        ...block,
        controls: takeFirst(block.controls, limits.items)
          .map((item) => (item.kind === 'menu' ? { ...item, options: takeFirst(item.options, limits.options) } : item))
          .filter((item) => item.kind === 'button' || item.options.length > 0),
      };
    default:
      return block;
  }
}

function shrinkTable(table: TableBlock, limits: CardSizeLimits, language: Language): TableBlock {
  const words = platformLimitWords[language];
  const columns = table.columns.slice(0, limits.columns);
  const rows = table.rows.slice(0, limits.rows).map((row) => columns.map((_column, index) => row[index] ?? ''));
  const caption = [
    // The original caption gives the row count, which is wrong once rows are removed.
    rows.length < table.rows.length ? words.rowsShown(rows.length) : table.caption,
    columns.length < table.columns.length && words.columnsShown(columns.length, table.columns.length),
  ];
  return { ...table, columns, rows, caption: caption.filter(Boolean).join(' · ') };
}

/** A lone surrogate cannot be sent, and control and bidi characters can hide or reorder the text around them. */
function replaceUnprintable(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/(?![\n\t])[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}
