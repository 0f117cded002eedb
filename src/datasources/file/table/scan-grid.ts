import { throwProblem } from '../../../base/problem.js';
import { columnNameSuggests } from '../../../text/column-name-hints.js';
import { parseNumberCell } from '../cells/numbers.js';
import type { ImportNote } from '../import-summary.js';
import { checkFileLimit } from '../limits.js';
import { addRowToProfiles, type FileColumnProfile } from './column-profile.js';
import { findHeader, headRows, type TableHeader } from './header.js';
import { createRowsNote, type GridRow, isBlankRow, rawCellText } from './row.js';
import {
  classifySummaryRows,
  hasTotalLabel,
  mayBeFooterRow,
  type SummaryRowCandidate,
  type SummaryRowKind,
} from './summary-rows.js';

export interface GridScan {
  readonly names: readonly string[];
  readonly profiles: readonly FileColumnProfile[];
  readonly rows: number;
  /** Lines that were passed on, but turned out to be totals or remarks, or are only labelled as totals. */
  readonly summaries: Readonly<Record<Exclude<SummaryRowKind, 'data'>, readonly number[]>>;
  readonly notes: readonly ImportNote[];
}

const footRows = 12;
/** Candidate rows are held in memory. Above this many cells, "Total" is treated as an ordinary value. */
const maxCandidateCells = 500_000;

/** The first pass over a grid. It learns where the table is and what its columns hold, and passes its rows to `keep`. */
export function createGridScanner(
  isText: boolean,
  keep: (row: GridRow) => void,
  knownHeader?: TableHeader,
): { add(row: GridRow): void; finish(): GridScan } {
  const profiles: FileColumnProfile[] = [];
  const candidates: SummaryRowCandidate[] = [];
  const repeatedHeaderLines: number[] = [];
  const unclassifiedLines: number[] = [];
  const pendingRows: GridRow[] = [];
  let header = knownHeader;
  let checkFieldCount: ((row: GridRow) => void) | undefined;
  let rows = 0;

  function consumeHeader(): TableHeader {
    const found = findHeader(pendingRows);
    pendingRows.splice(0, found.end);
    if (isText) checkFieldCount = createFieldCountCheck(found, pendingRows);
    return found;
  }

  function addDataRow(row: GridRow): void {
    checkFieldCount?.(row);
    checkFileLimit('rows', ++rows);
    checkFileLimit('cells', rows * profiles.length);
    addRowToProfiles(profiles, row);
  }

  function processRow(written: GridRow, { names, rows: headings }: TableHeader, atFoot: boolean): void {
    if (headings.some((heading) => isRepeatedHeader(heading, written)))
      return void repeatedHeaderLines.push(written.line);
    const row = withoutCopiedAmounts(written, names);
    keep(row);
    const isLabelled = hasTotalLabel(row);
    if (isLabelled && !atFoot && candidates.length * row.cells.length > maxCandidateCells)
      unclassifiedLines.push(row.line);
    if (atFoot || (isLabelled && unclassifiedLines.at(-1) !== row.line))
      candidates.push({ row, sumsAbove: profiles.map(({ sums }) => ({ ...sums })), rowsAbove: rows });
    else addDataRow(row);
  }

  return {
    add(row) {
      if (isBlankRow(row)) return;
      pendingRows.push(row);
      if (pendingRows.length < headRows) return;
      header ??= consumeHeader();
      for (const next of pendingRows.splice(0, pendingRows.length - footRows)) processRow(next, header, false);
    },
    finish() {
      header ??= consumeHeader();
      const width = header.names.filter(Boolean).length;
      const lastFull = pendingRows.findLastIndex((row) => !mayBeFooterRow(row, width) && !hasTotalLabel(row));
      const foot = findFooterStart(pendingRows, lastFull);
      for (const [index, row] of pendingRows.entries()) processRow(row, header, index >= foot);

      const rowKinds = classifySummaryRows(candidates, profiles, rows).map((rowKind, index) =>
        unclassifiedLines.length > 0 && candidates[index]?.rowsAbove !== rows ? 'keptTotal' : rowKind,
      );
      const linesOf = (wanted: SummaryRowKind): number[] =>
        candidates
          .flatMap(({ row }, index) => (rowKinds[index] === wanted ? [row.line] : []))
          .concat(wanted === 'keptTotal' ? unclassifiedLines : []);
      const dropped = new Set([...linesOf('total'), ...linesOf('footer')]);
      for (const { row } of candidates) if (!dropped.has(row.line)) addDataRow(row);
      const notes = (['total', 'keptTotal', 'footer'] as const).flatMap((what) => createRowsNote(what, linesOf(what)));
      return {
        names: header.names,
        profiles,
        rows,
        summaries: { total: linesOf('total'), keptTotal: linesOf('keptTotal'), footer: linesOf('footer') },
        notes: [...header.notes, ...createRowsNote('repeatedHeader', repeatedHeaderLines), ...notes],
      };
    },
  };
}

/** The index where a final total and remarks may start: the last row that has numbers. */
function findFooterStart(last: readonly GridRow[], lastFull: number): number {
  const figures = last.findLastIndex((row) => !hasTotalLabel(row) && row.cells.some((cell) => parseNumberCell(cell)));
  return Math.max(figures, lastFull + 1, 1, last.length - footRows);
}

/** Refuses a line of a text file with more fields than its header, since its values may be in the wrong columns. */
export function createFieldCountCheck(header: TableHeader, firstRows: readonly GridRow[]): (row: GridRow) => void {
  // Some programs end each row of data with a separator, but not the header.
  const trailing = firstRows.every(({ cells }) => cells.length === header.names.length + 1 && !cells.at(-1));
  const fields = header.rows.length > 0 && !trailing ? header.names.length : (firstRows[0]?.cells.length ?? 0);
  return ({ cells, line }) => {
    if (cells.length > fields && (cells.slice(fields).some(Boolean) || cells[fields - 1] !== ''))
      throwProblem('csv_field_count_wrong', { line, count: cells.length, expected: fields });
  };
}

export function isRepeatedHeader(heading: GridRow, row: GridRow): boolean {
  if (rawCellText(row.cells[0]) !== rawCellText(heading.cells[0]) || heading.cells.length < 2) return false;
  return heading.cells.every((cell, index) => rawCellText(cell) === rawCellText(row.cells[index]));
}

/**
 * A merged key, such as a region or an order number, applies to each of its rows, but a merged amount must be counted
 * once.
 */
export function withoutCopiedAmounts(row: GridRow, names: readonly string[]): GridRow {
  const { cells, copies } = row;
  if (!copies) return row;
  const isKey = (name: string = ''): boolean =>
    (['identifier', 'year', 'calendarPart', 'level'] as const).some((hint) => columnNameSuggests(name, hint)) &&
    !columnNameSuggests(name, 'quantity');
  return {
    ...row,
    cells: cells.map((cell, index) =>
      copies.includes(index) && parseNumberCell(cell) && !isKey(names[index]) ? '' : cell,
    ),
  };
}
