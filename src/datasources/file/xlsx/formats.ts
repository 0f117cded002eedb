import { plainNumber } from '../../values.js';
import { serialDate } from '../cells/dates.js';
import { isCode } from '../cells/numbers.js';
import type { RawCell } from '../table/row.js';
import { readXml } from './archive.js';

/** What a stored number means under a cell's format. */
export type Format = (stored: string) => RawCell;

/** The formats that a workbook uses by number alone; those from 27 to 36 and 50 to 58 are East Asian. */
const builtIn: readonly (readonly [code: string, ids: readonly number[]])[] = [
  ['0%', [9, 10]],
  ['yyyy-mm-dd', [14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58]],
  ['h:mm', [18, 19, 20, 21, 32, 33, 34, 35, 45, 47, 55, 56]],
  ['[h]:mm', [46]],
];

const daysTo1904 = 1462;
const lastSerial = 2_958_465;

/** The format of each cell style, by its index. */
export async function readFormats(pieces: AsyncIterable<string>, from1904: boolean): Promise<Format[]> {
  const codes = new Map(builtIn.flatMap(([code, ids]) => ids.map((id) => [String(id), code])));
  const formats: Format[] = [];
  let section = '';
  await readXml(pieces, {
    open(name, attributes) {
      if (['numFmts', 'cellXfs', 'cellStyleXfs', 'dxfs'].includes(name)) section = name;
      const { numFmtId = '', formatCode = '' } = attributes();
      if (section === 'numFmts' && name === 'numFmt') codes.set(numFmtId, formatCode.slice(0, 255));
      if (section === 'cellXfs' && name === 'xf') formats.push(formatOf(codes.get(numFmtId) ?? '', from1904));
    },
  });
  return formats;
}

/** A spreadsheet shows 15 digits; the rest of 0.30000000000000004 is noise. */
export function general(stored: string, unit?: string): RawCell {
  if (/^\d{16,}$/.test(stored)) return stored;
  const number = Number(stored);
  if (!Number.isFinite(number)) return stored;
  const digits = plainNumber(String(stored.length > 15 ? Number(number.toPrecision(15)) : number));
  return digits.length > 15 && isCode(digits) ? digits : { digits, unit };
}

function formatOf(code: string, from1904: boolean): Format {
  const [positive = ''] = code.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general/gi, '').split(';');
  const isDay = /[yd]|^[^hs]*m[^hs]*$/i.test(positive) && !positive.includes('[');
  if (isDay || /[hms]/i.test(positive))
    return (stored) => {
      const serial = Number(stored);
      const day = from1904 ? serial + daysTo1904 : serial;
      if (!(serial >= 0 && day <= lastSerial)) return general(stored);
      if (!isDay && (serial < 1 || positive.includes('['))) return elapsed(serial);
      return serial === 0 ? '' : serialDate(day);
    };
  if (/^00+$/.test(positive))
    return (stored) => (/^\d+$/.test(stored) ? stored.padStart(positive.length, '0') : general(stored));
  const unit = positive.includes('%') ? '%' : /[¥€£$]/.exec(code.normalize('NFKC').replaceAll('[$', ''))?.[0];
  return (stored) => general(stored, unit);
}

function elapsed(days: number): string {
  const seconds = Math.round(days * 86_400);
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return parts.map((part) => String(part).padStart(2, '0')).join(':');
}
