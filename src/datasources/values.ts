import { Decimal } from 'decimal.js';
import type { Cell, ValueType } from '../sql/result.js';

const day = String.raw`\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])`;

const cellPatterns: Record<ValueType, RegExp> = {
  text: /^/,
  number: /^(-?\d+(\.\d+)?|-?Infinity|NaN)$/,
  date: new RegExp(`^${day}$`),
  datetime: new RegExp(String.raw`^${day}[ T]\d\d:\d\d:\d\d(\.\d+)?$`),
  boolean: /^(true|false)$/,
};

export function matchesValueType(type: ValueType, cell: Cell): boolean {
  return cell === null || cellPatterns[type].test(cell);
}

const nativeTypes: readonly (readonly [RegExp, ValueType])[] = [
  [/\]$/, 'text'],
  [/^(bool|boolean|bit\(1\))$/, 'boolean'],
  [/^(datetime|timestamp)/, 'datetime'],
  [/^date$/, 'date'],
  [/^(unsigned )?u?(tiny|small|medium|big|huge)? ?int(eger|\d+)?\b/, 'number'],
  [/^(dec|decimal|numeric|number|bignum|real|double|float\d*|money|year)\b/, 'number'],
];

/** The value type of any engine's type name, given in lower case. */
export function nativeTypeToValueType(nativeType: string): ValueType {
  return nativeTypes.find(([pattern]) => pattern.test(nativeType))?.[1] ?? 'text';
}

/** The same digits with no exponent. */
export function withoutExponent(text: string): string {
  if (text === '-0') return '0';
  return /\de/i.test(text) ? new Decimal(text).toFixed() : text;
}

/** Drops the offset of a time that is already in the datasource's zone, and the zeros that pad its fraction. */
export function normalizeDatetime(text: string): string {
  return text.replace(/(?<=:\d\d)(?:(\.\d*[1-9])0*|\.0+)?(?:[+-]\d\d(?::\d\d){0,2})?$/, '$1');
}

/** Converts only enough of a huge blob for the cell to be truncated at `maxLength`. */
export function blobToHex(bytes: Uint8Array, maxLength: number): string {
  return `0x${Buffer.from(bytes.subarray(0, maxLength)).toString('hex')}`;
}
