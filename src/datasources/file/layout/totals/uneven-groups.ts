import type { MeasureColumn } from '../table-body.js';
import { createRunningSum, isAllZero, type SumRow } from './row-sums.js';

/** With more rows or parts than this, some rows would add up by chance. */
const maxRows = 2000;
const maxParts = 60;

/**
 * Takes each row that equals the sum of those just before it in `order` for their total. Groups may differ in depth,
 * and rows may be in none, so the caller needs other proof.
 */
export function findUnevenGroups(
  measures: readonly MeasureColumn[],
  order: readonly number[],
  minParts: number,
): SumRow[] {
  const sums: SumRow[] = [];
  const open: SumRow[] = [];
  for (const row of order.length > maxRows ? [] : order) {
    const sum = createRunningSum(measures, false);
    const count =
      1 +
      open
        .slice(-maxParts)
        .toReversed()
        .findIndex((part, at) => {
          sum.add(part.row);
          return at + 1 >= minParts && sum.equals(row) && !isAllZero(measures, row);
        });
    const ends = open.splice(open.length - count).flatMap((part) => [part.row, part.first, part.last]);
    const group = {
      row,
      first: Math.min(...(count ? ends : [row])),
      last: Math.max(...(count ? ends : [row])),
      parts: count,
      unequal: sum.unequalMeasures(row),
    };
    open.push(group);
    if (count > 0) sums.push(group);
  }
  return sums;
}
