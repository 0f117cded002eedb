import { type DescribedColumn, describeColumns } from './describe.js';
import { type Exact, exactOf, sumOf } from './exact.js';
import { momentOf } from './moment.js';
import type { Cell, Result, ResultColumn } from './result.js';

export type Row = readonly Cell[];

/** What the caller knows of a result that its rows do not show. */
export interface Coverage {
  /** Rows were left out on purpose: a top N, a LIMIT, a filter on a metric's value. */
  readonly partial?: boolean;
  /** The first day of a last time bucket that is not over, or that the period ends in the middle of. */
  readonly unfinishedFrom?: string;
  /** The period starts in the middle of the first time bucket. */
  readonly startsMidBucket?: boolean;
}

/** How a result is laid out, which decides its headline, its facts and its chart alike. */
export interface Shape {
  readonly columns: readonly DescribedColumn[];
  /** Without a grand-total row that the query added itself. */
  readonly rows: readonly Row[];
  /** Without the columns derived from them. */
  readonly measures: readonly DescribedColumn[];
  /** The columns that name a row, in the query's order; none for a list of records. */
  readonly keys: readonly DescribedColumn[];
  /** The key along which the rows form a time series. */
  readonly time?: DescribedColumn;
  /** No row is missing. */
  readonly whole: boolean;
  readonly truncated: boolean;
  /** Why a row's bucket is not comparable with the others. */
  incomplete(row: Row): 'unfinished' | 'clipped' | undefined;
}

export function shapeOf(result: Result, coverage: Coverage = {}): Shape {
  const columns = describeColumns(result);
  const measures = columns.filter((column) => column.role === 'measure' && !column.derived);
  const groupings = columns.filter((column) => column.role !== 'measure');
  const rows = withoutGrandTotal(result.rows, groupings, measures[0]);
  const keys = keysOf(rows, groupings);
  const dated = keys.find((key) => key.role === 'time');
  return {
    columns,
    rows,
    measures,
    keys,
    time: dated && isSeries(rows, dated, keys, measures[0]) ? dated : undefined,
    whole: !result.truncated && !coverage.partial,
    truncated: result.truncated,
    incomplete: incompleteness(rows, groupings, coverage),
  };
}

export function derivedOf(
  shape: Pick<Shape, 'columns'>,
  measure: DescribedColumn,
  kind: NonNullable<ResultColumn['derived']>['kind'],
): DescribedColumn | undefined {
  return shape.columns.find(({ derived }) => derived?.kind === kind && derived.of === measure.name);
}

export function valueIn(row: Row | undefined, column: DescribedColumn | undefined): Exact | null {
  return row && column ? exactOf(row[column.index]) : null;
}

/** Tells rows apart by some of their columns, and NULL from every text. */
export function keyIn(row: Row, columns: readonly DescribedColumn[]): string {
  let key = '';
  for (const { index } of columns) key += `${row[index]?.length}:${row[index]}`;
  return key;
}

/** The way the numbers run, if they keep to one. */
export function orderOf(values: readonly (number | undefined)[]): 'ascending' | 'descending' | undefined {
  const known = values.filter((value) => value !== undefined);
  if (known.every((value, i) => value <= (known[i - 1] ?? value))) return 'descending';
  return known.every((value, i) => value >= (known[i - 1] ?? value)) ? 'ascending' : undefined;
}

function keysOf(rows: readonly Row[], groupings: readonly DescribedColumn[]): DescribedColumn[] {
  if (rows.length < 2) return [...groupings];
  const distinct = (columns: readonly DescribedColumn[]): number =>
    new Set(rows.map((row) => keyIn(row, columns))).size;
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
function isSeries(
  rows: readonly Row[],
  time: DescribedColumn,
  keys: readonly DescribedColumn[],
  measure: DescribedColumn | undefined,
): boolean {
  const moments = rows.map((row) => momentOf(row[time.index])?.ms);
  if (keys.length > 1) return new Set(moments).size < rows.length;
  if (!moments.some((moment) => moment !== undefined)) return false;
  return orderOf(moments) !== undefined || !orderOf(rows.map((row) => valueIn(row, measure)?.toNumber()));
}

/** ROLLUP, or a UNION with a total: left in, it would be the highest row and half of every pie. */
function withoutGrandTotal(
  rows: readonly Row[],
  groupings: readonly DescribedColumn[],
  measure: DescribedColumn | undefined,
): readonly Row[] {
  const [grouping] = groupings;
  if (!grouping?.inferred || !measure || rows.length < 3) return rows;
  const total = [rows.at(-1), rows[0]].find((row) => {
    const label = row?.[grouping.index];
    if (label !== null && !/^((grand )?total|overall|合计|总计|总和|汇总)$/i.test(label ?? '')) return false;
    const value = valueIn(row, measure);
    const others = rows.map((other) => (other === row ? null : valueIn(other, measure)));
    const rest = sumOf(others);
    if (rest !== null && value?.minus(rest).abs().lt(0.005)) return true;
    // An overall average adds up to nothing. But Total is also a name, and a ranking may begin or end with it.
    const ranked = label === 'Total' && orderOf(rows.map((each) => valueIn(each, measure)?.toNumber()));
    return label !== null && !ranked;
  });
  return total ? rows.filter((row) => row !== total) : rows;
}

function incompleteness(
  rows: readonly Row[],
  groupings: readonly DescribedColumn[],
  { unfinishedFrom, startsMidBucket }: Coverage,
): Shape['incomplete'] {
  const time = groupings.find((column) => column.role === 'time');
  if (!time || !(unfinishedFrom || startsMidBucket)) return () => undefined;
  const at = (row: Row): number => momentOf(row[time.index])?.ms ?? Number.NaN;
  const from = momentOf(unfinishedFrom)?.ms ?? Number.NaN;
  const first = rows
    .map(at)
    .filter(Number.isFinite)
    .sort((a, b) => a - b)[0];
  return (row) => (at(row) >= from ? 'unfinished' : startsMidBucket && at(row) === first ? 'clipped' : undefined);
}
