import { columnNameSuggests } from '../../../text/column-name-hints.js';
import type { GridRow } from '../table/row.js';
import { hasTotalLabel } from '../table/summary-rows.js';
import { isRoundedSum, type SumRow, summableMeasures } from './row-sums.js';
import { hasNumbers, rowLabels, type TableBody } from './table-body.js';

/** A statement is short. In a longer table, some rows would be differences by chance. */
const maxStatementRows = 200;

/** The rows that may be worked out from others without being their sum: a profit, or an average. */
export function findDerivedRows(body: TableBody, totals: ReadonlyMap<number, SumRow>): number[] {
  const figures = [...body.rows.keys()].filter((row) => hasNumbers(body, row));
  const data = figures.filter((row) => !totals.has(row) && !hasTotalLabel(body.rows[row] as GridRow));
  return [...findDifferences(body, figures, totals), ...findAverage(body, data)];
}

/** Gross profit is a subtotal less the rows between the two, and net income is that less the rows since. */
function findDifferences(body: TableBody, figures: readonly number[], totals: ReadonlyMap<number, SumRow>): number[] {
  if (totals.size === 0 || figures.length > maxStatementRows) return [];
  const sums = [...totals.values()];
  const outer = figures.filter((row) => !sums.some((sum) => sum.row !== row && sum.first <= row && row <= sum.last));
  const isDifference = (row: number, [from = 0, ...less]: readonly number[]): boolean =>
    less.length > 0 &&
    holdsInEveryMeasure(body, row, less.length + 1, (values) => (values[from] || 0) - sumOf(values, less));
  return outer.filter(
    (row, at) => !totals.has(row) && outer.slice(0, at).some((_, from) => isDifference(row, outer.slice(from, at))),
  );
}

function findAverage(body: TableBody, data: readonly number[]): number[] {
  const [row = 0, others] = [data.at(-1), data.slice(0, -1)];
  const isNamed = rowLabels(body, row).some((text) => columnNameSuggests(text, 'notSummable'));
  const mean = (values: readonly number[]): number => sumOf(values, others) / others.length;
  return isNamed && others.length > 1 && holdsInEveryMeasure(body, row, 2, mean) ? [row] : [];
}

function holdsInEveryMeasure(
  body: TableBody,
  row: number,
  parts: number,
  expected: (values: readonly number[]) => number,
): boolean {
  const filled = summableMeasures(body).filter(({ values }) => values[row]);
  return (
    filled.length > 0 &&
    filled.every(({ values, step }) => isRoundedSum(values[row] ?? 0, expected(values), parts, step))
  );
}

function sumOf(values: readonly number[], rows: readonly number[]): number {
  return rows.reduce((sum, row) => sum + (values[row] || 0), 0);
}
