import type { DescribedColumn } from './describe.js';
import { type Exact, exactOf, sumOf } from './exact.js';
import { momentOf } from './moment.js';
import { derivedOf, type Row, type Shape, valueIn } from './shape.js';

export interface Reading {
  readonly row: Row;
  readonly value: Exact;
}

export interface Change {
  readonly previous: Exact;
  readonly difference: Exact;
  /** A fraction; there is none from zero or from a loss, where a percentage would mislead. */
  readonly rate: Exact | null;
}

/** Only of a measure known to add up, and only when every row is there. */
export function totalOf(shape: Shape, measure: DescribedColumn, column: DescribedColumn = measure): Exact | null {
  if (!shape.whole || measure.additive !== true) return null;
  const cells = shape.rows.map((row) => row[column.index] ?? null);
  const values = cells.map(exactOf);
  return values.some((value, i) => value === null && cells[i] !== null) ? null : sumOf(values);
}

/** Highest first. */
export function rankedBy(rows: readonly Row[], measure: DescribedColumn): Reading[] {
  return readingsOf(rows, measure).sort((a, b) => b.value.comparedTo(a.value));
}

/** The readings of a single time series, oldest first. */
export function timelineOf(shape: Shape, measure: DescribedColumn): (Reading & { readonly ms: number })[] {
  const { time } = shape;
  if (!time || shape.keys.length > 1) return [];
  return readingsOf(shape.rows, measure)
    .flatMap((reading) => {
      const moment = momentOf(reading.row[time.index]);
      return moment ? [{ ...reading, ms: moment.ms }] : [];
    })
    .sort((a, b) => a.ms - b.ms);
}

export function changeBetween(previous: Exact | null, current: Exact | null): Change | undefined {
  if (!previous || !current) return undefined;
  const difference = current.minus(previous);
  return { previous, difference, rate: previous.gt(0) ? difference.div(previous) : null };
}

/** A row's change against the period that the query compared it with. */
export function changeIn(shape: Shape, row: Row, measure: DescribedColumn): Change | undefined {
  return changeBetween(valueIn(row, derivedOf(shape, measure, 'previous')), valueIn(row, measure));
}

/** Not of a series whose buckets each have their own previous one: those overlap the period itself. */
export function totalChangeOf(shape: Shape, measure: DescribedColumn): Change | undefined {
  const previous = derivedOf(shape, measure, 'previous');
  if (!previous || (!previous.derived?.apart && shape.columns.some(({ role }) => role === 'time'))) return undefined;
  return changeBetween(totalOf(shape, measure, previous), totalOf(shape, measure));
}

function readingsOf(rows: readonly Row[], measure: DescribedColumn): Reading[] {
  return rows.flatMap((row) => {
    const value = valueIn(row, measure);
    return value ? [{ row, value }] : [];
  });
}
