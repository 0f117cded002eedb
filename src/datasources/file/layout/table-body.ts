import { columnNameSuggests } from '../../../text/column-name-hints.js';
import { parseDateCell } from '../cells/dates.js';
import { isMissingValue, parseNumberCell } from '../cells/numbers.js';
import { countDecimalPlaces, type DecimalMark } from '../table/column-profile.js';
import { type GridRow, rawCellText } from '../table/row.js';
import { findMeasureKind, type NamedMeasureKind } from './measure-names.js';

/** The rows below a header, with what their columns hold. */
export interface TableBody {
  readonly names: readonly string[];
  readonly rows: readonly GridRow[];
  /** The columns that say what a row is about: text, dates, ids and years. */
  readonly labels: readonly number[];
  /** Those of the labels that are dates or ids. */
  readonly keys: readonly number[];
  readonly measures: readonly MeasureColumn[];
}

export interface MeasureColumn {
  readonly index: number;
  /** One for each row; NaN where it has no number. */
  readonly values: readonly number[];
  /** The last place that its numbers are written to, such as 0.01. */
  readonly step: number;
  readonly mark: DecimalMark;
  /** False for prices and rates. */
  readonly isSummable: boolean;
}

const sampleRows = 200;

export function describeBody(names: readonly string[], rows: readonly GridRow[], separator?: string): TableBody {
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  const labels: number[] = [];
  const keys: number[] = [];
  const measures: MeasureColumn[] = [];
  for (let index = 0; index < width; index++) {
    const name = names[index] ?? '';
    const sample = rows
      .flatMap(({ cells }) => cells[index] || [])
      .slice(0, sampleRows)
      .filter((cell) => !isMissingValue(rawCellText(cell)));
    if (sample.length === 0) continue;
    const numbers = sample.filter((cell) => parseNumberCell(cell));
    const isNumeric = numbers.length * 2 >= sample.length;
    const isYear = numbers.every((cell) => /^(19|20)\d\d$/.test(rawCellText(cell))) && columnNameSuggests(name, 'year');
    const isId = columnNameSuggests(name, 'identifier') && !columnNameSuggests(name, 'quantity');
    const isCalendarPart = index < width - 1 && !/\d/.test(name) && columnNameSuggests(name, 'calendarPart');
    if (isNumeric && !isYear && !isId && !isCalendarPart) measures.push(readMeasure(index, name, rows, separator));
    else {
      labels.push(index);
      if (isId || sample.some((cell) => parseDateCell(rawCellText(cell)))) keys.push(index);
    }
  }
  return { names, rows, labels, keys, measures };
}

export function hasNumbers({ measures }: TableBody, row: number): boolean {
  return measures.some(({ values }) => !Number.isNaN(values[row]));
}

export function rowsWithNumbers(body: TableBody): number[] {
  return [...body.rows.keys()].filter((row) => hasNumbers(body, row));
}

/** -1 if there is none. */
export function lastRowWithNumbers(body: TableBody): number {
  return body.rows.findLastIndex((_, row) => hasNumbers(body, row));
}

/** Whether one of the row's labels names this kind of measure. */
export function isLabelledAs(body: TableBody, row: number, kind: NamedMeasureKind): boolean {
  return rowLabels(body, row).some((text) => findMeasureKind(text) === kind);
}

/** The texts of a row's label columns, blank ones included. */
export function rowLabels({ rows, labels }: TableBody, row: number): string[] {
  return labels.map((column) => rawCellText(rows[row]?.cells[column]));
}

/** Whether the row has a date or an id, as a record does and a summary does not. */
export function hasKey({ rows, keys }: TableBody, row: number): boolean {
  return keys.some((column) => /\d/.test(rawCellText(rows[row]?.cells[column])));
}

/** Whether a blank line comes before each row. Some programs write one after every row, which means nothing. */
export function findGaps(rows: readonly GridRow[]): boolean[] {
  const gaps = rows.map(({ afterBlank }, index) => index > 0 && afterBlank === true);
  return gaps.filter(Boolean).length > rows.length * 0.6 ? gaps.map(() => false) : gaps;
}

function readMeasure(index: number, name: string, rows: readonly GridRow[], separator?: string): MeasureColumn {
  const parsed = rows.map(({ cells }) => parseNumberCell(cells[index] ?? ''));
  const lacks = (mark: DecimalMark): boolean => parsed.some((number) => number && !number[mark]);
  const mark = lacks('point') || (separator === ';' && !lacks('comma')) ? 'comma' : 'point';
  const places = parsed.reduce((most, number) => Math.max(most, countDecimalPlaces(number?.[mark])), 0);
  return {
    index,
    values: parsed.map((number) => Number(number?.[mark])),
    step: 10 ** -places,
    mark,
    isSummable:
      !parsed.some((number) => number?.unit === '%') &&
      !columnNameSuggests(name, 'ratio') &&
      !columnNameSuggests(name, 'notSummable'),
  };
}
