import { throwProblem } from '../../../base/problem.js';
import { columnNameSuggests } from '../../../text/column-name-hints.js';
import { parseNumberCell } from '../cells/numbers.js';
import type { ImportNote } from '../import-summary.js';
import { checkFileLimit } from '../limits.js';
import { addCellToProfile, emptyColumnProfile, type FileColumnProfile } from './column-profile.js';
import { findHeader, type TableHeader } from './header.js';
import { createRowsNote, type GridRow, type RawCell, rawCellText } from './row.js';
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
  /** Lines that were passed on, but turned out not to be data. */
  readonly dropped: ReadonlySet<number>;
  readonly notes: readonly ImportNote[];
}

const headRows = 60;
const footRows = 12;
/** Candidate rows are held in memory. Above this many cells, "Total" is treated as an ordinary value. */
const maxCandidateCells = 500_000;

/** The first pass over a grid. It learns where the table is and what its columns hold, and passes its rows to `keep`. */
export function createGridScanner(
  isText: boolean,
  keep: (row: GridRow) => void,
): { add(row: GridRow): void; finish(): GridScan } {
  const profiles: FileColumnProfile[] = [];
  const candidates: SummaryRowCandidate[] = [];
  const repeatedHeaderLines: number[] = [];
  const unclassifiedLines: number[] = [];
  const pendingRows: GridRow[] = [];
  let header: TableHeader | undefined;
  let fields = 0;
  let rows = 0;

  function consumeHeader(): TableHeader {
    const found = findHeader(pendingRows);
    pendingRows.splice(0, found.end);
    const [first] = pendingRows;
    // Some programs end each row of data with a separator, but not the header.
    const trailing =
      first && pendingRows.every(({ cells }) => cells.length === found.names.length + 1 && !cells.at(-1));
    fields = found.rows.length > 0 && !trailing ? found.names.length : (first?.cells.length ?? 0);
    return found;
  }

  function addDataRow({ cells, line }: GridRow): void {
    if (isText && cells.length > fields && (cells.slice(fields).some(Boolean) || cells[fields - 1] !== ''))
      throwProblem('csv_field_count_wrong', { line, count: cells.length, expected: fields });
    checkFileLimit('rows', ++rows);
    checkFileLimit('cells', rows * profiles.length);
    for (const [index, cell] of cells.entries()) {
      profiles[index] ??= emptyColumnProfile();
      if (cell !== '') addCellToProfile(profiles[index], cell, line);
    }
  }

  function processRow(written: GridRow, { names, rows: headings }: TableHeader, atFoot: boolean): void {
    if (headings.some((heading) => isRepeatedHeader(heading, written)))
      return void repeatedHeaderLines.push(written.line);
    const row = written.copies ? withoutCopiedAmounts(written, names) : written;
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
      if (row.cells.every((cell, index) => isBlank(cell) || row.copies?.includes(index))) return;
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
        dropped,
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

/** A cell of dashes is a divider line or means "no unit". */
function isBlank(cell: RawCell): boolean {
  return /^[-–—]*$/.test(rawCellText(cell));
}

function isRepeatedHeader(heading: GridRow, row: GridRow): boolean {
  if (rawCellText(row.cells[0]) !== rawCellText(heading.cells[0]) || heading.cells.length < 2) return false;
  return heading.cells.every((cell, index) => rawCellText(cell) === rawCellText(row.cells[index]));
}

/**
 * A merged key, such as a region or an order number, applies to each of its rows, but a merged amount must be counted
 * once.
 */
function withoutCopiedAmounts({ line, cells, copies = [] }: GridRow, names: readonly string[]): GridRow {
  const isKey = (name: string = ''): boolean =>
    (['identifier', 'year', 'calendarPart', 'level'] as const).some((hint) => columnNameSuggests(name, hint)) &&
    !columnNameSuggests(name, 'quantity');
  return {
    line,
    cells: cells.map((cell, index) =>
      copies.includes(index) && parseNumberCell(cell) && !isKey(names[index]) ? '' : cell,
    ),
  };
}
