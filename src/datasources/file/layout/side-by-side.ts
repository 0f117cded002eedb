import { parseNumberCell } from '../cells/numbers.js';
import { parsePeriodHeading } from '../cells/periods.js';
import { type GridRow, isBlankRow, nonEmptyCells, type RawCell, rawCellText } from '../table/row.js';
import { hasTotalLabel } from '../table/summary-rows.js';
import { findHeaderRow } from './header-rows.js';
import { describeBody } from './table-body.js';

/** A blank column parts two tables if each side has its own labels, and their rows do not simply belong together. */
export function splitSideBySide(rows: readonly GridRow[]): (readonly GridRow[])[] {
  const isUsed: boolean[] = [];
  for (const row of rows) {
    const isTitle = nonEmptyCells(row).length === 1;
    if (!isTitle) for (const [column, cell] of row.cells.entries()) if (cell !== '') isUsed[column] = true;
  }
  const repeats = [...findRepeatedHeadings(rows), ...findUnalignedSides(rows)];
  const starts = [...isUsed.keys()].filter(
    (column) => isUsed[column] && (!isUsed[column - 1] || repeats.includes(column)),
  );
  if (starts.length < 2) return [rows];
  const cut = (from: number, to?: number): GridRow[] => sliceColumns(rows, from, to);

  const firstSide = cut(0, starts[1]);
  const firstHeader = findHeaderRow(firstSide);
  const panels = starts.filter(
    (start, index) => index > 0 && firstHeader && isPanel(cut(start, starts[index + 1]), firstSide, firstHeader),
  );
  const tableStarts = starts.filter((start, index) => {
    const block = cut(start, starts[index + 1]);
    const header = findHeaderRow(block);
    return (
      panels.includes(start) || (index > 0 && header !== undefined && startsWithLabels(block, header, firstHeader))
    );
  });
  const blocks = [0, ...tableStarts].map((start, index) => cut(start, tableStarts[index]));
  const headers = blocks.map(findHeaderRow);
  const names = headers.flatMap((header) => (header ? nonEmptyCells(header).map(rawCellText) : []));
  const areApart = new Set(names).size < names.length || new Set(blocks.map((block) => block.at(-1)?.line)).size > 1;
  const haveTitles = blocks.every((block, index) => block[0] !== headers[index]);
  const areTables = headers.every((header, index) => header || panels.includes(tableStarts[index - 1] ?? 0));
  return blocks.length > 1 && areTables && (areApart || haveTitles || repeats.length + panels.length > 0)
    ? blocks
    : [rows];
}

/**
 * Whether the rows say what they are about in their first column. If it is headed like the first table's, it may be a row
 * number or an id, and the second column counts too.
 */
function startsWithLabels(block: readonly GridRow[], header: GridRow, firstHeader: GridRow | undefined): boolean {
  const rows = block.filter(({ line }) => line > header.line);
  const isLabel = (cell: RawCell = ''): boolean =>
    !parseNumberCell(cell) || parsePeriodHeading(rawCellText(cell)) !== undefined;
  const hasLabels = (column: number): boolean =>
    rows.filter(({ cells }) => isLabel(cells[column])).length * 2 > rows.length;
  return hasLabels(0) || (header.cells[0] === firstHeader?.cells.find(Boolean) && hasLabels(1));
}

/** A box of labelled figures beside a table, such as a summary. Its figures have no heading, and its rows are not the table's. */
function isPanel(side: readonly GridRow[], table: readonly GridRow[], header: GridRow): boolean {
  const figures = side.filter(({ cells }) => cells.some((cell) => parseNumberCell(cell)));
  const headings = side.find((row) => row.line === header.line && !figures.includes(row));
  return (
    figures.length > 0 &&
    figures.every(({ cells: [label = ''] }) => label !== '' && !parseNumberCell(label)) &&
    (!headings || nonEmptyCells(headings).length < 2) &&
    (side.at(-1)?.line !== table.at(-1)?.line || figures.length < table.length - table.indexOf(header) - 1)
  );
}

/**
 * The columns where a table starts with no blank column before it: the headings come again, as in a list printed in two
 * halves. The first may differ if that side has totals of its own, as in a balance sheet.
 */
function findRepeatedHeadings(rows: readonly GridRow[]): number[] {
  const header = findHeaderRow(rows);
  const names = header?.cells.map(rawCellText) ?? [];
  const width = names.indexOf(names[1] ?? '', 2) - 1;
  if (width < 2 || names.length % width !== 0 || names.includes('')) return [];
  const hasTotals = (column: number): boolean =>
    rows.some((row) => hasTotalLabel({ line: row.line, cells: row.cells.slice(column, column + 1) }));
  const isRepeated = names.every((name, at) => name === names[at % width] || (at % width === 0 && hasTotals(at)));
  return isRepeated ? [...names.keys()].filter((at) => at % width === 0) : [];
}

/**
 * The columns where labels follow numbers and start rows of their own: one side has a total beside the other's data, the
 * left side ends first, or each side has a title and they end on different rows.
 */
function findUnalignedSides(rows: readonly GridRow[]): number[] {
  const header = findHeaderRow(rows);
  if (!header) return [];
  const at = rows.indexOf(header);
  const { labels, measures } = describeBody([], rows.slice(at + 1, at + 200));
  const starts = labels.filter(
    (column) => measures.some(({ index }) => index === column - 1) && measures.some(({ index }) => index > column),
  );
  const [first = 0] = labels;
  return starts.filter((column) => {
    if (first >= column - 1) return false;
    const sides = rows.slice(at + 1).map(({ line, cells }) =>
      [cells.slice(first, column), cells.slice(column)].map((side) => ({
        isFilled: side[0] !== '' && side.some((cell) => parseNumberCell(cell)),
        isEmpty: side.every((cell) => cell === ''),
        isTotal: hasTotalLabel({ line, cells: side.slice(0, 1) }),
      })),
    );
    const ends = [0, 1].map((side) => sides.findLastIndex((both) => both[side]?.isFilled));
    const [leftEnd = 0, rightEnd = 0] = ends;
    const hasOwnTotal = ends.some((end, side) => {
      const [own, other] = [sides[end]?.[side], sides[end]?.[1 - side]];
      return own?.isTotal && other?.isFilled && !other.isTotal;
    });
    const titles = rows[at - 1]?.cells ?? [];
    const haveTitles = Boolean(titles[first] && titles[column]);
    const endsFirst = leftEnd < rightEnd && sides.slice(leftEnd + 1, rightEnd + 1).every(([left]) => left?.isEmpty);
    const isLeftFull = sides.slice(0, leftEnd + 1).every(([left]) => !left?.isEmpty);
    const mayBeTotalOfAll = sides[rightEnd]?.[1]?.isTotal && rightEnd === leftEnd + 1;
    return hasOwnTotal || (isLeftFull && ((endsFirst && !mayBeTotalOfAll) || (haveTitles && leftEnd !== rightEnd)));
  });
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
      derived: shift(row.derived),
      bold: shift(row.bold),
      struck: shift(row.struck),
      indents: row.indents?.slice(from, to),
    };
    isAfterBlank = isBlankRow(part);
    return isAfterBlank ? [] : [part];
  });
}
