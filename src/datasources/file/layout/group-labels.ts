import type { ChooseReading } from '../readings.js';
import { type GridRow, nonEmptyCells, type RawCell, rawCellText } from '../table/row.js';
import { hasTotalLabel, withoutTotalWord } from '../table/summary-rows.js';
import { findGaps, hasNumbers, lastRowWithNumbers, rowLabels, type TableBody } from './table-body.js';
import type { SumRow } from './totals/row-sums.js';

/** A row that names the rows from `first` to `last`. */
type RowGroup = Pick<SumRow, 'row' | 'first' | 'last'>;

/** Finds the rows that hold only the name of the rows below them. In an export, such a row just lacks its numbers. */
export function findHeadingRows(body: TableBody, depths: readonly number[], totals: ReadonlySet<number>): RowGroup[] {
  const { rows } = body;
  const lastFigure = lastRowWithNumbers(body);
  const bare = rows.flatMap((row, at) =>
    at < lastFigure && nonEmptyCells(row).length === 1 && !hasNumbers(body, at) ? [at] : [],
  );
  if (bare[0] !== (totals.has(0) || (rows[0] && hasTotalLabel(rows[0])) ? 1 : 0)) return [];
  const gaps = findGaps(rows);
  const columnOf = (row: number): number => rows[row]?.cells.findIndex((cell) => cell !== '') ?? 0;
  const standsOut = (row: number): boolean =>
    (depths[row + 1] ?? 0) > (depths[row] ?? 0) ||
    columnOf(row + 1) > columnOf(row) ||
    Boolean(rows[row]?.bold?.length && !rows[row + 1]?.bold?.length) ||
    gaps[row] === true ||
    totals.has(row - 1);
  // An export's names with no number fall into the order of its other names.
  const names = rows.slice(0, lastFigure).map(({ cells }) => rawCellText(cells[columnOf(bare[0] ?? 0)]));
  const isInOrder = (row: number): boolean => (names[row - 1] ?? '').localeCompare(names[row] ?? '') <= 0;
  const isSorted = bare.every((row) => isInOrder(row) && isInOrder(row + 1));
  const isRegular =
    bare.length > 1 && body.keys.length === 0 && !(isSorted && names.length > 10) && bare.length <= lastFigure * 0.7;
  const headings = bare.filter(standsOut).length * 2 >= bare.length || isRegular ? bare : [];

  // A heading directly above another is of a higher level.
  const isHeading = new Set(headings);
  const rank = (row: number): number => (depths[row] ?? 0) + columnOf(row) * 1000 - (isHeading.has(row + 1) ? 0.1 : 0);
  const groups = headings.map((row) => ({ row, first: row + 1, last: rows.length - 1 }));
  const open: typeof groups = [];
  for (const group of groups) {
    for (let top = open.at(-1); top && rank(top.row) >= rank(group.row); top = open.at(-1)) {
      top.last = group.row - 1;
      open.pop();
    }
    open.push(group);
  }
  return groups;
}

/**
 * Gives each row the labels that are written only on the first row of their group. Such blanks form a staircase: a row
 * that lacks a label also lacks those to its left.
 */
export function carryLabelsDown(
  body: TableBody,
  summaries: { readonly below: ReadonlySet<number>; readonly above: ReadonlySet<number> },
  choose: ChooseReading,
): { rows: GridRow[]; lines: number[] } {
  const rows = [...body.rows];
  const columns: number[] = [];
  const lines = new Set<number>();
  const lastLabelled = body.rows.findLastIndex((_, at) => hasNumbers(body, at) && rowLabels(body, at).some(Boolean));
  const members = body.rows.flatMap((row, at) =>
    summaries.above.has(at) ||
    (!summaries.below.has(at) &&
      !hasTotalLabel(row) &&
      hasNumbers(body, at) &&
      (rowLabels(body, at).some(Boolean) || at < lastLabelled))
      ? [at]
      : [],
  );
  const isCopy = (row: number, column: number): boolean => body.rows[row]?.copies?.includes(column) ?? false;
  const cellAt = (row: number, column: number): RawCell =>
    isCopy(row, column) ? '' : (body.rows[row]?.cells[column] ?? '');
  const hasGroups = summaries.below.size + summaries.above.size > 1;
  const startsGroup = (row: number): boolean =>
    row === members[0] || summaries.below.has(row - 1) || summaries.above.has(row);
  const startsEachGroup = (column: number): boolean =>
    members.filter(startsGroup).length > 1 && members.every((row) => startsGroup(row) === (cellAt(row, column) !== ''));

  // To the right of the labels that name each row, a column with blanks may hold groups as well as remarks or details.
  let isLeading = true;
  for (const [position, column] of body.labels.entries()) {
    if (position > 0 && position === body.labels.length - 1) isLeading = false;
    const startsParent = (row: number): boolean => columns.some((left) => cellAt(row, left) !== '');
    const blanks = members.filter((row) => cellAt(row, column) === '' && !summaries.above.has(row));
    if (blanks.length === 0) {
      const distinct = new Set(members.map((row) => rawCellText(cellAt(row, column)))).size;
      const isRowNumber = body.keys.includes(column) && distinct === members.length;
      isLeading &&=
        hasGroups || distinct === 1 || (isRowNumber && /^1$/.test(rawCellText(cellAt(members[0] ?? 0, column))));
      continue;
    }
    if (blanks.every((row) => isCopy(row, column))) {
      if (isLeading) columns.push(column);
      continue;
    }
    const seen = new Set<string>();
    let label: RawCell = '';
    let [isStaircase, comesAgain] = [true, false];
    const filled = new Map<number, RawCell>();
    for (const row of members) {
      const cell = cellAt(row, column);
      if (startsParent(row)) seen.clear();
      if (startsParent(row)) label = '';
      if (cell === '' && summaries.above.has(row)) continue;
      if (cell === '' && !isCopy(row, column)) filled.set(row, label);
      if (rawCellText(cell === '' ? '' : label) === rawCellText(cell === '' ? label : cell)) isStaircase = false;
      if (cell === '') continue;
      comesAgain ||= seen.has(rawCellText(cell));
      seen.add(rawCellText(cell));
      label = cell;
    }
    const share = blanks.length / members.length;
    const looksGrouped = share >= 0.25 && !comesAgain;
    const isSure: boolean = isLeading
      ? body.labels.length > 1 && (hasGroups || columns.length > 0 || looksGrouped)
      : looksGrouped && startsEachGroup(column);
    const minShare: number = isLeading ? (comesAgain ? 0.25 : 0.05) : comesAgain ? 0.5 : 0.25;
    const question = { columns: [body.names[column] || `column_${column + 1}`], line: rows[blanks[0] ?? 0]?.line };
    const isCarried: boolean =
      isStaircase &&
      (isSure || (share >= minShare && choose({ kind: 'blankLabels', ...question }, ['empty', 'above']) === 'above'));
    isLeading &&= isCarried;
    if (!isCarried) continue;
    if (isLeading) columns.push(column);
    for (const [at, cell] of filled) {
      const row = rows[at] as GridRow;
      rows[at] = { ...row, cells: row.cells.with(column, cell) };
      lines.add(row.line);
    }
  }
  return { rows, lines: [...lines].sort((a, b) => a - b) };
}

/** Replaces ditto marks with the cell above. */
export function withoutDittoMarks(rows: readonly GridRow[]): GridRow[] {
  const isDitto = (cell: RawCell): boolean => typeof cell === 'string' && /^(?:[〃″]|同上|ditto)$/i.test(cell);
  let above: readonly RawCell[] = [];
  return rows.map((row) => {
    const cells = row.cells.some(isDitto) && row.cells.map((cell, at) => (isDitto(cell) && above[at]) || cell);
    above = cells || row.cells;
    return cells ? { ...row, cells } : row;
  });
}

/** The names of the groups that each line is in, the outermost first, where no column holds them yet. */
export function findGroupPaths(
  body: TableBody,
  groups: readonly RowGroup[],
  filledRows: readonly GridRow[],
  isData: (row: number) => boolean,
): Map<number, string[]> {
  const paths = new Map<number, string[]>();
  const [firstData, lastData] = [
    body.rows.findIndex((_, at) => isData(at)),
    body.rows.findLastIndex((_, at) => isData(at)),
  ];
  for (const { row, first, last } of groups.toSorted((a, b) => a.first - b.first || b.last - a.last)) {
    const name = withoutTotalWord(rowLabels(body, row).findLast(Boolean) ?? '');
    const isOfAll = first <= firstData && last >= lastData && hasNumbers(body, row);
    if (name === '' || isOfAll) continue;
    const members = filledRows.slice(first, last + 1).filter((_, at) => isData(first + at));
    const hasOwnColumn =
      body.labels.length > 1 &&
      body.labels.some((column) => members.every(({ cells }) => rawCellText(cells[column]) === name));
    if (!hasOwnColumn) for (const { line } of members) paths.set(line, [...(paths.get(line) ?? []), name]);
  }
  return paths;
}
