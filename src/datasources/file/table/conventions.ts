import { Problem } from '../../../base/problem.js';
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
    throw new Problem('decimal_marks_mixed', {
      ...cellParameters(name, point),
      otherLine: comma.line,
      otherValue: comma.value,
    });
  if (point || comma || !eitherMark) return { choice: comma ? 'comma' : 'point' };
  const shown = conventionsUsedBy(profiles, ['point', 'comma']);
  const choice = shown.length > 1 ? undefined : (shown[0] ?? defaultDecimalMark);
  if (choice) return { choice, assumedFor: eitherMark };
  throw new Problem('decimal_mark_unclear', cellParameters(name, eitherMark));
}

export function chooseDateOrder(
  name: string,
  { first }: FileColumnProfile,
  { profiles }: FormatHints,
): ConventionChoice<DateOrder> {
  const { dayFirst, monthFirst, eitherOrder } = first;
  if (dayFirst && monthFirst)
    throw new Problem('date_orders_mixed', {
      ...cellParameters(name, dayFirst),
      otherLine: monthFirst.line,
      otherValue: monthFirst.value,
    });
  if (dayFirst || monthFirst || !eitherOrder) return { choice: monthFirst ? 'monthFirst' : 'dayFirst' };
  const [choice, other] = conventionsUsedBy(profiles, ['dayFirst', 'monthFirst']);
  if (choice && !other) return { choice, assumedFor: eitherOrder };
  throw new Problem('date_order_unclear', cellParameters(name, eitherOrder));
}

/** Text columns are ignored: there, 1.5 may be a version and 1,2 a list. */
function conventionsUsedBy<T extends DecimalMark | DateOrder>(
  profiles: readonly FileColumnProfile[],
  conventions: readonly T[],
): T[] {
  return conventions.filter((convention) => profiles.some(({ first, counts }) => first[convention] && !counts.text));
}

export function cellParameters(
  column: string,
  { line, value }: CellSample,
): { column: string; line: number; value: string } {
  return { column, line, value };
}
