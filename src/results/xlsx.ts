import stringWidth from 'string-width';
import writeXlsxFile, { type Cell as SheetCell } from 'write-excel-file/node';
import type { Cell } from '../sql/result.js';
import { parseDecimal } from '../text/exact-decimal.js';
import { parseWallClockTime } from '../text/periods/wall-clock-time.js';
import type { DescribedColumn } from './describe-columns.js';
import type { ResultRow } from './result-shape.js';

/** Excel's own limits. */
const maxDigits = 15;
const maxCharacters = 32_767;
/** Excel wrongly treats 1900 as a leap year, so earlier dates come out wrong. */
const firstDate = Date.UTC(1900, 2, 1);

export interface XlsxSheet {
  readonly name: string;
  readonly headers: readonly string[];
  readonly columns: readonly DescribedColumn[];
  readonly rows: readonly ResultRow[];
}

export function xlsxOf(sheets: readonly XlsxSheet[]): Promise<Buffer> {
  return writeXlsxFile(
    sheets.map((sheet, at) => ({
      ...writeSheet(sheet),
      sheet: sheetName(sheets.length > 1 ? `${at + 1} ${sheet.name}` : sheet.name),
      stickyRowsCount: 1,
    })),
  ).toBuffer();
}

/** Excel allows 31 characters, and not these signs. */
function sheetName(text: string): string {
  const plain = text.replace(/[\\/?*[\]:'"<>&\p{C}]+/gu, ' ');
  return plain
    .slice(0, 31)
    .replace(/\p{Cs}/gu, '')
    .trim();
}

function writeSheet({ headers, columns, rows }: XlsxSheet): { data: SheetCell[][]; columns: { width: number }[] } {
  const writers = columns.map(createCellWriter);
  const sheet: SheetCell[][] = [
    headers.map((header) => ({ value: escapeSheetText(header), fontWeight: 'bold' })),
    ...rows.map((row) => writers.map((write, i) => write(row[i] ?? null))),
  ];
  const sample = [headers, ...rows.slice(0, 50)];
  const widths = columns.map(({ index }) => ({
    width: Math.min(60, 4 + Math.max(8, ...sample.map((row) => stringWidth(row[index]?.slice(0, 60) ?? '') * 1.15))),
  }));
  return { data: sheet, columns: widths };
}

function createCellWriter(column: DescribedColumn): (cell: Cell) => SheetCell {
  const fraction = column.decimals > 0 ? `.${'0'.repeat(column.decimals)}` : '';
  const format = column.format === 'percent' ? `0${fraction}%` : `#,##0${fraction}`;
  const smallest = 10 ** -(column.decimals + (column.format === 'percent' ? 2 : 0));
  return (cell) => {
    if (cell === null) return null;
    if (column.type === 'boolean' && (cell === 'true' || cell === 'false')) return cell === 'true';
    if (column.type === 'number') {
      const value = toExcelNumber(cell, column);
      if (value === undefined) return escapeSheetText(cell);
      if (column.role !== 'measure') return Number.isInteger(value) ? { value, format: '0' } : value;
      // The column's format would show a tiny value as zero.
      return value !== 0 && Math.abs(value) < smallest ? value : { value, format };
    }
    return (column.role === 'time' || column.type !== 'text' ? toExcelDate(cell) : undefined) ?? escapeSheetText(cell);
  };
}

/** Undefined if Excel would lose digits. Losing the last digits of a float, an average or a ratio is acceptable. */
function toExcelNumber(cell: string, { additive, format }: DescribedColumn): number | undefined {
  if (/^-?(0|[1-9]\d{0,9})(\.\d{1,5})?$/.test(cell)) return Number(cell);
  const exact = parseDecimal(cell);
  if (!exact || /^0\d/.test(cell) || Math.abs(exact.e) > 300) return undefined;
  const value = exact.toNumber();
  const inexact = exact.decimalPlaces() > 4 && (exact.eq(value) || additive === false || format === 'percent');
  return inexact || exact.precision(true) <= maxDigits ? value : undefined;
}

function toExcelDate(cell: string): SheetCell | undefined {
  const [, clock, beyondMs] = /^\d{4}-\d\d-\d\d([ T][\d:]{8}(?:\.\d{1,3}0*(\d*))?)?$/.exec(cell) ?? [null, null, 'no'];
  const moment = beyondMs ? undefined : parseWallClockTime(cell);
  if (!moment || moment.ms < firstDate) return undefined;
  return { value: new Date(moment.ms), format: clock ? 'yyyy-mm-dd hh:mm:ss' : 'yyyy-mm-dd' };
}

function escapeSheetText(text: string): string {
  // Excel reads `_x0041_` as an escape.
  const literal = text.slice(0, maxCharacters).replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_');
  // The library stores strings as keys of a plain object, where names such as `constructor` already exist. It removes
  // the NUL prefix when writing.
  return literal in Object.prototype ? `\0${literal}` : literal;
}
