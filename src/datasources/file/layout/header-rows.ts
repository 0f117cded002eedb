import { parseDateCell } from '../cells/dates.js';
import { isMissingValue, parseNumberCell } from '../cells/numbers.js';
import { parsePeriodHeading } from '../cells/periods.js';
import { maxHeaderRows } from '../table/header.js';
import { type GridRow, nonEmptyCells, type RawCell, rawCellText } from '../table/row.js';

export const isFigure = (cell: RawCell = ''): boolean =>
  parseNumberCell(cell) !== undefined || parseDateCell(rawCellText(cell)) !== undefined;

/** Words, or periods after a word. */
export function mayBeHeader(row: GridRow): boolean {
  const filled = nonEmptyCells(row);
  if (filled.length < 2 || (isFigure(row.cells.find((cell) => cell !== '')) && row.cells[0] !== '')) return false;
  const isPeriod = (cell: RawCell): boolean => parsePeriodHeading(rawCellText(cell)) !== undefined;
  if (filled.some((cell) => isFigure(cell) && !isPeriod(cell))) return false;
  const figures = filled.filter(isFigure).map(rawCellText);
  return (
    figures.length === 0 || (figures.length > 1 && new Set(figures).size > 1 && figures.length >= filled.length - 2)
  );
}

/** Whether the row has words above figures. One figure in a list of two columns is a detail, such as a print date. */
export function headsFigures(rows: readonly GridRow[], at: number, isKnownHeader: boolean): boolean {
  const row = rows[at] as GridRow;
  const below = rows
    .slice(at + 1, at + maxHeaderRows * 3)
    .filter((each) => nonEmptyCells(each).length > 1 && !mayBeHeader(each));
  const needed = isKnownHeader || nonEmptyCells(row).length > 2 ? 1 : 2;
  return row.cells.some((cell, column) => {
    if (cell === '' || isMissingValue(rawCellText(cell))) return false;
    const cells = below.slice(0, needed).map(({ cells }) => cells[column] ?? '');
    return cells.filter((each) => parseNumberCell(each)).length === needed;
  });
}

/** The first row near the top that has words above figures. */
export function findHeaderRow(rows: readonly GridRow[]): GridRow | undefined {
  return rows.slice(0, 20).find((row, at) => mayBeHeader(row) && headsFigures(rows, at, true));
}
