import { sum } from '../../../base/distribution.js';
import { columnNameSuggests, columnNameToWords } from '../../../text/column-name-hints.js';
import { parsePeriodHeading } from '../cells/periods.js';
import { type GridRow, rawCellText } from '../table/row.js';
import { findMeasureKind, type NamedMeasureKind } from './measure-names.js';
import { rowsWithNumbers, type TableBody } from './table-body.js';
import { isRoundedSum, oddsAgainstChance, summableMeasures } from './totals/row-sums.js';

/** A column whose values name different measures, such as Target and Actual, so that a sum across them is wrong. */
export interface MeasureNameColumn {
  readonly index: number;
  readonly values: readonly string[];
}

interface SheetEvidence {
  /** Its outer labels were merged or written once, as no export does. */
  readonly isLaidOut: boolean;
  readonly hasPeriodsAcross: boolean;
  readonly hasDifferences: boolean;
  /** The sheet adds these rows up itself. */
  readonly hasGrandTotal: boolean;
}

/** Departments and kinds of spending have such names too, so one alone means nothing. */
const addableKinds: readonly NamedMeasureKind[] = ['income', 'cost', 'count'];
const maxValues = 60;
const maxCycle = 12;
const minOdds = 200;
const measureHeadingPattern = /^(metrics?|measures?|indicators?|kpis?|scenario|variable|指标|口径)( ?(name|名称))?$/;
/** Headings that do not say what is below them. A missing one is `column 3`. */
const vagueHeadingPattern = /^(|column \d+|items?|type|line|values?|figures?|项目|类别|类型|数?值|数据)$/;
const isVagueName = (name: string = ''): boolean => vagueHeadingPattern.test(columnNameToWords(name));

/** Where neither the labels' heading nor the numbers' says what the rows are, they may be different measures. */
export function findMeasureNameColumn(body: TableBody, sheet: SheetEvidence): MeasureNameColumn | undefined {
  if (sheet.hasGrandTotal) return undefined;
  const figures = rowsWithNumbers(body);
  for (const index of body.labels.filter((column) => !body.keys.includes(column)).toReversed()) {
    const labels = figures.map((row) => rawCellText((body.rows[row] as GridRow).cells[index]));
    const values = [...new Set(labels)].filter(Boolean);
    if (values.length < 2 || values.length > maxValues || values.filter(parsePeriodHeading).length * 2 > values.length)
      continue;
    const heading = columnNameToWords(body.names[index] ?? '');
    const isVague = isVagueName(body.names[index]);
    const isCycle =
      values.length <= maxCycle &&
      labels.length >= values.length * 2 &&
      labels.every((label, at) => label === values[at % values.length]);
    const kinds = values.flatMap((value) => findMeasureKind(value) ?? []);
    const isStatement = body.keys.length === 0 && body.labels.length <= 2 && labels.length <= maxValues;
    const distinct = new Set(isCycle || isStatement ? kinds : kinds.filter((kind) => kind !== 'count'));
    const hasLoneKind = kinds.length < values.length && kinds.some((kind) => !addableKinds.includes(kind));
    const areNamed =
      (distinct.size > 1 && (isCycle || isStatement || kinds.length * 2 > values.length)) ||
      (hasLoneKind && (isCycle || (isStatement && isVague)));
    // A table on its side has the heading of its periods above the names of its measures.
    const isOnItsSide =
      sheet.hasPeriodsAcross && (columnNameSuggests(heading, 'calendarPart') || columnNameSuggests(heading, 'year'));
    const areUnexplained =
      (isVague || isOnItsSide) &&
      (sheet.hasPeriodsAcross || body.measures.every((measure) => isVagueName(body.names[measure.index]))) &&
      (isCycle || (isStatement && labels.length === values.length));
    const standApart =
      isCycle &&
      (hasDerivedPosition(body, figures, values.length) ||
        (isVague && (sheet.isLaidOut || differInScale(body, figures, values.length))));
    const isShownBySums = (isStatement && sheet.hasDifferences) || hasEqualHalves(body, figures, labels, values);
    if (isShownBySums || measureHeadingPattern.test(heading) || areNamed || standApart || areUnexplained)
      return { index, values };
  }
  return undefined;
}

/** Whether the rows of one label sum to the same as all others, or as each other label's: two views of one amount. */
function hasEqualHalves(
  body: TableBody,
  rows: readonly number[],
  labels: readonly string[],
  names: readonly string[],
): boolean {
  const [measure] = summableMeasures(body);
  if (!measure || names.length > maxCycle) return false;
  const { values, step } = measure;
  const groups = names.map((name) => rows.flatMap((row, at) => (labels[at] === name && values[row]) || []));
  const sums = groups.map(sum);
  const all = sum(sums);
  const areCopies = new Set(groups.map(String)).size === 1;
  const first = rows[0] ?? 0;
  const share = (total: number): number => Math.abs(total / (values[first] || Number.NaN));
  const odds = oddsAgainstChance(
    [measure],
    [{ row: first, first, last: Math.min(rows.at(-1) ?? 0, first + 50), parts: 0 }],
  );
  const isEqual = (a: number, b: number): boolean => odds * share(a) >= minOdds && isRoundedSum(a, b, 1, step);
  return (
    !areCopies &&
    (sums.every((total) => isEqual(total, sums[0] ?? 0)) ||
      sums.some((total, at) => (groups[at]?.length ?? 0) > 1 && isEqual(total, all - total)))
  );
}

/** Whether one row of every group is the difference or the ratio of the two before it. */
function hasDerivedPosition(body: TableBody, rows: readonly number[], length: number): boolean {
  const results = [
    (a: number, b: number): number => a - b,
    (a: number, b: number): number => a / b,
    (a: number, b: number): number => (a / b) * 100,
  ].flatMap((result) => [result, (a: number, b: number): number => result(b, a)]);
  const holdsAt = (position: number, result: (a: number, b: number) => number): boolean =>
    summableMeasures(body).every(({ values, step }) => {
      const valueAt = (at: number): number => values[rows[at] ?? -1] ?? Number.NaN;
      const own = [...rows.keys()].filter((at) => at % length === position);
      return (
        own.some((at) => Math.abs(valueAt(at)) > step * 10) &&
        own.every((at) => Math.abs(valueAt(at) - result(valueAt(at - 2), valueAt(at - 1))) <= step * 0.51)
      );
    });
  return Array.from({ length: length - 2 }).some((_, at) => results.some((result) => holdsAt(at + 2, result)));
}

/** Whether one row of every group is always many times another, as revenue is to orders. */
function differInScale(body: TableBody, rows: readonly number[], length: number): boolean {
  const [{ values = [] } = {}] = summableMeasures(body);
  const ranges = Array.from({ length }, (_, position) => {
    const sizes = rows.flatMap((row, at) => (at % length === position ? Math.abs(values[row] ?? 0) || [] : []));
    return sizes.sort((a, b) => a - b);
  });
  return ranges.some((large) => ranges.some((small) => (large[0] ?? 0) > (small.at(-1) ?? Number.NaN) * 10));
}
