import type { TopLevelSpec } from 'vega-lite';
import type { Language } from '../../src/language.js';
import type { Block, Card, TableBlock } from '../card.js';
import { platformLimitsWording } from '../wording/platform-limits.js';
import { clip, mapTexts, type TextRole } from './card-texts.js';

/** The platform's id for each chart that it holds as an image. */
export type Images = ReadonlyMap<TopLevelSpec, string>;

type Size = Readonly<Record<TextRole | 'rows' | 'columns' | 'items' | 'options' | 'blocks', number>>;

/** No size has more rows, columns, controls or options than either platform allows. The first holds the longest SQL the guard takes. */
const sizes: readonly Size[] = [
  { body: 21_000, cell: 300, label: 300, rows: 99, columns: 20, items: 25, options: 100, blocks: 60 },
  { body: 21_000, cell: 100, label: 300, rows: 30, columns: 20, items: 25, options: 100, blocks: 60 },
  { body: 7_000, cell: 100, label: 300, rows: 10, columns: 20, items: 25, options: 100, blocks: 60 },
  { body: 4_000, cell: 40, label: 200, rows: 10, columns: 20, items: 25, options: 50, blocks: 60 },
  { body: 1_800, cell: 40, label: 200, rows: 10, columns: 12, items: 20, options: 50, blocks: 50 },
  { body: 800, cell: 40, label: 150, rows: 5, columns: 8, items: 12, options: 25, blocks: 36 },
  { body: 400, cell: 30, label: 100, rows: 5, columns: 6, items: 10, options: 12, blocks: 20 },
  { body: 150, cell: 30, label: 60, rows: 3, columns: 4, items: 6, options: 6, blocks: 10 },
];
/** Fits either platform whatever the characters. */
const smallest: Size = { body: 60, cell: 24, label: 24, rows: 2, columns: 3, items: 3, options: 2, blocks: 4 };

/** Renders the most of the card that `fits`. Whatever is left out, the card says so. */
export function fitCard<T>(card: Card, render: (card: Card) => T, fits: (rendered: T) => boolean): T {
  for (const size of sizes) {
    const rendered = render(shrink(card, size));
    if (fits(rendered)) return rendered;
  }
  return render(shrink(card, smallest));
}

function shrink(card: Card, size: Size): Card {
  let cut = false;
  const first = <T>(items: readonly T[], most: number): readonly T[] => {
    cut ||= items.length > most;
    return items.slice(0, most);
  };
  // Without its buttons a card can be a dead end, so a few of those blocks outlast any content.
  const controls = ['input', 'controls']
    .flatMap((kind) => card.blocks.flatMap((block, index) => (block.kind === kind ? [index] : [])))
    .slice(0, size.blocks / 2);
  const kept = new Set(first([...new Set([...controls, ...card.blocks.keys()])], size.blocks));
  const blocks = card.blocks
    .filter((_block, index) => kept.has(index))
    .map((block) => shrinkBlock(block, size, first, card.language));
  const shrunk = mapTexts({ ...card, summary: clip(card.summary, size.label), blocks }, (text, role) => {
    // A clipped cell or label shows its own ellipsis; the end of a long text is easily missed.
    cut ||= role === 'body' && text.length > size.body;
    return printable(clip(text, size[role]));
  });
  if (!cut) return shrunk;
  const note: Block = { kind: 'notes', notes: [platformLimitsWording[card.language].shortened] };
  return { ...shrunk, blocks: [...shrunk.blocks, note] };
}

function shrinkBlock(
  block: Block,
  size: Size,
  first: <T>(items: readonly T[], most: number) => readonly T[],
  language: Language,
): Block {
  switch (block.kind) {
    case 'fields':
    case 'fold':
      return { ...block, fields: first(block.fields, size.items) };
    case 'steps':
      return { ...block, steps: first(block.steps, size.items) };
    case 'notes':
      return { ...block, notes: first(block.notes, size.items) };
    case 'table':
      return shrinkTable(block, size, language);
    case 'controls':
      return {
        ...block,
        controls: first(block.controls, size.items)
          .map((item) => (item.kind === 'menu' ? { ...item, options: first(item.options, size.options) } : item))
          .filter((item) => item.kind === 'button' || item.options.length > 0),
      };
    default:
      return block;
  }
}

function shrinkTable(table: TableBlock, size: Size, language: Language): TableBlock {
  const words = platformLimitsWording[language];
  const columns = table.columns.slice(0, size.columns);
  const rows = table.rows.slice(0, size.rows).map((row) => columns.map((_column, index) => row[index] ?? ''));
  const caption = [
    // The table's own caption counts its rows, so it is untrue once some are cut.
    rows.length < table.rows.length ? words.rowsShown(rows.length) : table.caption,
    columns.length < table.columns.length && words.columnsShown(columns.length, table.columns.length),
  ];
  return { ...table, columns, rows, caption: caption.filter(Boolean).join(' · ') };
}

/** Half a character cannot be sent, and control and direction characters can hide or reorder what is around them. */
function printable(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/(?![\n\t])[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}
