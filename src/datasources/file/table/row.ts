import type { ImportNote, RowsNoteKind } from '../import-summary.js';
import type { GridRow, RawCell } from './grid-row.js';

export type { GridRow, RawCell };

/** Marks a formula with no stored value. It makes the column text, so that no sum silently omits the cell. */
export const uncalculated = '#UNCALCULATED';

/** The rows of a text file or a sheet, before the table in them is located. */
export interface CellGrid {
  /** Set only for a text file. */
  readonly separator?: string;
  read(onRow: (row: GridRow) => void): Promise<ImportNote[]>;
}

/** A sheet, or with no name the one grid of a text file. */
export interface NamedGrid {
  readonly name?: string;
  readonly hidden?: boolean;
  readonly grid: CellGrid;
}

export function gridOfRows(rows: readonly GridRow[]): CellGrid {
  return {
    async read(onRow) {
      for (const row of rows) onRow(row);
      return [];
    },
  };
}

/** A cell of dashes is a divider line or means "no unit". */
export function isBlankRow({ cells, copies }: GridRow): boolean {
  return cells.every((cell, index) => /^[-–—]*$/.test(rawCellText(cell)) || copies?.includes(index));
}

/** The spaces before a text. A full-width space or a tab counts as two. */
export function indentOf(text: string): number {
  const spaces = text.slice(0, text.length - text.trimStart().length);
  return spaces === '' || spaces === text ? 0 : spaces.replace(/[\t\u3000]/g, '  ').length;
}

export function hasChineseText(texts: readonly string[]): boolean {
  return texts.some((text) => /\p{Script=Han}/u.test(text));
}

export function rawCellText(cell: RawCell = ''): string {
  return typeof cell === 'string' ? cell : cell.digits;
}

export function nonEmptyCells({ cells }: GridRow): RawCell[] {
  return cells.filter((cell) => cell !== '');
}

/**
 * Normalises text so that values that look the same are grouped together. Also unwraps `="007"` and a leading
 * backtick, which exports use to stop Excel from dropping digits.
 */
export function cleanCellText(text: string): string {
  const visible = /[^ -~]/.test(text) ? text.replace(/[\0\u200b\ufeff]/g, '').normalize() : text;
  const trimmed = visible.trim();
  if (trimmed.lastIndexOf('`') === 0) return trimmed.slice(1);
  return trimmed.startsWith('="') ? trimmed.replace(/^="([^"]*)"$/, '$1') : trimmed;
}

export function createRowsNote(what: RowsNoteKind, lines: readonly number[]): ImportNote[] {
  return lines[0] === undefined ? [] : [{ kind: 'rows', what, line: lines[0], count: lines.length }];
}
