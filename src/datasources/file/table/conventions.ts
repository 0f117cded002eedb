import { rejectFile } from '../limits.js';
import type { CellSample, DecimalMark, FileColumnProfile } from './column-profile.js';

type DateOrder = 'dayFirst' | 'monthFirst';

/** Hints from the rest of the file, used when a column's own values do not decide its number or date format. */
export interface FormatHints {
  readonly profiles: readonly FileColumnProfile[];
  /** What the file's separator or language implies. */
  readonly defaultDecimalMark?: DecimalMark;
  /** True for locales where 24-01-15 commonly means 15 January 2024. */
  readonly yearMayComeFirst: boolean;
}

interface ConventionChoice<T> {
  readonly choice: T;
  /** An ambiguous value, set when the choice was made from hints. */
  readonly assumedFor?: CellSample;
}

export function chooseDecimalMark(
  name: string,
  { first }: FileColumnProfile,
  { profiles, defaultDecimalMark }: FormatHints,
): ConventionChoice<DecimalMark> {
  const { point, comma, eitherMark } = first;
  if (point && comma)
    rejectFile(
      `${describeCell(name, point)} has a decimal point, but line ${comma.line} (${comma.value}) a decimal comma. Use one.`,
    );
  if (point || comma || !eitherMark) return { choice: comma ? 'comma' : 'point' };
  const shown = conventionsUsedBy(profiles, ['point', 'comma']);
  const choice = shown.length > 1 ? undefined : (shown[0] ?? defaultDecimalMark);
  if (choice) return { choice, assumedFor: eitherMark };
  return rejectFile(
    `${describeCell(name, eitherMark)} could have a decimal mark or a thousands separator. ` +
      'Save the file as XLSX, or write it with no thousands separator or with a fourth decimal.',
  );
}

export function chooseDateOrder(
  name: string,
  { first }: FileColumnProfile,
  { profiles }: FormatHints,
): ConventionChoice<DateOrder> {
  const { dayFirst, monthFirst, eitherOrder } = first;
  const fix = 'Write the dates year first, like 2024-01-31.';
  if (dayFirst && monthFirst)
    rejectFile(
      `${describeCell(name, dayFirst)} has the day first, but line ${monthFirst.line} (${monthFirst.value}) the month. ${fix}`,
    );
  if (dayFirst || monthFirst || !eitherOrder) return { choice: monthFirst ? 'monthFirst' : 'dayFirst' };
  const [choice, other] = conventionsUsedBy(profiles, ['dayFirst', 'monthFirst']);
  if (choice && !other) return { choice, assumedFor: eitherOrder };
  return rejectFile(`${describeCell(name, eitherOrder)} could have the day or the month first. ${fix}`);
}

/** Text columns are ignored: there, 1.5 may be a version and 1,2 a list. */
function conventionsUsedBy<T extends DecimalMark | DateOrder>(
  profiles: readonly FileColumnProfile[],
  conventions: readonly T[],
): T[] {
  return conventions.filter((convention) => profiles.some(({ first, counts }) => first[convention] && !counts.text));
}

export function describeCell(column: string, { line, value }: CellSample): string {
  return `Line ${line}, column "${column}": ${value}`;
}
