import { median } from '../../../../base/distribution.js';
import type { GridRow } from '../../table/row.js';
import { hasTotalLabel } from '../../table/summary-rows.js';
import { hasKey, isLabelledAs, rowLabels, rowsWithNumbers, type TableBody } from '../table-body.js';
import { findRateRows } from './rate-rows.js';
import { convincingOdds, isRoundedSum, oddsAgainstChance, type SumRow, summableMeasures } from './row-sums.js';

/** A statement is short. In a longer table, some rows would be differences by chance. */
const maxStatementRows = 200;
/** Each further row doubles the ways to add and subtract them. */
const maxSignedRows = 10;

/** The rows that may be worked out from others without being their sum: a profit, a tax, an average or a rate. */
export function findDerivedRows(
  body: TableBody,
  totals: ReadonlyMap<number, SumRow>,
): { differences: number[]; others: number[] } {
  const figures = rowsWithNumbers(body);
  const data = figures.filter((row) => !totals.has(row));
  // In a forecast, most rows are worked out from the one before.
  const byFormula = data.filter((row) => body.rows[row]?.derived?.length);
  return {
    differences: findDifferences(body, figures, totals),
    others: [
      ...(byFormula.length * 2 <= data.length ? byFormula : []),
      ...findStatistics(body, data),
      ...findRateRows(body, figures),
    ],
  };
}

/** Gross profit is revenue less the rows between the two, and operating profit is that with the rows since. */
function findDifferences(body: TableBody, figures: readonly number[], totals: ReadonlyMap<number, SumRow>): number[] {
  if (figures.length > maxStatementRows || (totals.size === 0 && body.keys.length > 0 && body.labels.length > 2))
    return [];
  const sums = [...totals.values()];
  const outer = figures.filter((row) => !sums.some((sum) => sum.row !== row && sum.first <= row && row <= sum.last));
  const measures = summableMeasures(body);
  const names = figures.map((row) => rowLabels(body, row).join());
  const hasOwnName = (row: number): boolean =>
    names.filter((name) => name === rowLabels(body, row).join()).length === 1;

  function isDifference(row: number, run: readonly number[]): boolean {
    const [from = 0, ...others] = run;
    const holds = (signOf: (at: number) => number): boolean =>
      holdsInEveryMeasure(body, row, run.length, (values) =>
        others.reduce((sum, other, at) => sum + signOf(at) * (values[other] || 0), values[from] || 0),
      );
    const odds = oddsAgainstChance(measures, [{ row, first: from, last: row, parts: run.length }]) / figures.length;
    // Records are seldom worked out from others.
    const needed = hasKey(body, row) ? convincingOdds ** 2 : convincingOdds / 10;
    const isNamed = isLabelledAs(body, row, 'profit');
    if ((totals.size > 0 || isNamed || odds >= needed) && holds(() => -1)) return true;
    // A change is the later row less the earlier.
    const isChange = holdsInEveryMeasure(body, row, 2, (values) => (values[others[0] ?? 0] || 0) - (values[from] || 0));
    if (others.length === 1 && odds >= needed && isChange) return true;
    const ways = 2 ** others.length;
    if (others.length > maxSignedRows || !(isNamed || odds / ways >= needed)) return false;
    return Array.from({ length: ways }).some((_, way) => way < ways - 1 && holds((at) => ((way >> at) & 1 ? 1 : -1)));
  }

  return outer.filter(
    (row, at) =>
      !totals.has(row) &&
      hasOwnName(row) &&
      outer.slice(0, Math.max(at - 1, 0)).some((_, from) => isDifference(row, outer.slice(from, at))),
  );
}

/**
 * A row that is named as a rate and is the mean, median, largest, smallest or count of its group or of all rows above.
 * Such rows stand together, so those next to it need no known name.
 */
function findStatistics(body: TableBody, data: readonly number[]): number[] {
  const isNamed = (row: number): boolean => isLabelledAs(body, row, 'rate');
  const candidates = new Set((data.length > maxStatementRows ? data.slice(-maxSignedRows) : data).filter(isNamed));
  const plain = data.filter((row) => !candidates.has(row) && !hasTotalLabel(body.rows[row] as GridRow));
  const statistics: ((values: readonly number[]) => number)[] = [
    (values) => values.reduce((sum, value) => sum + value, 0) / values.length,
    (values) => values.reduce((most, value) => Math.max(most, value), Number.NEGATIVE_INFINITY),
    (values) => values.reduce((least, value) => Math.min(least, value), Number.POSITIVE_INFINITY),
    (values) => values.length,
    median,
  ];
  const isStatistic = (row: number, before: number): boolean => {
    const above = plain.filter((other) => other < before);
    const group = above.slice(above.findLastIndex((other, at) => at > 0 && above[at - 1] !== other - 1));
    const isOf = (rows: readonly number[]): boolean =>
      rows.length > 1 &&
      statistics.some((statistic) =>
        holdsInEveryMeasure(body, row, 2, (values) =>
          statistic(rows.map((each) => values[each] ?? Number.NaN).filter((value) => !Number.isNaN(value))),
        ),
      );
    return isOf(above) || isOf(group);
  };
  return [...candidates].flatMap((named) => {
    const at = data.indexOf(named);
    const before = data.slice(Math.max(at - maxSignedRows, 0), at + 1);
    const runs = before.map((_, from) => before.slice(from));
    const holds = (run: readonly number[]): boolean => run.every((row) => isStatistic(row, run[0] ?? row));
    const run = isStatistic(named, named) ? [named] : (runs.find(holds) ?? []);
    const after = data.slice(at + 1, at + maxSignedRows);
    const end = after.findIndex((row) => hasKey(body, row) || !isStatistic(row, run[0] ?? 0));
    return [...run, ...(end < 0 ? after : after.slice(0, end))];
  });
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
