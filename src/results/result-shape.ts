import { z } from 'zod';
import type { Cell, Result, ResultColumn } from '../sql/result.js';
import { type ExactDecimal, parseDecimal, sumDecimals } from '../text/exact-decimal.js';
import { parseWallClockTime } from '../text/periods/wall-clock-time.js';
import { type DescribedColumn, describeColumns } from './describe-columns.js';

export type ResultRow = readonly Cell[];

/** What the caller knows of a result that its rows do not show. */
export const resultCoverageSchema = z.object({
  /** Rows were left out on purpose: a top N, a LIMIT, a filter on a metric's value. */
  partial: z.boolean().optional(),
  /** The first day of a last time bucket that is not over. */
  unfinishedFrom: z.string().optional(),
  /** The first day of a bucket that is over, but in the middle of which the period or the data ends. */
  clippedFrom: z.string().optional(),
  /** The period starts in the middle of the first time bucket. */
  startsMidBucket: z.boolean().optional(),
});

export type ResultCoverage = Readonly<z.infer<typeof resultCoverageSchema>>;

/** How a result is laid out, which decides its headline, its facts and its chart alike. */
export interface ResultShape extends Pick<Result, 'layout' | 'totalRows' | 'wholePeriod'> {
  readonly columns: readonly DescribedColumn[];
  /** Without a grand-total row that the query added itself. */
  readonly rows: readonly ResultRow[];
  /** Without the columns derived from them. */
  readonly measures: readonly DescribedColumn[];
  /** The columns that name a row, in the query's order; none for a list of records. */
  readonly keys: readonly DescribedColumn[];
  /** The key along which the rows form a time series. */
  readonly time?: DescribedColumn;
  readonly hasAllRows: boolean;
  readonly truncated: boolean;
  /** Why a row's bucket is not comparable with the others. */
  incomplete(row: ResultRow): 'unfinished' | 'clipped' | undefined;
}

export function inferResultShape(result: Result, coverage: ResultCoverage = {}): ResultShape {
  const columns = describeColumns(result);
  const measures = columns.filter((column) => column.role === 'measure' && !column.derived);
  const groupings = columns.filter((column) => column.role !== 'measure');
  const rows = withoutGrandTotal(result.rows, groupings, measures[0]);
  const { layout, totalRows } = result;
  const keys = layout === 'records' ? [] : findRowNamingColumns(rows, groupings);
  const dated = keys.find((key) => key.role === 'time');
  return {
    layout,
    totalRows,
    wholePeriod: result.wholePeriod,
    columns,
    rows,
    measures,
    keys,
    time: dated && isTimeSeries(rows, dated, keys, measures[0]) ? dated : undefined,
    hasAllRows: !result.truncated && !coverage.partial,
    truncated: result.truncated,
    incomplete: createIncompleteBucketTest(rows, groupings, coverage),
  };
}

/** One for each comparison, or else one at most. */
export function findDerivedColumns(
  shape: Pick<ResultShape, 'columns'>,
  measure: DescribedColumn,
  kind: NonNullable<ResultColumn['derived']>['kind'],
): DescribedColumn[] {
  return shape.columns.filter(({ derived }) => derived?.kind === kind && derived.of === measure.name);
}

export function findDerivedColumn(
  shape: Pick<ResultShape, 'columns'>,
  measure: DescribedColumn,
  kind: NonNullable<ResultColumn['derived']>['kind'],
): DescribedColumn | undefined {
  return findDerivedColumns(shape, measure, kind)[0];
}

export function numericCellValue(row: ResultRow | undefined, column: DescribedColumn | undefined): ExactDecimal | null {
  return row && column ? parseDecimal(row[column.index]) : null;
}

/** A key that identifies a row by the given columns. NULL gets a different key from any text. */
export function rowGroupKey(row: ResultRow, columns: readonly DescribedColumn[]): string {
  let key = '';
  for (const { index } of columns) key += `${row[index]?.length}:${row[index]}`;
  return key;
}

/** The sort order of the numbers, or undefined if they are not sorted. */
export function detectSortOrder(values: readonly (number | undefined)[]): 'ascending' | 'descending' | undefined {
  const known = values.filter((value) => value !== undefined);
  if (known.every((value, i) => value <= (known[i - 1] ?? value))) return 'descending';
  return known.every((value, i) => value >= (known[i - 1] ?? value)) ? 'ascending' : undefined;
}

function findRowNamingColumns(rows: readonly ResultRow[], groupings: readonly DescribedColumn[]): DescribedColumn[] {
  if (rows.length < 2) return [...groupings];
  const distinct = (columns: readonly DescribedColumn[]): number =>
    new Set(rows.map((row) => rowGroupKey(row, columns))).size;
  const unique = (columns: readonly DescribedColumn[]): boolean => distinct(columns) === rows.length;
  const varying = groupings.filter((column) => distinct([column]) > 1);
  if (!groupings.some((column) => column.inferred)) return varying;

  const readable = varying.filter((column) => column.nature !== 'id');
  const ids = varying.filter((column) => column.nature === 'id');
  const [first] = readable;
  if (!first) return ids.filter((id) => unique([id])).slice(0, 1);
  // Orders with an id, a date and an amount are records, even when no two share a day.
  const records = ids.some((id) => unique([id]));
  if (first.role !== 'time' && unique([first])) return [first];
  if (records) return readable.length === 1 && first.role !== 'time' ? [first, ...ids.slice(0, 1)] : [];
  return [readable, varying].find((columns) => columns.length <= 3 && unique(columns)) ?? [];
}

/** "The five best days" is a ranking, and "each month's best product" a list; neither is a series. */
function isTimeSeries(
  rows: readonly ResultRow[],
  time: DescribedColumn,
  keys: readonly DescribedColumn[],
  measure: DescribedColumn | undefined,
): boolean {
  const moments = rows.map((row) => parseWallClockTime(row[time.index])?.ms);
  if (keys.length > 1) return new Set(moments).size < rows.length;
  if (!moments.some((moment) => moment !== undefined)) return false;
  return (
    detectSortOrder(moments) !== undefined ||
    !detectSortOrder(rows.map((row) => numericCellValue(row, measure)?.toNumber()))
  );
}

/** Removes a total row added by ROLLUP or UNION. If kept, it would be the highest row and half of every pie chart. */
function withoutGrandTotal(
  rows: readonly ResultRow[],
  groupings: readonly DescribedColumn[],
  measure: DescribedColumn | undefined,
): readonly ResultRow[] {
  const [grouping] = groupings;
  if (!grouping?.inferred || !measure || rows.length < 3) return rows;
  const total = [rows.at(-1), rows[0]].find((row) => {
    const label = row?.[grouping.index];
    if (label !== null && !/^((grand )?total|overall|合计|总计|总和|汇总)$/i.test(label ?? '')) return false;
    const value = numericCellValue(row, measure);
    const others = rows.map((other) => (other === row ? null : numericCellValue(other, measure)));
    const rest = sumDecimals(others);
    if (rest !== null && value?.minus(rest).abs().lt(0.005)) return true;
    // An overall average is not the sum of the other rows, so the label alone decides. But "Total" can also be a real
    // name, at either end of a ranking.
    const ranked =
      label === 'Total' && detectSortOrder(rows.map((each) => numericCellValue(each, measure)?.toNumber()));
    return label !== null && !ranked;
  });
  return total ? rows.filter((row) => row !== total) : rows;
}

function createIncompleteBucketTest(
  rows: readonly ResultRow[],
  groupings: readonly DescribedColumn[],
  { unfinishedFrom, clippedFrom, startsMidBucket }: ResultCoverage,
): ResultShape['incomplete'] {
  const time = groupings.find((column) => column.role === 'time');
  if (!time || !(unfinishedFrom || clippedFrom || startsMidBucket)) return () => undefined;
  const at = (row: ResultRow): number => parseWallClockTime(row[time.index])?.ms ?? Number.NaN;
  const from = parseWallClockTime(unfinishedFrom)?.ms ?? Number.NaN;
  const first = rows
    .map(at)
    .filter(Number.isFinite)
    .sort((a, b) => a - b)[0];
  const clipped = parseWallClockTime(clippedFrom)?.ms ?? Number.NaN;
  return (row) => {
    if (at(row) >= from) return 'unfinished';
    return at(row) >= clipped || (startsMidBucket && at(row) === first) ? 'clipped' : undefined;
  };
}
