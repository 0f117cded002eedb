import { parseDateCell } from '../../cells/dates.js';
import type { ChooseReading } from '../../readings.js';
import { hasNumbers, lastRowWithNumbers, rowLabels, rowsWithNumbers, type TableBody } from '../table-body.js';
import { findDerivedRows } from './derived-rows.js';
import { findEdgeRows } from './edge-rows.js';
import { findMarginTotals } from './margin-totals.js';
import { findMarkedTotals } from './marked-totals.js';
import { findParentTotals } from './parent-totals.js';
import { findRowMarks, isBreakdownLabel } from './row-marks.js';
import { isSumOf, type SumRow, summableMeasures, sumWithoutRange } from './row-sums.js';
import { findRunningTotals, findTotalsByKind } from './running-totals.js';
import { findUnlikelySums, findUnmarkedTotals } from './unmarked-totals.js';
import { findUnprovedTotals } from './unproved-totals.js';

/** The rows that would be counted twice, by their indexes. */
export interface RepeatedAmounts {
  /** Proved by the sheet itself. */
  readonly totals: readonly SumRow[];
  /** Totals only if a person has chosen so. */
  readonly doubtful: readonly number[];
  readonly chosen: readonly number[];
  /** Some rows are others less further ones, so the rows are not all of one kind. */
  readonly hasDifferences: boolean;
  /** Rows that give some of the parts of the row above them. */
  readonly breakdowns: readonly number[];
}

export function findRepeatedAmounts(
  body: TableBody,
  depths: readonly number[],
  choose: ChooseReading,
): RepeatedAmounts {
  if (body.measures.length === 0)
    return { totals: [], doubtful: [], chosen: [], hasDifferences: false, breakdowns: [] };
  const marks = findRowMarks(body, depths);
  const marked = findMarkedTotals(body, marks, depths);
  const isInner = ({ row }: SumRow): boolean => row > 0 && row < lastRowWithNumbers(body);
  const hasSubtotals = marked.totals.some(isInner);
  const unmarked = hasSubtotals
    ? { totals: findGrandTotal(body, marked.totals), doubtful: [] }
    : findUnmarkedTotals(body, marks);
  const totals = new Map([...marked.totals, ...unmarked.totals].map((sum) => [sum.row, sum]));
  for (const sum of [...findParentTotals(body), ...findMarginTotals(body, marks)])
    if (!totals.has(sum.row)) totals.set(sum.row, sum);
  for (const sum of findTotalsByKind(body, marks, totals)) totals.set(sum.row, sum);
  const running = findRunningTotals(body, marks, totals);
  // They name no group, and say nothing about the rows after them.
  const carried = running.totals.map(({ row }) => sumWithoutRange(row, 0));
  for (const sum of carried) totals.set(sum.row, sum);
  const unproved = [...marked.doubtful, ...unmarked.doubtful, ...running.doubtful];
  // Read the other way, the parts of one doubtful total could seem to be totals too.
  if (unmarked.doubtful.length === 0) unproved.push(...findUnlikelySums(body, totals));
  const { others, ...derived } = findDerivedRows(body, totals);
  // The last part of a total above is always that total less the other parts.
  const differences = derived.differences.filter((row) => !unproved.some((sum) => sum.row < row && sum.last === row));
  const sums = new Map([...totals, ...unproved.map((sum) => [sum.row, sum] as const)]);
  const workedOut = new Set([
    ...unproved.map(({ row }) => row),
    ...differences,
    ...others,
    ...findUnprovedTotals(body, marks, totals),
  ]);
  // A row that a later total includes may be data, as "Others" is after "Top 3", so it is asked about by itself.
  const isIncluded = (row: number): boolean =>
    !workedOut.has(row) && [...sums.values()].some(({ first, last }) => first < row && row <= last);
  const doubtful = [...new Set([...workedOut, ...findEdgeRows(body, sums)])]
    .filter((row) => !totals.has(row))
    .sort((a, b) => a - b);
  const place = (row: number): { line?: number; value?: string } => ({
    line: body.rows[row]?.line,
    value: rowLabels(body, row).find((text) => text && !parseDateCell(text)) ?? rowLabels(body, row).find(Boolean),
  });
  const chosen = [doubtful.filter((row) => !isIncluded(row)), doubtful.filter(isIncluded)].flatMap((rows) =>
    rows[0] !== undefined && choose({ kind: 'total', ...place(rows[0]) }, ['data', 'total']) === 'total' ? rows : [],
  );

  const nested = findNestedRows(body, depths, totals);
  const unnamed = nested.find((row) => !isBreakdownLabel(place(row).value ?? ''));
  const isBreakdown =
    unnamed === undefined ||
    isBreakdownLabel(place(nested[0] ?? 0).value ?? '') ||
    choose({ kind: 'breakdown', ...place(unnamed) }, ['data', 'breakdown']) === 'breakdown';
  const further = findFurtherParts(body, nested, totals);
  const areParts =
    further[0] !== undefined &&
    choose({ kind: 'breakdown', ...place(further[0]) }, ['data', 'breakdown']) === 'breakdown';
  const breakdowns = [...(isBreakdown ? nested : []), ...(areParts ? further : [])];
  return { totals: [...totals.values()], doubtful, chosen, hasDifferences: differences.length > 0, breakdowns };
}

/** 其中 is written only before the first part, so the next rows may be parts too, while they fit into the whole. */
function findFurtherParts(body: TableBody, nested: readonly number[], totals: ReadonlyMap<number, SumRow>): number[] {
  const [{ values = [] } = {}] = summableMeasures(body);
  const isNested = new Set(nested);
  const opensList = (row: number): boolean =>
    !body.rows[row]?.indents?.some(Boolean) &&
    rowLabels(body, row).some((text) => isBreakdownLabel(text) && /[:：]/.test(text));
  return nested.filter(opensList).flatMap((first) => {
    const parts: number[] = [];
    let rest = (values[first - 1] ?? 0) - (values[first] ?? 0);
    for (let row = first + 1; !totals.has(row) && !isNested.has(row) && !isNested.has(row + 1); row++) {
      rest -= values[row] ?? Number.NaN;
      if (!(rest >= 0)) break;
      parts.push(row);
    }
    return parts;
  });
}

/** In a table that has subtotals, a first or last row that sums all the others is no chance. */
function findGrandTotal(body: TableBody, subtotals: readonly SumRow[]): SumRow[] {
  const known = new Set(subtotals.map(({ row }) => row));
  const rows = rowsWithNumbers(body).filter((row) => !known.has(row));
  const ends = [
    { row: rows[0] ?? 0, parts: rows.slice(1) },
    { row: rows.at(-1) ?? 0, parts: rows.slice(0, -1) },
  ];
  const isPart = (row: number): boolean => subtotals.some(({ first, last }) => first <= row && row <= last);
  return ends
    .filter(({ row, parts }) => parts.length > 1 && !isPart(row) && isSumOf(summableMeasures(body), row, parts))
    .map(({ row, parts }) => ({ row, first: parts[0] ?? row, last: parts.at(-1) ?? row, parts: parts.length }));
}

/** Rows that are indented below a larger one, which they do not add up to. */
function findNestedRows(body: TableBody, depths: readonly number[], totals: ReadonlyMap<number, SumRow>): number[] {
  const nested: number[] = [];
  let parent: number | undefined;
  for (const [row, depth] of depths.entries()) {
    if (totals.has(row) || !hasNumbers(body, row)) parent = undefined;
    // One space before a name is a slip of the hand.
    else if (parent === undefined || depth <= (depths[parent] ?? 0) || depth === (depths[parent] ?? 0) + 1)
      parent = row;
    else nested.push(row);
  }
  return nested;
}
