import { addToGroup } from '../../../base/group-by.js';
import type { GridRow, RawCell } from '../table/row.js';

interface MergedRange {
  readonly column: number;
  readonly top: number;
  readonly bottom: number;
}

const mergeTag = /<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3})(\d+):[A-Z]{1,3}(\d+)["']/g;

/** A sheet lists its merges after its rows, so they are searched for first, which is far quicker than parsing. */
export async function readMerges(chunks: AsyncIterable<string>): Promise<(line: number, cells: RawCell[]) => GridRow> {
  const merges: MergedRange[] = [];
  let rest = '';
  for await (const chunk of chunks) {
    const text = rest + chunk;
    // A tag split across chunks is found with the next chunk. Finding a tag twice is harmless.
    rest = text.slice(-80);
    if (!text.includes('mergeCell')) continue;
    for (const [, letters = '', first, last] of text.matchAll(mergeTag))
      merges.push({ column: columnIndexOf(letters), top: Number(first), bottom: Number(last) });
  }
  return createMergeFiller(merges);
}

/** Gives a function that copies each merged cell down the rows that it spans, when called with the rows in order. */
export function createMergeFiller(merges: readonly MergedRange[]): (line: number, cells: RawCell[]) => GridRow {
  const byTop = new Map<number, MergedRange[]>();
  for (const merge of merges) if (merge.bottom > merge.top) addToGroup(byTop, merge.top, merge);
  const open = new Map<number, { readonly bottom: number; readonly value: RawCell }>();
  return (line, cells) => {
    const copies: number[] = [];
    for (const [column, { bottom, value }] of open) {
      if (bottom < line) open.delete(column);
      else {
        while (cells.length < column) cells.push('');
        cells[column] = value;
        copies.push(column);
      }
    }
    for (const { column, bottom } of byTop.get(line) ?? [])
      if (cells[column]) open.set(column, { bottom, value: cells[column] });
    return copies.length > 0 ? { line, cells, copies } : { line, cells };
  };
}

/** 0 for A7, 27 for AB7. */
export function columnIndexOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) column = column * 26 + (reference.charCodeAt(at) & 31);
  return Math.max(column - 1, 0);
}
