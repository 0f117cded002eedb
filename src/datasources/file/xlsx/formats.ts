import { withoutExponent } from '../../values.js';
import { serialToIsoDate } from '../cells/dates.js';
import { isNumericCode } from '../cells/numbers.js';
import type { RawCell } from '../table/row.js';
import { readXml } from './archive.js';

/** Converts a stored number according to the cell's number format. */
export type XlsxCellFormat = (stored: string) => RawCell;

/** The formats that a workbook uses by number alone; those from 27 to 36 and 50 to 58 are East Asian. */
const builtInFormats: readonly (readonly [code: string, ids: readonly number[]])[] = [
  ['0%', [9, 10]],
  ['yyyy-mm-dd', [14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58]],
  ['h:mm', [18, 19, 20, 21, 32, 33, 34, 35, 45, 47, 55, 56]],
  ['[h]:mm', [46]],
];

const daysTo1904 = 1462;
const maxDateSerial = 2_958_465;

export interface XlsxCellStyle {
  readonly format: XlsxCellFormat;
  readonly isBold: boolean;
  readonly isStruck: boolean;
  /** In spaces. */
  indent: number;
}

/** The cell styles, by their index. */
export async function readCellStyles(chunks: AsyncIterable<string>, from1904: boolean): Promise<XlsxCellStyle[]> {
  const codes = new Map(builtInFormats.flatMap(([code, ids]) => ids.map((id) => [String(id), code])));
  const styles: XlsxCellStyle[] = [];
  const fonts: Set<string>[] = [];
  let section = '';
  await readXml(chunks, {
    open(name, attributes) {
      if (['numFmts', 'fonts', 'cellXfs', 'cellStyleXfs', 'dxfs'].includes(name)) section = name;
      const { numFmtId = '', formatCode = '', fontId, indent = '0', val = '1' } = attributes();
      const last = styles.at(-1);
      if (section === 'numFmts' && name === 'numFmt') codes.set(numFmtId, formatCode.slice(0, 255));
      if (section === 'fonts' && name === 'font') fonts.push(new Set());
      if (section === 'fonts' && (val === '1' || val === 'true')) fonts.at(-1)?.add(name);
      if (section === 'cellXfs' && name === 'alignment' && last) last.indent = Number(indent) * 2;
      if (section !== 'cellXfs' || name !== 'xf') return;
      const format = parseFormatCode(codes.get(numFmtId) ?? '', from1904);
      const font = fonts[Number(fontId)] ?? new Set();
      styles.push({ format, isBold: font.has('b'), isStruck: font.has('strike'), indent: 0 });
    },
  });
  return styles;
}

/** A spreadsheet shows 15 digits; the rest of 0.30000000000000004 is noise. */
export function formatGeneralNumber(stored: string, unit?: string): RawCell {
  if (/^\d{16,}$/.test(stored)) return stored;
  const number = Number(stored);
  if (!Number.isFinite(number)) return stored;
  const digits = withoutExponent(String(stored.length > 15 ? Number(number.toPrecision(15)) : number));
  return digits.length > 15 && isNumericCode(digits) ? digits : { digits, unit };
}

export function parseFormatCode(code: string, from1904: boolean): XlsxCellFormat {
  const [positive = ''] = code.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general/gi, '').split(';');
  const isDay = /[yd]|^[^hs]*m[^hs]*$/i.test(positive) && !positive.includes('[');
  if (isDay || /[hms]/i.test(positive))
    return (stored) => {
      const serial = Number(stored);
      const day = from1904 ? serial + daysTo1904 : serial;
      if (!(serial >= 0 && day <= maxDateSerial)) return formatGeneralNumber(stored);
      if (!isDay && (serial < 1 || positive.includes('['))) return formatElapsedTime(serial);
      return serial === 0 ? '' : serialToIsoDate(day);
    };
  if (/^00+$/.test(positive))
    return (stored) => (/^\d+$/.test(stored) ? stored.padStart(positive.length, '0') : formatGeneralNumber(stored));
  const unit = positive.includes('%') ? '%' : /[¥€£$]/.exec(code.normalize('NFKC').replaceAll('[$', ''))?.[0];
  return (stored) => formatGeneralNumber(stored, unit);
}

function formatElapsedTime(days: number): string {
  const seconds = Math.round(days * 86_400);
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return parts.map((part) => String(part).padStart(2, '0')).join(':');
}
