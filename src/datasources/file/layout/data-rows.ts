import { columnNameSuggests } from '../../../text/column-name-hints.js';
import { isMissingValue } from '../cells/numbers.js';
import type { ImportNote } from '../import-summary.js';
import type { ChooseReading } from '../readings.js';
import type { TableHeader } from '../table/header.js';
import { createRowsNote, type GridRow, nonEmptyCells, rawCellText } from '../table/row.js';
import { createGridScanner } from '../table/scan-grid.js';
import { hasTotalLabel } from '../table/summary-rows.js';
import { carryLabelsDown, findGroupPaths, findHeadingRows } from './group-labels.js';
import {
  findGaps,
  isLabelledAs,
  lastRowWithNumbers,
  rowLabels,
  rowsWithNumbers,
  type TableBody,
} from './table-body.js';
import { findRepeatedAmounts } from './totals/find-totals.js';
import { findRowDepths } from './totals/row-marks.js';
import { isSumOf, summableMeasures } from './totals/row-sums.js';

const maxRemarkRows = 20;

/** Leaves out totals, headings and remarks, and gives the remaining rows the labels that those held for them. */
export function findDataRows(
  body: TableBody,
  header: TableHeader,
  choose: ChooseReading,
): {
  rows: GridRow[];
  remarks: GridRow[];
  groups: Map<number, string[]>;
  hasGrandTotal: boolean;
  hasDifferences: boolean;
  notes: ImportNote[];
} {
  const depths = findRowDepths(body);
  const { totals, doubtful, chosen, hasDifferences, breakdowns } = findRepeatedAmounts(body, depths, choose);
  const totalRows = new Set(totals.map(({ row }) => row));
  const headings = findHeadingRows(body, depths, new Set([...totalRows, ...doubtful]));
  const above = new Set([...headings, ...totals].flatMap(({ row, first }) => (first > row ? [row] : [])));
  const filled = carryLabelsDown(
    body,
    { above, below: new Set([...totalRows].filter((row) => !above.has(row))) },
    choose,
  );
  const linesOf = (rows: Iterable<number>): number[] => [...rows].map((row) => body.rows[row]?.line ?? 0);
  const found = {
    total: linesOf([...totalRows, ...chosen]),
    heading: linesOf(headings.map(({ row }) => row)),
    breakdown: linesOf(breakdowns),
    footer: linesOf(findRemarkRows(body, totalRows)),
  };
  const dropped = new Set(Object.values(found).flat());

  // What is labelled a total but no longer adds up is judged as in a sheet of any size.
  const scanner = createGridScanner(false, () => {}, { ...header, rows: [], end: 0, notes: [] });
  for (const row of filled.rows) if (!dropped.has(row.line)) scanner.add(row);
  const { summaries } = scanner.finish();
  const labelled = new Set(summaries.keptTotal);
  const summed = new Set(summaries.total);
  const unproved = body.rows.filter((row) =>
    summed.has(row.line)
      ? !hasTotalLabel(row)
      : labelled.has(row.line) && body.labels.some((column) => !row.cells[column]),
  );
  for (const { line } of unproved) summed.delete(line);
  const asked = new Set(linesOf(doubtful));
  const stale = unproved.filter(({ line }) => !asked.has(line));
  const [first] = stale;
  const question = first && { line: first.line, value: rawCellText(nonEmptyCells(first)[0]) };
  const isTotal = question && choose({ kind: 'total', ...question }, ['data', 'total']) === 'total';
  const lines = {
    ...found,
    total: [...found.total, ...summed, ...(isTotal ? stale.map(({ line }) => line) : [])],
    footer: [...found.footer, ...summaries.footer],
  };
  for (const line of [...lines.total, ...lines.footer]) dropped.add(line);

  // A total below its rows is the last resort for the name of their group.
  const namesGroup = ({ row }: { row: number }): boolean =>
    above.has(row) || (headings.length === 0 && body.labels.length === 1 && body.keys.length === 0);
  const footer = new Set(lines.footer);
  const isData = (row: number): boolean => !dropped.has(body.rows[row]?.line ?? 0);
  const dataCount = rowsWithNumbers(body).filter(isData).length;
  return {
    rows: filled.rows.filter((_, row) => isData(row)),
    remarks: body.rows.filter(({ line }) => footer.has(line)),
    groups: findGroupPaths(body, [...headings, ...totals.filter(namesGroup)], filled.rows, isData),
    hasDifferences,
    hasGrandTotal: totals.some(({ row, parts }) => parts >= dataCount && !isLabelledAs(body, row, 'profit')),
    notes: [
      ...(['total', 'heading', 'breakdown', 'footer'] as const).flatMap((what) =>
        createRowsNote(
          what,
          lines[what].toSorted((a, b) => a - b),
        ),
      ),
      ...createRowsNote(
        'keptTotal',
        summaries.keptTotal.filter((line) => !dropped.has(line)),
      ),
      ...createRowsNote('unequalTotal', linesOf(findUnequalTotal(body, summed, isData))),
      ...createRowsNote('carried', filled.lines),
    ],
  };
}

/** A last row that was left out for its label alone. If it is not the sum, the layout may have been misread. */
function findUnequalTotal(body: TableBody, lines: ReadonlySet<number>, isData: (row: number) => boolean): number[] {
  const last = lastRowWithNumbers(body);
  if (lines.size !== 1 || !lines.has(body.rows[last]?.line ?? 0)) return [];
  const isAverage = rowLabels(body, last).some((text) => columnNameSuggests(text, 'notSummable'));
  return isAverage || isSumOf(summableMeasures(body), last, [...body.rows.keys()].filter(isData)) ? [] : [last];
}

/** The rows after the last number, from a blank line or a total on, whatever their words are. */
function findRemarkRows(body: TableBody, totals: ReadonlySet<number>): number[] {
  const gaps = findGaps(body.rows);
  const lastFigure = lastRowWithNumbers(body);
  // Signatures put a different name each where the numbers go. One such cell alone may be an odd value.
  const words = body.rows
    .slice(lastFigure + 1)
    .map(({ cells }) => body.measures.map(({ index }) => rawCellText(cells[index])).join(''));
  const areSigned =
    words.length > 1 &&
    new Set(words).size === words.length &&
    words.every((word) => word !== '' && !isMissingValue(word));
  const start = gaps.findIndex((isGap, row) => row > lastFigure && (isGap || areSigned || totals.has(row - 1)));
  const rest = lastFigure < 0 || start < 0 ? [] : [...body.rows.keys()].slice(start);
  // Rows that still wait for their numbers have a date, an id or a label that other rows have.
  const seen = new Set(
    rest.length > 0 ? body.rows.slice(0, start).flatMap(({ cells }) => body.labels.map((column) => cells[column])) : [],
  );
  const isData = (row: number): boolean => {
    const { cells = [] } = body.rows[row] ?? {};
    const isKnown = (column: number): boolean =>
      seen.has(cells[column]) || (body.keys.includes(column) && /\d/.test(rawCellText(cells[column])));
    return body.labels.every((column) => cells[column]) && body.labels.some(isKnown);
  };
  return rest.length > maxRemarkRows || rest.some(isData) ? [] : rest;
}
