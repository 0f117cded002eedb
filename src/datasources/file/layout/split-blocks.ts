import { parseDateCell } from '../cells/dates.js';
import { isMissingValue, parseNumberCell } from '../cells/numbers.js';
import { parsePeriodHeading } from '../cells/periods.js';
import { headRows } from '../table/header.js';
import { type GridRow, isBlankRow, nonEmptyCells, type RawCell, rawCellText } from '../table/row.js';
import { hasTotalLabel } from '../table/summary-rows.js';
import { isScenarioName } from './scenario.js';
import { findGaps } from './table-body.js';

/** Tables beside others that are themselves below others are as deep as sheets go. */
const maxCuts = 3;
const maxHeaderRows = 4;

/** Cuts a sheet into the blocks that each hold one table, with its title and remarks. */
export function splitIntoBlocks(rows: readonly GridRow[], cuts: number = maxCuts): (readonly GridRow[])[] {
  if (cuts === 0) return [rows];
  const beside = splitAtBlankColumns(rows);
  const blocks = beside.length > 1 ? beside : splitAtHeaders(rows);
  return blocks.length > 1 ? blocks.flatMap((block) => splitIntoBlocks(block, cuts - 1)) : splitAtScenarios(rows);
}

const isFigure = (cell: RawCell = ''): boolean =>
  parseNumberCell(cell) !== undefined || parseDateCell(rawCellText(cell)) !== undefined;

/** Words, or periods after a word. */
function mayBeHeader(row: GridRow): boolean {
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
function headsFigures(rows: readonly GridRow[], at: number, isKnownHeader: boolean): boolean {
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

function splitAtHeaders(rows: readonly GridRow[]): (readonly GridRow[])[] {
  const gaps = findGaps(rows);
  const starts = [0];
  let header: GridRow | undefined;
  let lastData = -1;
  for (const [at, row] of rows.entries()) {
    const texts = row.cells.map(rawCellText);
    const shared = texts.filter((text, column) => text !== '' && text === rawCellText(header?.cells[column])).length;
    const isSame = header !== undefined && shared === nonEmptyCells(header).length;
    const isApart = lastData < at - 1 || gaps[at] === true;
    // In a long table of text, every row could be a header.
    if (!header && at > headRows && !gaps[at] && !gaps[at - 1]) continue;
    if (header && !isApart && (isSame || shared === 0)) lastData = nonEmptyCells(row).length > 1 ? at : lastData;
    else if (!mayBeHeader(row))
      lastData = header && row.cells.some(isFigure) && nonEmptyCells(row).length > 1 ? at : lastData;
    else if (!header) header = headsFigures(rows, at, false) || headsSameTable(rows, at) ? row : undefined;
    else if (lastData >= (starts.at(-1) ?? 0) && isNewHeader(at, shared, isApart)) {
      // Remarks follow their table directly, and a title comes after the gap.
      const gap = gaps.slice(lastData + 1, at + 1).indexOf(true);
      const hasTitleAfterGap = gap >= 0 && lastData + 1 + gap < at;
      starts.push(hasTitleAfterGap || gap === 0 ? lastData + 1 + gap : gap > 0 ? at : lastData + 1);
      header = row;
    } else if (lastData >= (starts.at(-1) ?? 0) && !isApart) lastData = at;
  }

  function isNewHeader(at: number, shared: number, isApart: boolean): boolean {
    const row = rows[at] as GridRow;
    if (!isApart && shared * 2 < nonEmptyCells(row).length) return false;
    if (hasTotalLabel({ ...row, cells: row.cells.slice(0, 1) }) || !headsFigures(rows, at, shared > 0)) return false;
    // A row of data with a word for a number repeats the labels of other rows.
    const others = rows.slice(Math.max(lastData - 50, 0), lastData + 1).filter(({ cells }) => cells.some(isFigure));
    const isValue = (cell: RawCell, column: number): boolean =>
      cell !== '' && others.some(({ cells }) => cells[column] === cell);
    return (
      shared > 0 ||
      (!row.cells.some(isValue) && (gaps[at] === true || nonEmptyCells(rows[at - 1] as GridRow).length === 1))
    );
  }

  return starts.map((start, index) => rows.slice(start, starts[index + 1]));
}

/** Sections such as Actual and Budget below one header are tables that share it. */
function splitAtScenarios(rows: readonly GridRow[]): (readonly GridRow[])[] {
  const header = rows.slice(0, 20).findIndex(mayBeHeader);
  const starts = rows.flatMap((row, at) => {
    const [only, other] = at > header ? nonEmptyCells(row) : [];
    const isHeading = only && !other && isScenarioName(rawCellText(only)) && rows[at + 1]?.cells.some(isFigure);
    return isHeading ? [at] : [];
  });
  const [first = 0] = starts;
  const end = rows.findIndex((row, at) => at > header && (at === first || !mayBeHeader(row)));
  const [above, headings] = [rows.slice(0, header), rows.slice(header, end)];
  const isTitled =
    first > end && above.some((row) => nonEmptyCells(row).some((cell) => isScenarioName(rawCellText(cell))));
  if (header < 0 || !(isTitled || (first === end && starts.length > 1))) return [rows];
  const sections = starts.map((start, index) => [
    ...above,
    rows[start] as GridRow,
    ...headings,
    ...rows.slice(start + 1, starts[index + 1]),
  ]);
  return isTitled ? [rows.slice(0, first), ...sections] : sections;
}

/** A table of one row is known by its header coming again. */
function headsSameTable(rows: readonly GridRow[], at: number): boolean {
  const text = ({ cells }: GridRow): string => cells.map(rawCellText).join();
  const header = text(rows[at] as GridRow);
  return headsFigures(rows, at, true) && rows.slice(at + 2, at + 8).some((row) => text(row) === header);
}

/** A blank column parts two tables if each side has its own labels, and their rows do not simply belong together. */
function splitAtBlankColumns(rows: readonly GridRow[]): (readonly GridRow[])[] {
  const isUsed: boolean[] = [];
  for (const row of rows) {
    const isTitle = nonEmptyCells(row).length === 1;
    if (!isTitle) for (const [column, cell] of row.cells.entries()) if (cell !== '') isUsed[column] = true;
  }
  const repeats = findRepeatedHeadings(rows);
  const starts = [...isUsed.keys()].filter(
    (column) => isUsed[column] && (!isUsed[column - 1] || repeats.includes(column)),
  );
  if (starts.length < 2) return [rows];
  const cut = (from: number, to?: number): GridRow[] => sliceColumns(rows, from, to);
  const headerOf = (block: readonly GridRow[]): GridRow | undefined =>
    block.slice(0, 20).find((row, at) => mayBeHeader(row) && headsFigures(block, at, true));
  const tableStarts = starts.filter((start, index) => {
    const block = cut(start, starts[index + 1]);
    const header = headerOf(block);
    const labels = block.filter(({ line }) => line > (header?.line ?? 0)).map(({ cells }) => cells[0] ?? '');
    const isLabel = (cell: RawCell): boolean =>
      !parseNumberCell(cell) || parsePeriodHeading(rawCellText(cell)) !== undefined;
    return index > 0 && header !== undefined && labels.filter(isLabel).length * 2 > labels.length;
  });
  const blocks = [0, ...tableStarts].map((start, index) => cut(start, tableStarts[index]));
  const headers = blocks.map(headerOf);
  const names = headers.flatMap((header) => (header ? nonEmptyCells(header).map(rawCellText) : []));
  const areApart = new Set(names).size < names.length || new Set(blocks.map((block) => block.at(-1)?.line)).size > 1;
  const haveTitles = blocks.every((block, index) => block[0] !== headers[index]);
  return blocks.length > 1 && headers.every(Boolean) && (areApart || haveTitles) ? blocks : [rows];
}

/**
 * The columns where a table starts with no blank column before it: the headings come again, as in a list printed in two
 * halves. The first may differ if that side has totals of its own, as in a balance sheet.
 */
function findRepeatedHeadings(rows: readonly GridRow[]): number[] {
  const header = rows.slice(0, 20).find((row, at) => mayBeHeader(row) && headsFigures(rows, at, true));
  const names = header?.cells.map(rawCellText) ?? [];
  const width = names.indexOf(names[1] ?? '', 2) - 1;
  if (width < 2 || names.length % width !== 0 || names.includes('')) return [];
  const hasTotals = (column: number): boolean =>
    rows.some((row) => hasTotalLabel({ line: row.line, cells: row.cells.slice(column, column + 1) }));
  const isRepeated = names.every((name, at) => name === names[at % width] || (at % width === 0 && hasTotals(at)));
  return isRepeated ? [...names.keys()].filter((at) => at % width === 0) : [];
}

function sliceColumns(rows: readonly GridRow[], from: number, to?: number): GridRow[] {
  let isAfterBlank = false;
  return rows.flatMap((row): GridRow[] => {
    const cells = row.cells.slice(from, to);
    const shift = (columns?: readonly number[]): number[] | undefined =>
      columns?.map((column) => column - from).filter((column) => column >= 0 && column < cells.length);
    const afterBlank = isAfterBlank || row.afterBlank;
    const part = {
      ...row,
      cells,
      afterBlank,
      copies: shift(row.copies),
      sums: shift(row.sums),
      bold: shift(row.bold),
      indents: row.indents?.slice(from, to),
    };
    isAfterBlank = isBlankRow(part);
    return isAfterBlank ? [] : [part];
  });
}
