import type { ImportNote, RowsNote } from '../imported.js';

/** Text as it was typed, blank if empty, or a workbook's number, which no convention can change. */
export type RawCell = string | { readonly digits: string; readonly unit?: string };

export interface Row {
  /** The line of the file, or the row of the sheet, from 1. */
  readonly line: number;
  readonly cells: readonly RawCell[];
  /** The cells that repeat a merged cell above them. */
  readonly copies?: readonly number[];
}

/** A text file or a sheet, before anyone knows where its table is. */
export interface Grid {
  /** Of a text file. */
  readonly separator?: string;
  read(onRow: (row: Row) => void): Promise<ImportNote[]>;
}

export function textOf(cell: RawCell = ''): string {
  return typeof cell === 'string' ? cell : cell.digits;
}

export function filledIn({ cells }: Row): RawCell[] {
  return cells.filter((cell) => cell !== '');
}

/** Two values that look the same must fall in one group. `="007"` is how exports keep Excel from dropping zeros. */
export function cleanText(text: string): string {
  const visible = /[^ -~]/.test(text) ? text.replace(/[\0\u200b\ufeff]/g, '').normalize() : text;
  const trimmed = visible.trim();
  return trimmed.startsWith('="') ? trimmed.replace(/^="([^"]*)"$/, '$1') : trimmed;
}

export function rowsNote(what: RowsNote, lines: readonly number[]): ImportNote[] {
  return lines[0] === undefined ? [] : [{ kind: 'rows', what, line: lines[0], count: lines.length }];
}
