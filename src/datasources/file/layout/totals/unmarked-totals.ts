import { hasKey, type MeasureColumn, rowsWithNumbers, type TableBody } from '../table-body.js';
import type { RowMarks } from './row-marks.js';
import {
  convincingOdds,
  createRunningSum,
  type FoundTotals,
  isAllZero,
  isSumOf,
  oddsAgainstChance,
  type SumRow,
  summableMeasures,
} from './row-sums.js';
import { findUnevenGroups } from './uneven-groups.js';

const maxLevels = 4;

/**
 * Finds totals that look like any other row, as in a pivot table saved as CSV. They count only if every row of the
 * table belongs to a group that adds up. Groups that chance could give are only `doubtful`.
 */
export function findUnmarkedTotals(body: TableBody, marks: RowMarks): FoundTotals {
  const none = { totals: [], doubtful: [] };
  // Rows that each have a date, an id or many details are records.
  if (body.labels.length === 0 || body.labels.length > 2 || body.keys.length > 0) return none;
  const measures = summableMeasures(body);
  const figures = rowsWithNumbers(body);
  const ends = [figures[0] ?? 0, figures.at(-1) ?? 0];
  const marked = ends.filter((row) => marks[row] && marks[row].by !== 'depth');
  const named = marked.filter((row) => marks[row]?.by !== 'blanks');
  const without = (left: readonly number[]): number[] => figures.filter((row) => !left.includes(row));
  if (marked.some((row) => isSumOf(measures, row, without(marked)))) return none;

  // A grand total may be at either end, whichever side of their parts the subtotals are on.
  for (const row of ends) {
    const rows = without([row]);
    const groups = findGroups(measures, rows);
    const grand = { row, first: rows[0] ?? 0, last: rows.at(-1) ?? 0, parts: groups?.leaves.length ?? 0 };
    if (!groups || groups.sums.length + Number(named.includes(row)) < 2 || !isSumOf(measures, row, groups.leaves))
      continue;
    const sums = [...groups.sums, grand];
    const isSure = named.includes(row) || oddsAgainstChance(measures, groups.ofSeveral) >= convincingOdds;
    return isSure ? { totals: sums, doubtful: [] } : { totals: [], doubtful: sums };
  }
  const groups = findGroups(measures, without(marked)) ?? findGroups(measures, figures);
  if (!groups) return findUnevenTotals(measures, without(marked), named);
  const { sums, ofSeveral, leaves } = groups;
  const odds = oddsAgainstChance(measures, ofSeveral);
  if (body.labels.length === 1 && ofSeveral.length > 1 && odds >= convincingOdds) return { totals: sums, doubtful: [] };
  // 100, 200 and 300 are three plain rows.
  return odds >= (leaves.length > 2 ? 5 : 10) ? { totals: [], doubtful: sums } : none;
}

/**
 * The rows that no rule has placed, but that equal the sum of their neighbours more exactly than chance would give in a
 * table of this length. A record needs far higher odds.
 */
export function findUnlikelySums(body: TableBody, totals: ReadonlyMap<number, SumRow>): SumRow[] {
  const measures = summableMeasures(body);
  const rows = rowsWithNumbers(body).filter((row) => !totals.has(row));
  const surprise = (sum: SumRow): number =>
    oddsAgainstChance(measures, [sum]) / rows.length / (hasKey(body, sum.row) ? convincingOdds : 10);
  return [rows, rows.toReversed()].flatMap((order) => {
    const sums = findUnevenGroups(measures, order, 2).filter((sum) => surprise(sum) > 1);
    return sums.reduce((odds, sum) => odds * surprise(sum), 1) >= 20 ? sums : [];
  });
}

/** Groups of unequal depth are proved by a grand total that only they explain. Without one they are doubtful. */
function findUnevenTotals(
  measures: readonly MeasureColumn[],
  rows: readonly number[],
  grandTotals: readonly number[],
): FoundTotals {
  const readings = [2, 1].flatMap((minParts) =>
    [rows.toReversed(), rows].map((order) => findUnevenGroups(measures, order, minParts)),
  );
  for (const sums of readings) {
    const summed = new Set(sums.map(({ row }) => row));
    const leaves = rows.filter((row) => !summed.has(row));
    const row = grandTotals.find((each) => isSumOf(measures, each, leaves));
    if (row !== undefined && sums.some(({ parts }) => parts > 1))
      return {
        totals: [...sums, { row, first: rows[0] ?? 0, last: rows.at(-1) ?? 0, parts: leaves.length }],
        doubtful: [],
      };
  }
  const isLikely = (sums: readonly SumRow[]): boolean =>
    sums.length > 1 &&
    sums.reduce((covered, { parts }) => covered + parts + 1, 0) >= rows.length * 0.75 &&
    oddsAgainstChance(measures, sums) > 4 ** sums.length;
  return { totals: [], doubtful: readings.slice(0, 2).find(isLikely) ?? [] };
}

function findGroups(
  measures: readonly MeasureColumn[],
  rows: readonly number[],
): { sums: SumRow[]; ofSeveral: SumRow[]; leaves: number[] } | undefined {
  for (let levels = maxLevels; levels > 0; levels--)
    for (const order of [rows, rows.toReversed()]) {
      // Exact sums come first, since rounding could end a group before its last small part.
      const sums =
        splitIntoGroups(measures, order, levels, false) ?? splitIntoGroups(measures, order, levels, true) ?? [];
      const ofSeveral = sums.filter(({ row, parts }) => parts > 1 && !isAllZero(measures, row));
      const summed = new Set(sums.map(({ row }) => row));
      if (ofSeveral.length > 0) return { sums, ofSeveral, leaves: rows.filter((row) => !summed.has(row)) };
    }
  return undefined;
}

/** Reads the rows as totals that are each followed by their parts, all nested equally deep. */
function splitIntoGroups(
  measures: readonly MeasureColumn[],
  order: readonly number[],
  levels: number,
  mayRound: boolean,
): SumRow[] | undefined {
  const sums: SumRow[] = [];
  let next = 0;

  function takeGroup(level: number): boolean {
    const row = order[next++];
    if (row === undefined || level === 0) return row !== undefined;
    const start = order[next] ?? row;
    const sum = createRunningSum(measures, mayRound);
    const isZeroPart = (): boolean => level === 1 && next < order.length && isAllZero(measures, order[next] ?? 0);
    let parts = 0;
    while (!sum.equals(row) || isZeroPart()) {
      const part = order[next] ?? 0;
      if (!takeGroup(level - 1)) return false;
      sum.add(part);
      parts++;
    }
    const end = order[next - 1] ?? row;
    sums.push({
      row,
      first: Math.min(start, end),
      last: Math.max(start, end),
      parts,
      unequal: sum.unequalMeasures(row),
    });
    return true;
  }

  while (next < order.length) if (!takeGroup(levels)) return undefined;
  return sums;
}
