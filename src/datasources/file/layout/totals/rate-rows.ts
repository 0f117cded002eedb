import { columnNameSuggests } from '../../../../text/column-name-hints.js';
import { parseNumberCell } from '../../cells/numbers.js';
import type { GridRow } from '../../table/row.js';
import { isLabelledAs, rowLabels, type TableBody } from '../table-body.js';
import { summableMeasures } from './row-sums.js';

/** Rates that are right to three digits in this many columns are no chance. */
const minProvingColumns = 2;

/** The rows that have only percentages, in columns of amounts. */
export function findPercentageRows(body: TableBody): number[] {
  const { rows, measures } = body;
  const isPercentage = (row: GridRow, column: number): boolean =>
    parseNumberCell(row.cells[column] ?? '')?.unit === '%';
  const mixed = measures.filter(({ index, values, isSummable }) => {
    const shares = isSummable ? 0 : rows.filter((row) => isPercentage(row, index)).length;
    return shares > 0 && shares * 2 <= values.filter((value) => !Number.isNaN(value)).length;
  });
  return [...rows.keys()].filter((at) => {
    const filled = mixed.length > 0 ? measures.filter(({ values }) => !Number.isNaN(values[at])) : [];
    return (
      filled.some((measure) => mixed.includes(measure)) &&
      // One percentage alone may be among rates that were typed without the sign.
      (filled.length > 1 || isLabelledAs(body, at, 'rate')) &&
      filled.every(({ index }) => isPercentage(rows[at] as GridRow, index))
    );
  });
}

/**
 * The rows of rates that have no percent sign, as in a CSV of values or a Feishu Sheet: fractions far smaller than the
 * row above, which are named as a rate or are its growth or its ratio to the row before it.
 */
export function findRateRows(body: TableBody, figures: readonly number[]): number[] {
  if (body.keys.length > 0) return [];
  const columns = summableMeasures(body).flatMap(({ values, isSummable }) => (isSummable ? [values] : []));
  const rates: number[] = [];
  let [before, above] = [-1, -1];
  for (const row of figures) {
    const filled = columns.filter((values) => values[row]);
    const isSmall =
      filled.some((values) => !Number.isInteger(values[row])) &&
      filled.every((values) => Math.abs(values[row] ?? 0) < Math.min(Math.abs(values[above] ?? 0) / 3, 1000));
    const isNamed = (): boolean => rowLabels(body, row).some((text) => columnNameSuggests(text, 'ratio'));
    if (isSmall && (isNamed() || isRateOf(columns, row, above, before))) rates.push(row);
    else [before, above] = [above, row];
  }
  return rates;
}

function isRateOf(columns: readonly (readonly number[])[], row: number, above: number, before: number): boolean {
  const at = (column: number, index: number): number => columns[column]?.[index] ?? Number.NaN;
  const ratios: ((column: number) => number)[] = [
    (column) => at(column, above) / at(column - 1, above),
    (column) => at(column, above) / at(column, before),
    (column) => at(column, before) / at(column, above),
  ];
  const rates = ratios.flatMap((ratio) => [ratio, (column: number): number => ratio(column) - 1]);
  const filled = [...columns.keys()].filter((column) => at(column, row));
  const holds = (rate: (column: number) => number, scale: number): boolean =>
    filled.every((column) => {
      const written = at(column, row);
      const places = String(written).split('.')[1]?.length ?? 0;
      const error = Math.abs(written - rate(column) * scale);
      return error <= Math.min(0.51 * 10 ** -Math.min(places, 9), Math.abs(written) / 50);
    });
  return filled.length >= minProvingColumns && rates.some((rate) => holds(rate, 1) || holds(rate, 100));
}
