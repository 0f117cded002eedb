import { columnNameSuggests } from '../../../text/column-name-hints.js';
import {
  findPeriodInName,
  finestPeriodUnit,
  type PeriodHeading,
  parsePeriodHeading,
  periodUnits,
} from '../cells/periods.js';
import type { ImportNote } from '../import-summary.js';
import { type GridRow, hasChineseText } from '../table/row.js';
import { hasTotalLabel } from '../table/summary-rows.js';
import { periodColumns } from './period-columns.js';
import type { MeasureColumn, TableBody } from './table-body.js';
import { isRoundedSum } from './totals/row-sums.js';

interface PeriodColumn {
  readonly index: number;
  readonly period: PeriodHeading;
  /** What is left of its heading: `revenue` of `2026 H1 revenue`. */
  readonly measure: string;
}

/**
 * Turns periods across columns into rows. `paths` has each column's headings from the top down, and `titles` may name
 * the year and the measure. Undefined if the table has no such columns, or another amount that would be repeated.
 */
export function unpivotPeriods(
  body: TableBody,
  paths: readonly (readonly string[])[],
  titles: readonly string[],
): { names: string[]; rows: GridRow[]; notes: ImportNote[] } | undefined {
  // Q1 to Q9 are the questions of a survey.
  if (body.names.some((name) => /^[QH]([5-9]|\d\d)$/i.test(name))) return undefined;
  const dated = paths.flatMap((path, index) => (body.labels.includes(index) ? [] : parseColumnHeading(path, index)));
  const unit = periodUnits.find((each) => dated.some(({ period }) => period[each] !== undefined));
  const finest = dated.filter(({ period }) => finestPeriodUnit(period) === unit);
  const columns = finest.filter(({ measure }) => finest.filter((other) => other.measure === measure).length > 1);
  const keyOf = ({ period }: PeriodColumn): string => periodUnits.map((each) => period[each]).join();
  const isRepeated = new Set(columns.map((column) => keyOf(column) + column.measure)).size < columns.length;
  const isMoved = ({ index }: { index: number }): boolean => columns.some((column) => column.index === index);
  const moved = body.measures.filter(isMoved);
  if (moved.length === 0 || isRepeated) return undefined;

  const measures = [...new Set(columns.map(({ measure }) => measure))];
  const series = measures.map((name) =>
    moved.filter(({ index }) => columns.some((column) => column.index === index && column.measure === name)),
  );
  const others = body.measures.filter((measure) => !isMoved(measure));
  const totals = others.filter(
    (other) =>
      hasTotalLabel({ line: 0, cells: paths[other.index] ?? [] }) ||
      [...series, moved].some((parts) => sumsAdjacentColumns(other, parts)),
  );
  if (others.some((other) => other.isSummable && !totals.includes(other))) return undefined;

  const kept = [...body.names.keys()].filter(
    (index) => !isMoved({ index }) && !totals.some((total) => total.index === index),
  );
  const isChinese = hasChineseText([...body.names, ...titles]);
  const year = titles.map((title) => findPeriodInName(title)?.period.year).find(Boolean);
  const periods = [...new Map(columns.map((column) => [keyOf(column), column.period]))];
  const added = periodColumns(
    periods.map(([, period]) => period),
    isChinese,
    year,
  );
  const sources = periods.map(([key]) =>
    measures.map((name) => columns.find((column) => keyOf(column) === key && column.measure === name)?.index ?? -1),
  );
  const rows = body.rows.flatMap(({ line, cells }) =>
    sources.flatMap((indexes, at) => {
      const values = indexes.map((index) => cells[index] ?? '');
      const labels = kept.map((index) => cells[index] ?? '');
      return values.some(Boolean) ? [{ line, cells: [...labels, ...(added.cells[at] ?? []), ...values] }] : [];
    }),
  );
  const fallback = findMeasureWord(titles) ?? (isChinese ? '数值' : 'value');
  const dropped = totals.map(({ index }) => body.names[index] ?? '');
  return {
    names: [
      ...kept.map((index) => body.names[index] ?? ''),
      ...added.names,
      ...measures.map((name) => name || fallback),
    ],
    rows,
    notes: [
      { kind: 'layout', what: 'periods', columns: added.names },
      ...(dropped.length > 0 ? [{ kind: 'layout', what: 'totalColumns', columns: dropped } as const] : []),
    ],
  };
}

function parseColumnHeading(path: readonly string[], index: number): PeriodColumn[] {
  const words: string[] = [];
  let period: PeriodHeading = {};
  for (const heading of path) {
    const whole = parsePeriodHeading(heading);
    // An export's `sales_2025` and `2025 population` are the names of its fields.
    const part = whole || heading.includes('_') ? undefined : findPeriodInName(heading);
    const isPart = part !== undefined && finestPeriodUnit(part.period) !== 'year';
    period = { ...period, ...(isPart ? part.period : whole) };
    if (!whole) words.push(isPart ? part.rest : heading);
  }
  return finestPeriodUnit(period) ? [{ index, period, measure: words.join(' ') }] : [];
}

/** Whether it is the sum of all the parts, or of some that end or start beside it, in every row that has a number. */
function sumsAdjacentColumns(total: MeasureColumn, parts: readonly MeasureColumn[]): boolean {
  const left = parts.filter(({ index }) => index < total.index).toReversed();
  const right = parts.filter(({ index }) => index > total.index);
  const runs = [left, right].flatMap((side) => side.map((_, at) => side.slice(0, at + 1)));
  return runs.some(
    (run) =>
      run.length > 1 &&
      total.values.every((value, row) => {
        const sum = run.reduce((sofar, { values }) => sofar + (values[row] || 0), 0);
        return Number.isNaN(value) || isRoundedSum(value, sum, run.length, total.step);
      }),
  );
}

/** `revenue` of the title "Monthly revenue by store". */
function findMeasureWord(titles: readonly string[]): string | undefined {
  const words = titles.flatMap((title) => title.match(/[a-z]+|\p{Script=Han}{2}额|收入|利润|成本|费用|销量/giu) ?? []);
  return words.find((word) => hasChineseText([word]) || columnNameSuggests(word, 'quantity'));
}
