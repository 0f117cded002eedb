import { headRows } from '../table/header.js';
import { type GridRow, nonEmptyCells, type RawCell, rawCellText } from '../table/row.js';
import { hasTotalLabel } from '../table/summary-rows.js';
import { headsFigures, isFigure, mayBeHeader } from './header-rows.js';
import { isScenarioName } from './measure-names.js';
import { splitSideBySide } from './side-by-side.js';
import { findGaps } from './table-body.js';

/** Tables beside others that are themselves below others are as deep as sheets go. */
const maxCuts = 3;

/** Cuts a sheet into the blocks that each hold one table, with its title and remarks. */
export function splitIntoBlocks(rows: readonly GridRow[], cuts: number = maxCuts): (readonly GridRow[])[] {
  if (cuts === 0) return [rows];
  const beside = splitSideBySide(rows);
  const blocks = beside.length > 1 ? beside : splitAtHeaders(rows);
  return blocks.length > 1 ? blocks.flatMap((block) => splitIntoBlocks(block, cuts - 1)) : splitAtScenarios(rows);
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
