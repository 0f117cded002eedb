import { parseDateCell } from '../cells/dates.js';
import { isMissingValue, type ParsedNumberCell, parseNumberCell } from '../cells/numbers.js';
import { countDecimalPlaces, type DecimalMark, type FileColumnProfile } from './column-profile.js';
import { type GridRow, nonEmptyCells, type RawCell, rawCellText } from './row.js';

/** A position in the table, with the column sums of the data rows above it. */
interface RunningTotals {
  readonly sumsAbove: readonly Readonly<Record<DecimalMark, number>>[];
  readonly rowsAbove: number;
}

/** A row that may be a total or a footer instead of data. */
export interface SummaryRowCandidate extends RunningTotals {
  readonly row: GridRow;
}

export type SummaryRowKind = 'data' | 'total' | 'keptTotal' | 'footer';

const totalWord =
  'grand ?totals?|sub-? ?totals?|totals?|sum|summe|gesamt|合 *[计計]|[总總] *[计計]|小 *[计計]|汇总|总和|共计';
const exactTotalLabel = new RegExp(`^(?:${totalWord}|average|平均值?)(?: ?[(（].*[)）])? ?[:：]?$`, 'i');
const partialTotalLabel =
  /^(?:(?:grand |sub-?)?total[ :]|合计|总计|小计)|(?: (?:sub-?)?total|合[计計]|[总總][计計]|小[计計]|汇总)[:：]?$/i;
const remarkPattern = /^(?:[*#※]|注|备注|说明|notes?\b|source\b)|[:：]|^\(?\d+ rows?\b|^共.*[条行]/i;

export function hasTotalLabel({ cells }: GridRow): boolean {
  return cells.some((cell, index) => index < 4 && typeof cell === 'string' && isTotalLabel(cell));
}

/** `East` of `East Total`. */
export function withoutTotalWord(label: string): string {
  return exactTotalLabel.test(label) ? '' : label.replace(partialTotalLabel, '').trim();
}

/** Tells totals and footers from data. A label alone is not enough, since Total is also an oil company. */
export function classifySummaryRows(
  candidates: readonly SummaryRowCandidate[],
  profiles: readonly FileColumnProfile[],
  rows: number,
): SummaryRowKind[] {
  const top = { sumsAbove: [], rowsAbove: 0 };
  const end = { sumsAbove: profiles.map(({ sums }) => sums), rowsAbove: rows };
  const descriptiveColumns = profiles.flatMap(({ counts }, index) =>
    counts.text + counts.date > rows / 2 ? [index] : [],
  );
  const totals: SummaryRowCandidate[] = [];
  const lastFull = candidates.findLastIndex(({ row }) => !isRemark(row, profiles));

  return candidates.map((candidate, index): SummaryRowKind => {
    const { row } = candidate;
    const atEnd = candidate.rowsAbove === rows;
    const details = descriptiveColumns.filter((column) => isDescriptiveValue(row.cells[column])).length;
    const numbers = row.cells.map(parseNumberCell);
    if (!hasTotalLabel(row)) {
      if (atEnd && index > lastFull) return 'footer';
      const isBare = atEnd && rows > 1 && descriptiveColumns.length > 0 && details === 0;
      return isBare && shareMatchingSums(numbers, top, end) >= 0.5 ? 'total' : 'data';
    }

    const isPlain = row.cells.some((cell) => exactTotalLabel.test(rawCellText(cell)));
    const lacksDetails = details < descriptiveColumns.length - 1 || hasLabelInNumericColumn(row, profiles);
    // A year's total covers rows above its monthly totals, and a group's total may be above the group.
    const spans: [RunningTotals, RunningTotals][] = [
      [top, candidate],
      [top, end],
      [candidate, candidates[index + 1] ?? end],
    ];
    for (const earlier of totals.slice(-40)) spans.push([earlier, candidate]);
    const matchesSums = spans.some(([from, to]) => {
      const share = shareMatchingSums(numbers, from, to);
      if (lacksDetails) return share > 0;
      return share >= 0.5 && (isPlain || (details === 0 && to.rowsAbove - from.rowsAbove > 1));
    });
    if (!matchesSums && !(isPlain && (lacksDetails || (atEnd && details === 0))))
      return isPlain || lacksDetails ? 'keptTotal' : 'data';
    totals.push(candidate);
    return 'total';
  });
}

/** Whether a row at the foot could be a total with no label, or a remark. */
export function mayBeFooterRow(row: GridRow, width: number): boolean {
  return (
    nonEmptyCells(row).length < width || row.cells.every((cell) => cell === '' || remarkPattern.test(rawCellText(cell)))
  );
}

function isTotalLabel(text: string): boolean {
  return text.length < 60 && (exactTotalLabel.test(text) || partialTotalLabel.test(text));
}

function isDescriptiveValue(cell: RawCell = ''): boolean {
  const text = rawCellText(cell);
  return text !== '' && !isTotalLabel(text) && !isMissingValue(text);
}

function hasLabelInNumericColumn({ cells }: GridRow, profiles: readonly FileColumnProfile[]): boolean {
  return profiles.some(
    ({ counts }, index) => !counts.text && counts.number + counts.date > 0 && isTotalLabel(rawCellText(cells[index])),
  );
}

function isRemark(row: GridRow, profiles: readonly FileColumnProfile[]): boolean {
  const filled = nonEmptyCells(row);
  const [opening = ''] = filled.map(rawCellText);
  if (profiles.length < 2 || parseNumberCell(opening) || parseDateCell(opening)) return false;
  const { text = 0, number = 0, date = 0 } = profiles[row.cells.findIndex((cell) => cell !== '')]?.counts ?? {};
  const outOfPlace = filled.length === 1 && (text < number + date || (opening.length > 30 && profiles.length > 2));
  return outOfPlace || (remarkPattern.test(opening) && !filled.some((cell) => parseNumberCell(cell)));
}

/**
 * The fraction of a row's numbers that equal their column's sum between two positions, to the precision they are
 * written in.
 */
function shareMatchingSums(
  numbers: readonly (ParsedNumberCell | undefined)[],
  from: RunningTotals,
  to: RunningTotals,
): number {
  const adding = numbers.filter((parsed, index) =>
    (['point', 'comma'] as const).some((mark) => {
      const digits = parsed?.[mark];
      const sum = (to.sumsAbove[index]?.[mark] ?? 0) - (from.sumsAbove[index]?.[mark] ?? 0);
      if (digits === undefined || sum === 0) return false;
      return Math.abs(Number(digits) - sum) <= 0.51 * 10 ** -countDecimalPlaces(digits) + Math.abs(sum) * 1e-11;
    }),
  );
  return adding.length / Math.max(numbers.filter((parsed) => parsed && parsed.unit !== '%').length, 1);
}
