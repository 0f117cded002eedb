import type { Cell, Result } from '../sql/result.js';
import { parseDecimal, stripFloatNoise } from '../text/exact-decimal.js';

/** Multiplies the cells of each column that has a `scale` by it. */
export function applyScales(result: Result): Result {
  return multiplyColumns(result, ({ scale = 1 }) => scale);
}

export function multiplyColumns(result: Result, factorOf: (column: Result['columns'][number]) => number): Result {
  const factors = result.columns.map(factorOf);
  if (factors.every((factor) => factor === 1)) return result;
  const multiply = (cell: Cell, at: number): Cell =>
    (factors[at] !== 1 &&
      parseDecimal(cell)
        ?.times(factors[at] ?? 1)
        .toFixed()) ||
    cell;
  return { ...result, rows: result.rows.map((row) => row.map(multiply)) };
}

/** A double has at most this many digits. A longer number is an exact decimal. */
const maxFloatDigits = 17;

/** Without the zeros that an engine pads a quotient with, and without floating-point noise. No other digit is lost. */
export function tidyNumberCells(result: Result): Result {
  const isNumber = result.columns.map(({ type }) => type === 'number');
  const tidy = (cell: Cell, at: number): Cell => {
    const value = isNumber[at] && cell && /\.\d{5,}$/.test(cell) ? parseDecimal(cell) : null;
    if (!value) return cell;
    const clean = stripFloatNoise(value);
    return (value.precision() <= maxFloatDigits && clean.precision() < 12 ? clean : value).toFixed();
  };
  return { ...result, rows: result.rows.map((row) => row.map(tidy)) };
}

/** The values as the engine gave them. */
export function undoScales(result: Result): Result {
  return {
    ...multiplyColumns(result, ({ scale = 1 }) => 1 / scale),
    columns: result.columns.map(({ scale, ...column }) =>
      scale ? { ...column, format: undefined, unit: undefined } : column,
    ),
  };
}
