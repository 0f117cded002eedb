import { Decimal } from 'decimal.js';
import type { Cell } from './result.js';

/** MySQL's widest DECIMAL has 65 digits; the library's default of 20 would round a sum of BIGINTs. */
export const Exact = Decimal.clone({ precision: 100, toExpNeg: -400, toExpPos: 400 });
export type Exact = Decimal;

const numeral = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d{1,3})?$/i;

/** False of NULL, `NaN`, `Infinity`, and the stray text that SQLite lets into a numeric column. */
export function isNumeral(cell: Cell | undefined): cell is string {
  return typeof cell === 'string' && numeral.test(cell);
}

export function exactOf(cell: Cell | undefined): Exact | null {
  return isNumeral(cell) ? new Exact(cell) : null;
}

/** As SQL sums: NULLs are skipped, and nothing but NULLs is NULL. */
export function sumOf(values: readonly (Exact | null)[]): Exact | null {
  return values.reduce((sum, value) => (value && sum ? sum.plus(value) : (value ?? sum)), null);
}

/** Drops binary noise (`0.30000000000000004`), which only a long fraction can be. */
export function withoutNoise(value: Exact): Exact {
  return value.decimalPlaces() > 4 && value.precision() > 14 && value.e < 11 ? value.toSignificantDigits(13) : value;
}
