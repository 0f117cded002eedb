import { Decimal } from 'decimal.js';

/** MySQL's widest DECIMAL has 65 digits; the library's default of 20 would round a sum of BIGINTs. */
export const ExactDecimal = Decimal.clone({ precision: 100, toExpNeg: -400, toExpPos: 400 });
export type ExactDecimal = Decimal;

const numericTextPattern = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d{1,3})?$/i;

/** False for NULL, `NaN`, `Infinity`, and the non-numeric text that SQLite allows in a numeric column. */
export function isNumericText(cell: string | null | undefined): cell is string {
  return typeof cell === 'string' && numericTextPattern.test(cell);
}

export function parseDecimal(cell: string | null | undefined): ExactDecimal | null {
  return isNumericText(cell) ? new ExactDecimal(cell) : null;
}

/** Like SQL's SUM: NULLs are skipped, and the sum of only NULLs is NULL. */
export function sumDecimals(values: readonly (ExactDecimal | null)[]): ExactDecimal | null {
  return values.reduce((sum, value) => (value && sum ? sum.plus(value) : (value ?? sum)), null);
}

/** Removes floating-point noise (`0.30000000000000004`). Only values with a long fraction are changed. */
export function stripFloatNoise(value: ExactDecimal): ExactDecimal {
  return value.decimalPlaces() > 4 && value.precision() > 14 && value.e < 11 ? value.toSignificantDigits(13) : value;
}
