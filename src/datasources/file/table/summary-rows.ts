import { readDate } from '../cells/dates.js';
import { isMissing, readNumber, type WrittenNumber } from '../cells/numbers.js';
import { type Mark, type Profile, scaleOf } from './profile.js';
import { filledIn, type RawCell, type Row, textOf } from './row.js';

/** A place in the table, with the sums of the data above it. */
interface Point {
  readonly above: readonly Readonly<Record<Mark, number>>[];
  readonly rowsAbove: number;
}

/** A row that may not be data. */
export interface Suspect extends Point {
  readonly row: Row;
}

export type Verdict = 'data' | 'total' | 'keptTotal' | 'footer';

const totalWord =
  'grand ?totals?|sub-? ?totals?|totals?|sum|summe|gesamt|合 *[计計]|[总總] *[计計]|小 *[计計]|汇总|总和|共计';
const plainLabel = new RegExp(`^(?:${totalWord}|average|平均值?)(?: ?[(（].*[)）])? ?[:：]?$`, 'i');
const longLabel =
  /^(?:(?:grand |sub-?)?total[ :]|合计|总计|小计)|(?: (?:sub-?)?total|合[计計]|[总總][计計]|小[计計]|汇总)[:：]?$/i;
const remark = /^(?:[*#※]|注|备注|说明|notes?\b|source\b)|[:：]|^\(?\d+ rows?\b|^共.*[条行]/i;

export function hasTotalLabel({ cells }: Row): boolean {
  return cells.some((cell, index) => index < 4 && typeof cell === 'string' && isLabel(cell));
}

/** Tells totals and footers from data. A label alone is not enough, since Total is also an oil company. */
export function judge(suspects: readonly Suspect[], profiles: readonly Profile[], rows: number): Verdict[] {
  const top = { above: [], rowsAbove: 0 };
  const end = { above: profiles.map(({ sums }) => sums), rowsAbove: rows };
  const described = profiles.flatMap(({ counts }, index) => (counts.text + counts.date > rows / 2 ? [index] : []));
  const totals: Suspect[] = [];
  const lastFull = suspects.findLastIndex(({ row }) => !isRemark(row, profiles));

  return suspects.map((suspect, index): Verdict => {
    const { row } = suspect;
    const atEnd = suspect.rowsAbove === rows;
    const details = described.filter((column) => isDetail(row.cells[column])).length;
    const figures = row.cells.map(readNumber);
    if (!hasTotalLabel(row)) {
      if (atEnd && index > lastFull) return 'footer';
      const isBare = atEnd && rows > 1 && described.length > 0 && details === 0;
      return isBare && shareAddingUp(figures, top, end) >= 0.5 ? 'total' : 'data';
    }

    const isPlain = row.cells.some((cell) => plainLabel.test(textOf(cell)));
    const lacksDetails = details < described.length - 1 || labelsNumbers(row, profiles);
    // A year's total reaches back over its months' totals, and a group's total may stand above the group.
    const spans: [Point, Point][] = [
      [top, suspect],
      [top, end],
      [suspect, suspects[index + 1] ?? end],
    ];
    for (const earlier of totals.slice(-40)) spans.push([earlier, suspect]);
    const adds = spans.some(([from, to]) => {
      const share = shareAddingUp(figures, from, to);
      if (lacksDetails) return share > 0;
      return share >= 0.5 && (isPlain || (details === 0 && to.rowsAbove - from.rowsAbove > 1));
    });
    if (!adds && !(isPlain && (lacksDetails || (atEnd && details === 0))))
      return isPlain || lacksDetails ? 'keptTotal' : 'data';
    totals.push(suspect);
    return 'total';
  });
}

/** Whether a row at the foot could be a total with no label, or a remark. */
export function isSparse(row: Row, width: number): boolean {
  return filledIn(row).length < width || row.cells.every((cell) => cell === '' || remark.test(textOf(cell)));
}

function isLabel(text: string): boolean {
  return text.length < 60 && (plainLabel.test(text) || longLabel.test(text));
}

function isDetail(cell: RawCell = ''): boolean {
  const text = textOf(cell);
  return text !== '' && !isLabel(text) && !isMissing(text);
}

function labelsNumbers({ cells }: Row, profiles: readonly Profile[]): boolean {
  return profiles.some(
    ({ counts }, index) => !counts.text && counts.number + counts.date > 0 && isLabel(textOf(cells[index])),
  );
}

function isRemark(row: Row, profiles: readonly Profile[]): boolean {
  const filled = filledIn(row);
  const [opening = ''] = filled.map(textOf);
  if (profiles.length < 2 || readNumber(opening) || readDate(opening)) return false;
  const { text = 0, number = 0, date = 0 } = profiles[row.cells.findIndex((cell) => cell !== '')]?.counts ?? {};
  const outOfPlace = filled.length === 1 && (text < number + date || (opening.length > 30 && profiles.length > 2));
  return outOfPlace || (remark.test(opening) && !filled.some((cell) => readNumber(cell)));
}

/** The share of a row's figures that are, as far as they are written out, their column's sum between two points. */
function shareAddingUp(figures: readonly (WrittenNumber | undefined)[], from: Point, to: Point): number {
  const adding = figures.filter((figure, index) =>
    (['point', 'comma'] as const).some((mark) => {
      const digits = figure?.[mark];
      const sum = (to.above[index]?.[mark] ?? 0) - (from.above[index]?.[mark] ?? 0);
      if (digits === undefined || sum === 0) return false;
      return Math.abs(Number(digits) - sum) <= 0.51 * 10 ** -scaleOf(digits) + Math.abs(sum) * 1e-11;
    }),
  );
  return adding.length / Math.max(figures.filter((figure) => figure && figure.unit !== '%').length, 1);
}
