import { withoutTotalWord } from '../../table/summary-rows.js';
import { rowLabels, rowsWithNumbers, type TableBody } from '../table-body.js';
import type { RowMarks } from './row-marks.js';
import { isSumOf, type SumRow, summableMeasures } from './row-sums.js';

/** A total that was typed in, and not kept up to date, is still about this near to the sum. */
const maxStaleShare = 0.25;
/** Where more rows than this read like totals and are none, the words are part of their names. */
const maxCandidates = 500;

/**
 * The rows that read like totals but do not add up, such as a typed subtotal or a ledger's year to date. "Total Energies"
 * reads so too, so the table must have other totals that leave the row out, or the row must be near the sum of the rest.
 */
export function findUnprovedTotals(body: TableBody, marks: RowMarks, totals: ReadonlyMap<number, SumRow>): number[] {
  const isBareWord = (text: string): boolean => text !== '' && withoutTotalWord(text) === '';
  const candidates = [...marks.keys()].filter(
    (row) =>
      (marks[row]?.by === 'label' || marks[row]?.by === 'wholeLabel') &&
      !totals.has(row) &&
      !rowLabels(body, row).some(isBareWord),
  );
  if (candidates.length === 0 || candidates.length > maxCandidates) return [];
  const measures = summableMeasures(body);
  const data = rowsWithNumbers(body).filter((row) => !totals.has(row));
  const sums = [...totals.values()].filter(({ parts }) => parts > 0);
  const isCounted = (row: number): boolean =>
    sums.some(
      (sum) =>
        sum.first <= row &&
        row <= sum.last &&
        isSumOf(
          measures,
          sum.row,
          data.filter((part) => sum.first <= part && part <= sum.last),
        ),
    );
  if (sums.length > 0) return candidates.filter((row) => !isCounted(row));

  const isNearSum = (row: number, parts: readonly number[]): boolean =>
    parts.length > 1 &&
    measures.some(({ values }) => {
      const sum = parts.reduce((sofar, part) => sofar + (values[part] || 0), 0);
      const total = values[row] ?? 0;
      return (
        Math.abs(total - sum) <= Math.abs(sum) * maxStaleShare && parts.every((part) => !((values[part] ?? 0) >= total))
      );
    });
  const plain = data.filter((row) => !marks[row]);
  return candidates.filter((row, at) => {
    const [previous = -1, next = body.rows.length] = [candidates[at - 1], candidates[at + 1]];
    const between = (from: number, to: number): number[] => plain.filter((part) => from < part && part < to);
    const isAtEnd = row === data[0] || row === data.at(-1);
    return (
      (isAtEnd && isNearSum(row, plain)) ||
      (candidates.length > 1 &&
        marks[row]?.by === 'label' &&
        (isNearSum(row, between(previous, row)) || isNearSum(row, between(row, next))))
    );
  });
}
