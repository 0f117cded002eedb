import { Decimal } from 'decimal.js';
import type { RawCell } from '../table/row.js';

/** A number's plain digits under each decimal mark that it can be read with. */
export interface WrittenNumber {
  readonly point?: string;
  readonly comma?: string;
  readonly unit?: string;
}

const currency = '(?:US|HK|NT|[ACRS])?\\$|[¥€£₩₹₽]|CNY|RMB|USD|EUR|GBP|JPY|HKD|CHF|CAD|AUD|SGD|INR';
const measure = `元|美元|欧元|港元|日元|[个件台人次天单笔箱吨米克岁分]|公斤|千克|公里|小时|分钟|
  [km]?g|lbs?|oz|[kcm]m|ml|mL|kWh|pcs|units?|h|hrs?|hours?|mins?|ms|days?|°C`.replace(/\s/g, '');
const multipliers: Readonly<Record<string, number>> = { 万: 4, 亿: 8 };

const plain = /^-?(?:0|[1-9]\d{0,14})(\.\d{1,2})?$/;
const dressed = new RegExp(
  `^([-+(]?) ?(${currency})? ?([-+(]?) ?([\\d.,](?:[\\d.,' ]*\\d)?\\.?)(?:[eE]([-+]?\\d{1,3}))? ?([万亿]?)` +
    `(\\)?) ?(%|${currency}|${measure})? ?([-)]?)$`,
);
const unitAlone = new RegExp(`^(?:[(（[].{1,12}[)）\\]]|[万亿千]?(?:%|${currency}|${measure})|[mstlL])$`, 'i');

/** Thousands come in threes, or in India in twos before the last three. */
const withPoint = /^(\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?$/;
const withComma = /^(\d+|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d+))?$/;

/** Digits that name something: leading zeros, a phone number, or more of them than a spreadsheet keeps. */
const code = /^(?:0\d+|\d{16,}|\+\d{8,}|\d\.\d+[eE]\+?(?:1[5-9]|2\d))$/;

export function readNumber(cell: RawCell): WrittenNumber | undefined {
  if (typeof cell !== 'string') return { point: cell.digits, comma: cell.digits, unit: cell.unit };
  const simple = plain.exec(cell);
  if (simple) return { point: cell, comma: simple[1] ? undefined : cell };
  if (cell.length > 60 || !/[\d０-９]/.test(cell) || isCode(cell)) return undefined;

  const parts = dressed.exec(cell.normalize('NFKC').replace(/[−–]/g, '-').replaceAll('’', "'"));
  if (!parts) return undefined;
  const [, first, before, second, body = '', exponent, multiplier = '', closing, after, last] = parts;
  const signs = `${first}${second}${closing}${last}`;
  if (!['', '+', '-', '()'].includes(signs) || !/\d/.test(body) || /^0\d/.test(body)) return undefined;
  const unit = unitNamed(before ?? after);
  if (before && after && unit !== unitNamed(after)) return undefined;

  const shift = Number(exponent ?? 0) + (multipliers[multiplier] ?? 0) - (unit === '%' ? 2 : 0);
  const digitsBy = (convention: RegExp): string | undefined => {
    const [, whole, fraction] = convention.exec(body) ?? [];
    if (whole === undefined) return undefined;
    const sign = signs === '-' || signs === '()' ? '-' : '';
    const digits = `${sign}${whole.replace(/\D/g, '') || 0}${fraction ? `.${fraction}` : ''}`;
    return shift === 0 ? digits : new Decimal(`${digits}e${shift}`).toFixed();
  };
  const [point, comma] = [digitsBy(withPoint), exponent && body.includes('.') ? undefined : digitsBy(withComma)];
  return point || comma ? { point, comma, unit } : undefined;
}

export function isCode(text: string): boolean {
  return code.test(text);
}

export function isUnit(text: string): boolean {
  return unitAlone.test(text);
}

/** The ways that people and programs write "no value". Only among numbers and dates: NA is also North America. */
export function isMissing(text: string): boolean {
  return /^(?:[-–—/]{1,3}|[¥$€£] ?-|n\/?a|n\.a\.|nan|nat|null|none|\\N|无|暂无|#(?:n\/a|[a-z/0]+[!?]))$/i.test(text);
}

function unitNamed(written: string | undefined): string | undefined {
  return written === '元' || written === 'RMB' ? '¥' : written;
}
