import { readDate } from '../cells/dates.js';
import { isMissing, readNumber } from '../cells/numbers.js';
import { type Mark, type Profile, scaleOf } from './profile.js';
import { filledIn, type RawCell, type Row, textOf } from './row.js';

type Sums = readonly Readonly<Record<Mark, number>>[];

/** A row that may not be data, with the sums of the data above it. */
export interface Suspect {
  readonly row: Row;
  readonly above: Sums;
  readonly rowsAbove: number;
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
  const whole = profiles.map(({ sums }) => sums);
  const described = profiles.flatMap(({ counts }, index) => (counts.text + counts.date > rows / 2 ? [index] : []));
  const totals: Suspect[] = [];
  const lastFull = suspects.findLastIndex(({ row }) => !isRemark(row, profiles));

  return suspects.map((suspect, index): Verdict => {
    const { row, above, rowsAbove } = suspect;
    const atEnd = rowsAbove === rows;
    const labelled = hasTotalLabel(row);
    if (!labelled && atEnd && index > lastFull) return 'footer';

    const details = described.filter((column) => isDetail(row.cells[column]));
    // A year's total reaches back over its months' totals, and a group's total may stand above the group.
    const spans: [Sums, Sums][] = [
      [[], above],
      [[], whole],
      [above, suspects[index + 1]?.above ?? whole],
    ];
    for (const earlier of totals.slice(-40)) spans.push([earlier.above, above]);
    const adds = spans.some(([from, to]) => addsUp(row, from, to));
    const isPlain = row.cells.some((cell) => plainLabel.test(textOf(cell)));
    const sparse = details.length < described.length - 1 || labelsNumbers(row, profiles);
    const isTotal = labelled
      ? (adds && (sparse || details.length === 0)) || (isPlain && details.length === 0 && (sparse || atEnd))
      : atEnd && rows > 1 && described.length > 0 && details.length === 0 && addsUp(row, [], whole);
    if (isTotal) totals.push(suspect);
    return isTotal ? 'total' : labelled && (sparse || (isPlain && details.length === 0)) ? 'keptTotal' : 'data';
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

/** Whether some figure of the row is the sum of its column between two points, as far as it is written out. */
function addsUp({ cells }: Row, from: Sums, to: Sums): boolean {
  return cells.some((cell, index) =>
    (['point', 'comma'] as const).some((mark) => {
      const digits = readNumber(cell)?.[mark];
      const sum = (to[index]?.[mark] ?? 0) - (from[index]?.[mark] ?? 0);
      const slack = 0.51 * 10 ** -scaleOf(digits) + Math.abs(sum) * 1e-11;
      return digits !== undefined && sum !== 0 && Math.abs(Number(digits) - sum) <= slack;
    }),
  );
}
