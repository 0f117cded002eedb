import { addToGroup } from '../../../../base/group-by.js';
import { hasNumbers, rowLabels, rowsWithNumbers, type TableBody } from '../table-body.js';
import type { RowMark, RowMarks } from './row-marks.js';
import {
  convincingOdds,
  createRunningSum,
  type FoundTotals,
  isAllZero,
  oddsAgainstChance,
  type SumRow,
  summableMeasures,
  sumWithoutRange,
} from './row-sums.js';

/** Each round finds one more level of nested totals. */
const maxLevels = 6;
/** How often each row may be added on average, which keeps the time linear when many marked rows are no totals. */
const additionsPerRow = 40;

/**
 * Finds the marked rows that sum the rows next to them. Rows of one style are judged together: in an export where many
 * rows lack a city, the few that equal a sum do so by chance.
 */
export function findMarkedTotals(body: TableBody, marks: RowMarks, depths: readonly number[]): FoundTotals {
  const found = findSums(body, marks, depths);
  const styles = new Map<string, number[]>();
  for (const [row, mark] of marks.entries()) if (mark) addToGroup(styles, mark.style, row);
  const dataRows = rowsWithNumbers(body).filter((row) => !found.has(row)).length;
  const measures = summableMeasures(body);
  const judged = [...styles.values()].map((rows): Partial<FoundTotals> => {
    const { by, lacksLabel } = marks[rows[0] ?? 0] as RowMark;
    const sums = rows.flatMap((row) => found.get(row) ?? []);
    const ofSeveral = sums.filter(({ row, parts }) => parts > 1 && !isAllZero(measures, row));
    const ofAll = ofSeveral.filter(({ parts }) => parts === dataRows);
    const isMost = sums.length >= rows.length * 0.75;
    if (by === 'formula') return { totals: rows.map((row) => found.get(row) ?? sumWithoutRange(row, 0)) };
    if (by === 'label') return { totals: lacksLabel || ofSeveral.length > 0 || found.size > sums.length ? sums : [] };
    // A parent with one part is often a formula that copies it.
    const copied = sums.filter(({ row }) => body.rows[row]?.derived?.length);
    if (by === 'depth') return { totals: isMost || ofSeveral.length > 0 ? sums : copied };
    const areOnOneSide = new Set(ofSeveral.map(({ row, first }) => row < first)).size === 1;
    const coversAll =
      areOnOneSide && ofSeveral.length > 1 && sums.reduce((count, { parts }) => count + parts, 0) >= dataRows;
    const isGrouped = coversAll && ofSeveral.every((sum) => ofAll.includes(sum) || hasOneOuterLabel(body, sum, found));
    const isConvincing = by !== 'blanks' || isGrouped || oddsAgainstChance(measures, ofSeveral) >= convincingOdds;
    if (isMost && sums.length > 1 && ofSeveral.length > 0 && isConvincing) return { totals: sums };
    const isUnlikely = (sum: SumRow): boolean =>
      rows.length === 1 && sum.parts > 2 && body.keys.length === 0 && oddsAgainstChance(measures, [sum]) >= 100;
    const isBare = ({ row }: SumRow): boolean =>
      !rowLabels(body, row).some(Boolean) && !measures.every(({ values }) => isSmallCount(values[row]));
    if (ofAll.some((sum) => by !== 'blanks' || isUnlikely(sum) || isBare(sum))) return { totals: ofAll };
    // A running total may include rows from before the sheet's first.
    const lacksKeys = (row: number): boolean => body.keys.every((column) => !body.rows[row]?.cells[column]);
    if (by === 'wholeLabel' && body.keys.length > 0 && rows.every(lacksKeys))
      return { doubtful: rows.map((row) => sumWithoutRange(row, 0)) };
    if (isMost && sums.length > 1) return { doubtful: sums };
    return { doubtful: sums.length * 2 >= rows.length ? ofSeveral : [] };
  });
  return {
    totals: judged.flatMap(({ totals = [] }) => totals),
    doubtful: judged.flatMap(({ doubtful = [] }) => doubtful),
  };
}

/** Whether its parts are a group by their labels too: all have the same first label, or leave it blank. */
function hasOneOuterLabel(body: TableBody, { first, last }: SumRow, sums: ReadonlyMap<number, SumRow>): boolean {
  const labels = body.rows
    .slice(first, last + 1)
    .map((_, at) => !sums.has(first + at) && rowLabels(body, first + at)[0]);
  return body.labels.length > 1 && new Set(labels.filter(Boolean)).size <= 1;
}

/** A few small counts often add up by chance. */
function isSmallCount(value: number = 0): boolean {
  return !value || (Number.isInteger(value) && Math.abs(value) <= 10);
}

function findSums(body: TableBody, marks: RowMarks, depths: readonly number[]): Map<number, SumRow> {
  const measures = summableMeasures(body);
  const isFigure = body.rows.map((_, row) => hasNumbers(body, row));
  const found = new Map<number, SumRow>();
  let additions = body.rows.length * additionsPerRow + 100_000;

  function findParts(row: number, direction: 1 | -1, round: number): SumRow | undefined {
    const { by, style } = marks[row] as RowMark;
    const sum = createRunningSum(measures);
    let parts = 0;
    for (let at = row + direction; at >= 0 && at < isFigure.length && additions-- > 0; at += direction) {
      if (by === 'depth' && (depths[at] ?? 0) <= (depths[row] ?? 0)) break;
      if (marks[at]?.style === style && (round === 0 || (by === 'blanks' && !found.has(at)))) break;
      if (!isFigure[at] || found.has(at) || (round === 0 && marks[at])) continue;
      sum.add(at);
      parts++;
      const next = at + direction;
      const isEnd =
        by === 'depth'
          ? (depths[next] ?? 0) <= (depths[row] ?? 0)
          : marks[next] !== undefined || body.rows[Math.max(at, next)]?.afterBlank || (by === 'label' && parts > 1);
      if ((isEnd || !isFigure[next]) && sum.equals(row))
        return {
          row,
          first: Math.min(row + direction, at),
          last: Math.max(row + direction, at),
          parts,
          unequal: sum.unequalMeasures(row),
        };
    }
    return undefined;
  }

  // The first round takes every marked row for a total, and looks only as far as the next of the same style. Later
  // rounds look further, and count the marked rows that did not add up as data.
  const directions = new Map<string, 1 | -1>();
  for (let round = 0; round < maxLevels; round++) {
    const before = found.size;
    for (const [row, mark] of marks.entries()) {
      if (!mark || found.has(row)) continue;
      // A group's name is usually above its parts, and a row that says "total" below them.
      const usual = directions.get(mark.style) ?? (mark.by === 'label' || mark.by === 'formula' ? -1 : 1);
      const sum = findParts(row, usual, round) ?? findParts(row, usual === 1 ? -1 : 1, round);
      if (sum && sum.parts > 1) directions.set(mark.style, sum.first > row ? 1 : -1);
      if (sum) found.set(row, sum);
    }
    if (round > 0 && found.size === before) break;
  }
  return found;
}
