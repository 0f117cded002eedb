import { Decimal } from 'decimal.js';
import type { RawCell } from '../table/row.js';

/** The number as plain digits, once for each decimal mark (point or comma) that gives a valid number. */
export interface ParsedNumberCell {
  readonly point?: string;
  readonly comma?: string;
  readonly unit?: string;
}

const currency = '(?:US|HK|NT|[ACRS])?\\$|[¥€£₩₹₽]|CNY|RMB|USD|EUR|GBP|JPY|HKD|CHF|CAD|AUD|SGD|INR';
const measureUnits = `元|美元|欧元|港元|日元|[个件台人次天单笔箱吨米克岁分]|公斤|千克|公里|小时|分钟|
  [km]?g|lbs?|oz|[kcm]m|ml|mL|kWh|pcs|units?|h|hrs?|hours?|mins?|ms|days?|°C`.replace(/\s/g, '');
const multipliers: Readonly<Record<string, number>> = { 万: 4, 亿: 8 };

const plainNumberPattern = /^-?(?:0|[1-9]\d{0,14})(\.\d{1,2})?$/;
const formattedNumberPattern = new RegExp(
  `^([-+(]?) ?(${currency})? ?([-+(]?) ?([\\d.,](?:[\\d.,' ]*\\d)?\\.?)(?:[eE]([-+]?\\d{1,3}))? ?([万亿]?)` +
    `(\\)?) ?(%|${currency}|${measureUnits})? ?([-)]?)$`,
);
const unitPattern = new RegExp(`^(?:[(（[].{1,12}[)）\\]]|[万亿千]?(?:%|${currency}|${measureUnits})|[mstlL])$`, 'i');

/** Digits are grouped in threes. In India they are grouped in twos before the last three. */
const decimalPointPattern = /^(\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?$/;
const decimalCommaPattern = /^(\d+|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d+))?$/;

/**
 * Digits that are an identifier, not a quantity: leading zeros, a phone number, or more digits than a spreadsheet
 * keeps.
 */
const numericCodePattern = /^(?:0\d+|\d{16,}|\+\d{8,}|\d\.\d+[eE]\+?(?:1[5-9]|2\d))$/;

export function parseNumberCell(cell: RawCell): ParsedNumberCell | undefined {
  if (typeof cell !== 'string') return { point: cell.digits, comma: cell.digits, unit: cell.unit };
  const simple = plainNumberPattern.exec(cell);
  if (simple) return { point: cell, comma: simple[1] ? undefined : cell };
  if (cell.length > 60 || !/[\d０-９]/.test(cell) || isNumericCode(cell)) return undefined;

  const parts = formattedNumberPattern.exec(cell.normalize('NFKC').replace(/[−–]/g, '-').replaceAll('’', "'"));
  if (!parts) return undefined;
  const [, first, before, second, body = '', exponent, multiplier = '', closing, after, last] = parts;
  const signs = `${first}${second}${closing}${last}`;
  if (!['', '+', '-', '()'].includes(signs) || !/\d/.test(body) || /^0\d/.test(body)) return undefined;
  const unit = normalizeUnit(before ?? after);
  if (before && after && unit !== normalizeUnit(after)) return undefined;

  const shift = Number(exponent ?? 0) + (multipliers[multiplier] ?? 0) - (unit === '%' ? 2 : 0);
  const parseWith = (convention: RegExp): string | undefined => {
    const [, whole, fraction] = convention.exec(body) ?? [];
    if (whole === undefined) return undefined;
    const sign = signs === '-' || signs === '()' ? '-' : '';
    const digits = `${sign}${whole.replace(/\D/g, '') || 0}${fraction ? `.${fraction}` : ''}`;
    return withoutFloatNoise(shift === 0 ? digits : new Decimal(`${digits}e${shift}`).toFixed());
  };
  const [point, comma] = [
    parseWith(decimalPointPattern),
    exponent && body.includes('.') ? undefined : parseWith(decimalCommaPattern),
  ];
  return point || comma ? { point, comma, unit } : undefined;
}

/** 0.30000000000000004 is how a program prints 0.3. Its places would make a product overflow. */
function withoutFloatNoise(digits: string): string {
  if (!/\.\d*(?:0{6}|9{6})\d{1,3}$/.test(digits) || digits.length < 16) return digits;
  const number = new Decimal(digits);
  return number.precision() > 17 ? digits : number.toSignificantDigits(15).toFixed();
}

export function isNumericCode(text: string): boolean {
  return numericCodePattern.test(text);
}

export function isUnitText(text: string): boolean {
  return unitPattern.test(text);
}

/** Common spellings of "no value". Applied only in number and date columns, because NA can also mean North America. */
export function isMissingValue(text: string): boolean {
  return /^(?:[-–—/]{1,3}|[¥$€£] ?-|n\/?a|n\.a\.|nan|nat|null|none|\\N|无|暂无|#(?:n\/a|[a-z/0]+[!?]))$/i.test(text);
}

function normalizeUnit(written: string | undefined): string | undefined {
  return written === '元' || written === 'RMB' ? '¥' : written;
}
