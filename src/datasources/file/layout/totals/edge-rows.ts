import { parseDateCell } from '../../cells/dates.js';
import { parseNumberCell } from '../../cells/numbers.js';
import { finestPeriodUnit, parsePeriodHeading } from '../../cells/periods.js';
import type { GridRow } from '../../table/row.js';
import { hasTotalLabel, withoutTotalWord } from '../../table/summary-rows.js';
import { findMeasureKind } from '../measure-names.js';
import { hasKey, isLabelledAs, rowLabels, rowsWithNumbers, type TableBody } from '../table-body.js';
import { isRoundedSum, type SumRow, summableMeasures } from './row-sums.js';

const maxEdgeRows = 12;

/** The rows before and after a table's records that may be no data, such as an opening balance or a tax. */
export function findEdgeRows(body: TableBody, totals: ReadonlyMap<number, SumRow>): number[] {
  const figures = rowsWithNumbers(body);
  const data = figures.filter((row) => !totals.has(row));
  return [
    ...findRowsAfterTotal(body, figures, totals),
    ...findCharges(body, data, totals.has(figures.at(-1) ?? 0)),
    ...findRowsOutOfShape(body, data),
    ...findBalances(body, data),
    ...findColumnNumbers(body, data),
  ];
}

/** A few rows after the total of all rows above, such as an average, a tax or last year's figure. */
function findRowsAfterTotal(
  body: TableBody,
  figures: readonly number[],
  totals: ReadonlyMap<number, SumRow>,
): number[] {
  const sums = [...totals.values()].sort((a, b) => a.row - b.row);
  const ofAllAbove = sums.filter(({ row, first, last }) => first === figures[0] && row > last);
  const hasOnlyTotalWords = (row: number): boolean => rowLabels(body, row).every((text) => !withoutTotalWord(text));
  const namesGroup = ({ row }: SumRow): boolean => hasTotalLabel(body.rows[row] as GridRow) && !hasOnlyTotalWords(row);
  const unitOf = (row: number = 0): string | undefined =>
    finestPeriodUnit(parsePeriodHeading(rowLabels(body, row)[0] ?? '') ?? {});
  const isRecord = (row: number): boolean =>
    (unitOf(row) !== undefined && unitOf(row) === unitOf(figures[0])) ||
    ((body.keys.length > 0 ? hasKey(body, row) : body.labels.length > 1) && rowLabels(body, row).every(Boolean));
  // The first of several groups is followed by a group with a total of its own.
  const total = ofAllAbove.find(
    (sum, at) =>
      (!namesGroup(sum) || at < ofAllAbove.length - 1) &&
      !sums.some(({ first, parts }) => first > sum.row && parts > 0),
  );
  const rest = total ? figures.filter((row) => row > total.row && !totals.has(row)) : [];
  const isKnown = (row: number): boolean => hasOnlyTotalWords(row) && hasTotalLabel(body.rows[row] as GridRow);
  return rest.length > maxEdgeRows || rest.some(isRecord) || rest.every(isKnown) ? [] : rest;
}

/** The last rows, if they lack the date, id or period that all the others have, or have numbers where those have words. */
function findRowsOutOfShape(body: TableBody, data: readonly number[]): number[] {
  const isPeriod = (row: number): boolean => parsePeriodHeading(rowLabels(body, row)[0] ?? '') !== undefined;
  const hasWords = (row: number): boolean => rowLabels(body, row).filter((text) => parseNumberCell(text)).length < 2;
  const isDated = rowLabels(body, data[0] ?? 0).some((text) => parseDateCell(text));
  // Among store numbers, "HQ" is a name like the others.
  const isKeyed = (row: number): boolean => hasKey(body, row) || (!isDated && rowLabels(body, row).every(Boolean));
  return [...(body.keys.length > 0 ? [isKeyed] : []), isPeriod, hasWords].flatMap((hasShape) => {
    const start = data.findIndex((row, at) => at > 0 && !hasShape(row));
    const rest = start < 2 || !hasShape(data[0] ?? 0) ? [] : data.slice(start);
    return rest.length > maxEdgeRows || rest.some(hasShape) ? [] : rest;
  });
}

/** The last rows of an invoice: one that states its share of the rest, or before the total those with only an amount. */
function findCharges(body: TableBody, data: readonly number[], hasTotal: boolean): number[] {
  const { measures } = body;
  const filledIn = (row: number): number => measures.filter(({ values }) => !Number.isNaN(values[row])).length;
  const end = data.findLastIndex((row) => filledIn(row) > 1) + 1;
  const areBare = hasTotal && end > 1 && data.slice(0, end).every((row) => filledIn(row) > 2);
  const isShareOfRest = (row: number): boolean => {
    const rate = Number(/(\d+(?:\.\d+)?) ?%/.exec(rowLabels(body, row).join(' '))?.[1]) / 100;
    return (
      rate > 0 &&
      summableMeasures(body).some(({ values, step }) => {
        const sum = data.reduce((sofar, other) => sofar + (other < row ? values[other] || 0 : 0), 0);
        return isRoundedSum(Math.abs(values[row] ?? 0), sum * rate, 2, step);
      })
    );
  };
  return data.slice(-maxEdgeRows).filter((row) => (areBare && filledIn(row) === 1) || isShareOfRest(row));
}

/** Among dated records, the balances that stand in a column of amounts: a first row with no date, or one named so. */
function findBalances(body: TableBody, data: readonly number[]): number[] {
  const amounts = summableMeasures(body).filter(({ index }) => findMeasureKind(body.names[index] ?? '') !== 'balance');
  const [first = 0, ...others] = data;
  if (others.length < 2 || others.filter((row) => hasKey(body, row)).length * 2 <= others.length) return [];
  const isNamed = (row: number): boolean => isLabelledAs(body, row, 'balance');
  const isBareOpening = !hasKey(body, first) && others.every((row) => hasKey(body, row));
  const balances = isNamed(first) ? data.filter(isNamed) : isBareOpening ? [first] : [];
  return balances.length * 2 > data.length ? [] : balances.filter((row) => amounts.some(({ values }) => values[row]));
}

/** Forms number their columns in the row below the headings: 1, 2, 3, or (1), (2), (3), above far larger figures. */
function findColumnNumbers(body: TableBody, [first = 0, ...others]: readonly number[]): number[] {
  const numbers = body.measures.map(({ values }) => Math.abs(values[first] ?? 0)).filter(Boolean);
  const [start = 0] = numbers;
  const counts = start <= body.labels.length + 1 && numbers.every((number, at) => number === start + at);
  if (numbers.length < 3 || !counts || hasKey(body, first)) return [];
  const isLarger = (row: number): boolean =>
    body.measures.some(({ values }) => Math.abs(values[row] ?? 0) > (start + numbers.length) * 20);
  return others.filter(isLarger).length * 2 > others.length ? [first] : [];
}
