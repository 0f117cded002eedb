import { parseDateCell } from '../cells/dates.js';
import { isMissingValue, isNumericCode, isUnitText, parseNumberCell } from '../cells/numbers.js';
import { parsePeriodHeading } from '../cells/periods.js';
import type { ImportNote } from '../import-summary.js';
import { createRowsNote, type GridRow, nonEmptyCells, type RawCell, rawCellText } from './row.js';
import { hasTotalLabel } from './summary-rows.js';

export interface TableHeader {
  /** Blank where a column has none. They may repeat. */
  readonly names: readonly string[];
  /** Each column's headings, from the top down. */
  readonly paths: readonly (readonly string[])[];
  readonly rows: readonly GridRow[];
  /** The index of the first row of data. */
  readonly end: number;
  readonly notes: readonly ImportNote[];
}

type HeaderCellKind = 'number' | 'year' | 'period' | 'date' | undefined;

/** The header is looked for in this many rows. */
export const headRows = 60;
export const maxHeaderRows = 4;

/** Finds the header among the first rows that are not blank: the fullest row above the first that looks like data. */
export function findHeader(firstRows: readonly GridRow[]): TableHeader {
  const filledCounts = firstRows.map((row) => nonEmptyCells(row).length);
  const width = filledCounts.toSorted((a, b) => a - b)[Math.floor(filledCounts.length * 0.75)] ?? 0;
  const kinds = detectColumnKinds(
    firstRows.filter((_, index) => index >= firstRows.length / 2 && (filledCounts[index] ?? 0) > width / 2),
  );
  const start = Math.max(skipMetadataRows(firstRows, kinds), skipFiguresAboveHeader(firstRows, kinds));
  const isWide = (index: number): boolean => index >= start && (filledCounts[index] ?? 0) > width / 2;
  const firstWide = firstRows.findIndex((_, index) => isWide(index));
  const firstData = firstRows.findIndex(
    (row, index) => isWide(index) && looksLikeData(row, kinds) && !(index === firstWide && hasSequentialHeadings(row)),
  );

  // Cells such as "Unit: USD" are details about the table, however many there are.
  const above = firstRows
    .slice(start, Math.max(firstData, 0))
    .map((row) =>
      nonEmptyCells(row).reduce((count: number, cell) => count + (/：.|: /.test(rawCellText(cell)) ? 0.9 : 1), 0),
    );
  const at = firstData < 0 ? firstWide : start + above.indexOf(Math.max(...above));
  const found = firstRows[at];
  const isTitle = found && width > 1 && filledCounts[at] === 1 && found.cells[0] !== '';
  if (firstData >= 0 && (above.length === 0 || isTitle))
    return {
      names: [],
      paths: [],
      rows: [],
      end: firstData,
      notes: [...titleNotes(firstRows, firstData), { kind: 'noHeader' }],
    };
  if (!found) return { names: [], paths: [], rows: [], end: firstRows.length, notes: [] };

  const rows = [found];
  let next = at + 1;
  for (const row of firstRows.slice(next, Math.min(Math.max(firstData, 0), at + maxHeaderRows))) {
    if (isUnitsRow(row, kinds) || !isLowerHeaderRow(rows, row, kinds)) break;
    rows.push(row);
    next++;
  }
  for (const row of firstRows.slice(Math.max(next - maxHeaderRows, 0), at).toReversed()) {
    if (row.line + (row.height ?? 1) !== rows[0]?.line || !isUpperHeaderRow(row, rows)) break;
    rows.unshift(row);
  }
  const units = firstRows.slice(next, next + 1).filter((row) => next < firstData && isUnitsRow(row, kinds));
  return {
    names: withUnits(buildColumnNames(rows), units[0]),
    paths: buildColumnPaths(rows),
    rows: [...rows, ...units],
    end: next + units.length,
    notes: [...titleNotes(firstRows, next - rows.length), ...createRowsNote('units', lineNumbers(units))],
  };
}

/**
 * Skips rows such as "Exported, 2024-05-01", which in a narrow table are as wide as the header. Returns the index after
 * them.
 */
function skipMetadataRows(firstRows: readonly GridRow[], kinds: readonly HeaderCellKind[]): number {
  let start = 0;
  for (const [index, row] of firstRows.slice(0, 12).entries()) {
    const [next, then] = [firstRows[index + 1], firstRows[index + 2]];
    if (!next || !then || nonEmptyCells(row).length > 2) break;
    const endsBlock = next.line > row.line + 1 && nonEmptyCells(next).length > 1 && !looksLikeData(next, kinds);
    const opensTable =
      endsBlock && (looksLikeData(then, kinds) || nonEmptyCells(next).length > nonEmptyCells(row).length);
    if (
      opensTable &&
      nonEmptyCells(row).length <= nonEmptyCells(next).length &&
      !hasSeveralDataRows(firstRows.slice(start, index + 1), kinds)
    )
      return index + 1;
    if (index === start && /^#.|[:：]$|^单位[:：]/.test(rawCellText(row.cells[0]))) start++;
  }
  return start;
}

/** Skips totals that are kept above the header, where a filter does not hide them. Returns the index after them. */
function skipFiguresAboveHeader(firstRows: readonly GridRow[], kinds: readonly HeaderCellKind[]): number {
  const isHeader = ({ cells }: GridRow): boolean =>
    new Set(cells).size === cells.length &&
    kinds.every(
      (kind, at) => !kind || (cells[at] && !detectCellKind(cells[at]) && !isMissingValue(rawCellText(cells[at]))),
    );
  const at = firstRows.slice(0, 6).findIndex(isHeader);
  const [header, next] = [firstRows[at], firstRows[at + 1]];
  if (!header || !next || !looksLikeData(next, kinds)) return 0;
  const above = firstRows.slice(0, at);
  const hasFigure = ({ cells }: GridRow): boolean =>
    cells.some((cell, index) => kinds[index] === 'number' && detectCellKind(cell) === 'number');
  return above.every((row) => nonEmptyCells(row).length < nonEmptyCells(header).length || hasTotalLabel(row))
    ? above.findLastIndex(hasFigure) + 1
    : 0;
}

function hasSeveralDataRows(rows: readonly GridRow[], kinds: readonly HeaderCellKind[]): boolean {
  return rows.filter((row) => looksLikeData(row, kinds)).length > 1;
}

/** What most cells of each column are. */
function detectColumnKinds(rows: readonly GridRow[]): HeaderCellKind[] {
  return Array.from({ length: Math.max(0, ...rows.map(({ cells }) => cells.length)) }, (_, index) => {
    const kinds = rows.flatMap(({ cells }) => (cells[index] ? [detectCellKind(cells[index])] : []));
    const common = (kind: HeaderCellKind): boolean =>
      kinds.filter((other) => other === kind).length * 2 >= kinds.length;
    return kinds.length > 0 ? (['number', 'year', 'period', 'date'] as const).find(common) : undefined;
  });
}

function detectCellKind(cell: RawCell): HeaderCellKind {
  const text = rawCellText(cell);
  if (/^(199|20[0-4])\d$/.test(text)) return 'year';
  if (/^20[0-4]\d(0[1-9]|1[0-2])([0-3]\d)?$/.test(text)) return 'period';
  if (parseNumberCell(cell) || isNumericCode(text)) return 'number';
  return parseDateCell(text) && 'date';
}

/** Headings 1, 2, 3, 4 and so on are months or days, not data. */
function hasSequentialHeadings({ cells }: GridRow): boolean {
  return `,${cells.map(rawCellText).join()},`.includes(',1,2,3,4,');
}

/** A year or a date above a column of numbers is a heading, not data. */
function looksLikeData({ cells }: GridRow, kinds: readonly HeaderCellKind[]): boolean {
  const typed = cells.flatMap((cell, index) => (cell !== '' && kinds[index] ? [{ cell, kind: kinds[index] }] : []));
  const matching = typed.filter(({ cell, kind }) => detectCellKind(cell) === kind).length;
  return matching > 0 && matching * 2 >= typed.length;
}

function isUnitsRow({ cells }: GridRow, kinds: readonly HeaderCellKind[]): boolean {
  const underNumbers = cells.filter((cell, index) => cell !== '' && kinds[index] === 'number');
  return (
    underNumbers.some((cell) => isUnitText(rawCellText(cell))) && !underNumbers.some((cell) => detectCellKind(cell))
  );
}

function isLowerHeaderRow(upper: readonly GridRow[], lower: GridRow, kinds: readonly HeaderCellKind[]): boolean {
  const names = upper.at(-1)?.cells.map(rawCellText) ?? [];
  const needsName = (index: number): boolean => !names[index] || names[index] === names[index - 1];
  const isNamed = (cell: RawCell = ''): boolean =>
    cell !== '' && !detectCellKind(cell) && !isMissingValue(rawCellText(cell));
  const namesAllNumbers =
    kinds.includes('number') && kinds.every((kind, index) => kind !== 'number' || isNamed(lower.cells[index]));
  if (upper.length > 1 && lower.cells[0] === '' && namesAllNumbers) return true;
  return lower.cells.some(
    (cell, index) => cell !== '' && kinds[index] && needsName(index) && detectCellKind(cell) !== 'number',
  );
}

/** Whether the row above gives periods, or tells apart columns that have no name, or the same name, in the header. */
function isUpperHeaderRow(upper: GridRow, header: readonly GridRow[]): boolean {
  const distinct = (rows: readonly GridRow[]): number => new Set(buildColumnNames(rows).filter(Boolean)).size;
  const headings = upper.cells.slice(1).map(rawCellText).filter(Boolean);
  const isOwnLabel = upper.cells[0] === '' || upper.cells[0] === header[0]?.cells[0];
  const arePeriods = headings.every((text) => parsePeriodHeading(text) && !parseDateCell(text));
  if (isOwnLabel && headings.length > 0 && arePeriods && buildColumnNames(header).length > 2) return true;
  return nonEmptyCells(upper).length > 1 && distinct([upper, ...header]) > distinct(header);
}

function buildColumnNames(rows: readonly GridRow[]): string[] {
  return buildColumnPaths(rows).map((path) => path.join(' '));
}

/** A heading holds for the columns to its right, until its own row or a higher one has another. */
function buildColumnPaths(rows: readonly GridRow[]): string[][] {
  let path: string[] = [];
  return Array.from({ length: Math.max(...rows.map(({ cells }) => cells.length)) }, (_, index) => {
    const own = rows.map(({ cells }) => cleanColumnName(rawCellText(cells[index])));
    const highest = own.findIndex(Boolean);
    if (highest < 0) return [];
    path = own.map((name, level) => (level < highest ? (path[level] ?? '') : name));
    return [...new Set(path.filter(Boolean))];
  });
}

function withUnits(names: readonly string[], units: GridRow | undefined): string[] {
  return names.map((name, index) => {
    const unit = rawCellText(units?.cells[index]).replace(/^[(（[]|[)）\]]$/g, '');
    // These units change the scale of the numbers, so they are kept in the column name.
    return /[万亿千%]|000|thousand|million/i.test(unit) ? `${name} (${unit})` : name;
  });
}

function cleanColumnName(name: string): string {
  const joined = [...name.slice(0, 400)]
    .slice(0, 200)
    .join('')
    .replace(/(?<=\p{Script=Han})\s+(?=\p{Script=Han})/gu, '');
  return joined.replace(/[\s\p{Cc}]+/gu, ' ');
}

const lineNumbers = (rows: readonly GridRow[]): number[] => rows.map(({ line }) => line);

const titleNotes = (firstRows: readonly GridRow[], count: number): ImportNote[] =>
  createRowsNote('title', lineNumbers(firstRows.slice(0, count)));
