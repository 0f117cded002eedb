import type { Result, ResultColumn } from '../sql/result.js';
import { columnNameSuggests } from '../text/column-name-hints.js';
import { isNumericText, parseDecimal, stripFloatNoise, sumDecimals } from '../text/exact-decimal.js';
import { inferTimeColumn } from './infer-time.js';

/** A column with everything needed to show it, whether the query said so or its name and values did. */
export interface DescribedColumn extends ResultColumn {
  readonly index: number;
  readonly role: NonNullable<ResultColumn['role']>;
  /** Its role is a guess. */
  readonly inferred: boolean;
  /** For a dimension: an `id` identifies a row, and a `scale` (hour, rating) has a natural order. */
  readonly nature?: 'id' | 'scale';
  /** For a measure: the number of decimals shown for the whole column. */
  readonly decimals: number;
}

type InferredColumnTraits = Pick<DescribedColumn, 'role' | 'grain' | 'nature' | 'format' | 'unit' | 'additive'>;

export function describeColumns(result: Result): DescribedColumn[] {
  return result.columns.map((column, index) => {
    const cells = result.rows.map((row) => row[index] ?? null).filter((cell) => cell !== null);
    const described = {
      ...(column.role
        ? { role: column.role, ...(column.ordered === 'scale' && { nature: 'scale' }) }
        : withSourceRole(column, inferColumnTraits(column, index, cells, result))),
      ...Object.fromEntries(Object.entries(column).filter(([, value]) => value !== undefined)),
    } as ResultColumn & InferredColumnTraits;
    const decimals = described.role === 'measure' ? chooseDecimals(described, cells) : 0;
    return { ...described, index, inferred: !column.role, decimals };
  });
}

function withSourceRole({ sourceRole, values }: ResultColumn, guess: InferredColumnTraits): InferredColumnTraits {
  if (!sourceRole) return guess;
  if (sourceRole === 'measure') return guess.role === 'measure' ? guess : { role: 'measure' };
  if (values) return { role: 'dimension' };
  if (sourceRole === 'id' && guess.role !== 'time')
    return guess.role === 'dimension' && !guess.nature ? guess : { role: 'dimension', nature: 'id' };
  return guess.role === 'measure' ? { role: 'dimension' } : guess;
}

function inferColumnTraits(
  column: ResultColumn,
  index: number,
  cells: readonly string[],
  result: Result,
): InferredColumnTraits {
  const time = inferTimeColumn(column, cells);
  if (time) return { role: 'time', ...time };

  const { name } = column;
  const isAggregateName = columnNameSuggests(name, 'aggregate');
  if (!isAggregateName && columnNameSuggests(name, 'identifier')) return { role: 'dimension', nature: 'id' };
  if (
    cells.length > 0 &&
    cells.every((cell) => /^\d+$/.test(cell)) &&
    !isAggregateName &&
    !columnNameSuggests(name, 'quantity')
  ) {
    if (isOrdinalScale(column, index, cells, result)) return { role: 'dimension', nature: 'scale' };
    if (looksLikeCodes(cells)) return { role: 'dimension', nature: 'id' };
  }
  if (column.type !== 'number') return { role: 'dimension' };
  if (columnNameSuggests(name, 'ratio')) return { role: 'measure', additive: false, ...inferShareFormat(name, cells) };
  // No name proves that rows add up: `customers` may be a distinct count.
  return columnNameSuggests(name, 'notSummable') ? { role: 'measure', additive: false } : { role: 'measure' };
}

function isOrdinalScale({ name }: ResultColumn, index: number, cells: readonly string[], result: Result): boolean {
  if (columnNameSuggests(name, 'duration') || cells.some((cell) => cell.length > 3)) return false;
  if (columnNameSuggests(name, 'calendarPart')) return cells.every((cell) => Number(cell) <= 366);
  const measured = result.columns.slice(index + 1).some((column) => column.type === 'number');
  return index === 0 && measured && cells.length > 1 && columnNameSuggests(name, 'level');
}

function looksLikeCodes(cells: readonly string[]): boolean {
  const length = cells[0]?.length ?? 0;
  const uniform = cells.length > 1 && length >= 10 && cells.every((cell) => cell.length === length);
  return uniform || cells.every((cell) => /^1[3-9]\d{9}$/.test(cell)) || cells.some((cell) => /^0\d/.test(cell));
}

/** A rate of 0.8 may mean 80% or 0.8%, so it is shown as it came. Only shares that make a whole reveal their scale. */
function inferShareFormat(name: string, cells: readonly string[]): Pick<InferredColumnTraits, 'format' | 'unit'> {
  if (cells.length < 2 || !columnNameSuggests(name, 'share')) return {};
  const sum = sumDecimals(cells.map(parseDecimal))?.toNumber() ?? 0;
  if (Math.abs(sum - 1) < 0.002) return { format: 'percent' };
  return Math.abs(sum - 100) < 0.2 ? { unit: '%' } : {};
}

function chooseDecimals({ format, unit }: ResultColumn, cells: readonly string[]): number {
  let largest = 0;
  let written = 0;
  let needed = 0;
  for (const cell of cells.filter(isNumericText)) {
    largest = Math.max(largest, Math.abs(Number(cell)));
    if (needed > 4 || !/[.e]/i.test(cell)) continue;
    const value = parseDecimal(cell);
    written = Math.max(written, /\.(\d*)$/.exec(cell)?.[1]?.length ?? 0);
    needed = Math.max(needed, value ? stripFloatNoise(value).decimalPlaces() : 0);
  }
  if (format === 'percent') return largest < 0.1 && needed > 3 ? 2 : 1;
  // Up to four decimals (a price of 7.1234) are probably stored data. More (3.142857) probably come from a division.
  if (needed > 2) return needed <= 4 && largest < 100 && written <= 4 ? needed : 2;
  if (format === 'currency') return needed === 0 && /^(JPY|KRW|VND)$/.test(unit ?? '') ? 0 : 2;
  return written === 2 || (needed > 0 && written > 2) ? 2 : needed;
}
