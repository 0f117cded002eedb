import type { ImportNote, RowsNoteKind } from '../import-summary.js';

/**
 * Text as it was typed (an empty string for an empty cell), or a workbook's number, which does not depend on the
 * decimal mark.
 */
export type RawCell = string | { readonly digits: string; readonly unit?: string };

export interface GridRow {
  /** The line of the file, or the row of the sheet, from 1. */
  readonly line: number;
  readonly cells: readonly RawCell[];
  /** Indexes of the cells that were copied from a merged cell above. */
  readonly copies?: readonly number[];
}

/** The rows of a text file or a sheet, before the table in them is located. */
export interface CellGrid {
  /** Set only for a text file. */
  readonly separator?: string;
  read(onRow: (row: GridRow) => void): Promise<ImportNote[]>;
}

export function rawCellText(cell: RawCell = ''): string {
  return typeof cell === 'string' ? cell : cell.digits;
}

export function nonEmptyCells({ cells }: GridRow): RawCell[] {
  return cells.filter((cell) => cell !== '');
}

/**
 * Normalises text so that values that look the same are grouped together. Also unwraps `="007"`, which exports use to
 * stop Excel from dropping leading zeros.
 */
export function cleanCellText(text: string): string {
  const visible = /[^ -~]/.test(text) ? text.replace(/[\0\u200b\ufeff]/g, '').normalize() : text;
  const trimmed = visible.trim();
  return trimmed.startsWith('="') ? trimmed.replace(/^="([^"]*)"$/, '$1') : trimmed;
}

export function createRowsNote(what: RowsNoteKind, lines: readonly number[]): ImportNote[] {
  return lines[0] === undefined ? [] : [{ kind: 'rows', what, line: lines[0], count: lines.length }];
}
