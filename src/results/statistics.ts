import { type ExactDecimal, parseDecimal, sumDecimals } from '../text/exact-decimal.js';
import { parseWallClockTime } from '../text/periods/wall-clock-time.js';
import type { DescribedColumn } from './describe-columns.js';
import { findDerivedColumn, numericCellValue, type ResultRow, type ResultShape } from './result-shape.js';

export interface RowValue {
  readonly row: ResultRow;
  readonly value: ExactDecimal;
}

export interface ValueChange {
  readonly previous: ExactDecimal;
  readonly difference: ExactDecimal;
  /** A fraction. Null if the previous value is zero or negative, where a percentage would mislead. */
  readonly rate: ExactDecimal | null;
}

/** Null unless the measure is known to be additive and no row is missing. */
export function computeMeasureTotal(
  shape: ResultShape,
  measure: DescribedColumn,
  column: DescribedColumn = measure,
): ExactDecimal | null {
  if (!shape.hasAllRows || measure.additive !== true || shape.layout === 'periods') return null;
  const cells = shape.rows.map((row) => row[column.index] ?? null);
  const values = cells.map(parseDecimal);
  return values.some((value, i) => value === null && cells[i] !== null) ? null : sumDecimals(values);
}

/** Highest first. */
export function rankRowsByMeasure(rows: readonly ResultRow[], measure: DescribedColumn): RowValue[] {
  return collectRowValues(rows, measure).sort((a, b) => b.value.comparedTo(a.value));
}

/** The values of a single time series, oldest first. */
export function chronologicalValues(
  shape: ResultShape,
  measure: DescribedColumn,
): (RowValue & { readonly ms: number })[] {
  const { time } = shape;
  if (!time || shape.keys.length > 1) return [];
  return collectRowValues(shape.rows, measure)
    .flatMap((rowValue) => {
      const moment = parseWallClockTime(rowValue.row[time.index]);
      return moment ? [{ ...rowValue, ms: moment.ms }] : [];
    })
    .sort((a, b) => a.ms - b.ms);
}

export function computeValueChange(
  previous: ExactDecimal | null,
  current: ExactDecimal | null,
): ValueChange | undefined {
  if (!previous || !current) return undefined;
  const difference = current.minus(previous);
  return { previous, difference, rate: previous.gt(0) ? difference.div(previous) : null };
}

/** A row's change against the period that the query compared it with. */
export function computeRowChange(
  shape: ResultShape,
  row: ResultRow,
  measure: DescribedColumn,
): ValueChange | undefined {
  return computeValueChange(
    numericCellValue(row, findDerivedColumn(shape, measure, 'previous')),
    numericCellValue(row, measure),
  );
}

/**
 * Undefined for a series in which each bucket is compared with the one before it, because those earlier buckets overlap
 * the period itself.
 */
export function computeMeasureTotalChange(shape: ResultShape, measure: DescribedColumn): ValueChange | undefined {
  if (shape.wholePeriod) return computeRowChange(shape, shape.wholePeriod, measure);
  const previous = findDerivedColumn(shape, measure, 'previous');
  if (!previous || (!previous.derived?.apart && shape.columns.some(({ role }) => role === 'time'))) return undefined;
  return computeValueChange(computeMeasureTotal(shape, measure, previous), computeMeasureTotal(shape, measure));
}

function collectRowValues(rows: readonly ResultRow[], measure: DescribedColumn): RowValue[] {
  return rows.flatMap((row) => {
    const value = numericCellValue(row, measure);
    return value ? [{ row, value }] : [];
  });
}
