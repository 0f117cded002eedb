import type { ChooseReading } from '../readings.js';
import type { CellSample, DecimalMark, FileColumnProfile } from './column-profile.js';

const dateOrders = ['dayFirst', 'monthFirst'] as const;
type DateOrder = (typeof dateOrders)[number];

export const shortYearPattern = /^\d\d[-/]\d\d[-/]\d\d(?!\d)/;

/** Hints from the rest of the file, used when a column's own values do not decide its number or date format. */
export interface FormatHints {
  readonly profiles: readonly FileColumnProfile[];
  /** What the file's separator or language implies. */
  readonly defaultDecimalMark?: DecimalMark;
  /** True for locales where 24-01-15 commonly means 15 January 2024. */
  readonly yearMayComeFirst: boolean;
  readonly choose: ChooseReading;
}

interface ConventionChoice<T> {
  readonly choice: T;
  /** An ambiguous value, set when the choice was made from hints. */
  readonly assumedFor?: CellSample;
}

export function chooseDecimalMark(
  name: string,
  { first }: FileColumnProfile,
  { profiles, defaultDecimalMark, choose }: FormatHints,
): ConventionChoice<DecimalMark> {
  const { point, comma, eitherMark } = first;
  if (point || comma || !eitherMark) return { choice: comma ? 'comma' : 'point' };
  const shown = conventionsUsedBy(profiles, ['point', 'comma']);
  const choice = shown.length > 1 ? undefined : (shown[0] ?? defaultDecimalMark);
  if (choice) return { choice, assumedFor: eitherMark };
  return { choice: choose({ kind: 'decimalMark', columns: [name], ...eitherMark }, ['point', 'comma']) };
}

export function chooseDateOrder(
  name: string,
  { first }: FileColumnProfile,
  { profiles, yearMayComeFirst, choose }: FormatHints,
): ConventionChoice<DateOrder | 'yearFirst'> {
  const { dayFirst, monthFirst, eitherOrder } = first;
  const shortYear = [dayFirst, monthFirst, eitherOrder].find((sample) => shortYearPattern.test(sample?.value ?? ''));
  const question = { kind: 'dateOrder', columns: [name] } as const;
  const shown = dayFirst ? (['dayFirst'] as const) : monthFirst ? (['monthFirst'] as const) : undefined;
  if (shortYear && yearMayComeFirst)
    return { choice: choose({ ...question, ...shortYear }, ['yearFirst', ...(shown ?? dateOrders)]) };
  if (shown || !eitherOrder) return { choice: shown?.[0] ?? 'dayFirst', assumedFor: shortYear };
  const [choice, other] = conventionsUsedBy(profiles, dateOrders);
  if (choice && !other) return { choice, assumedFor: eitherOrder };
  return { choice: choose({ ...question, ...eitherOrder }, dateOrders) };
}

/** Text columns are ignored: there, 1.5 may be a version and 1,2 a list. */
function conventionsUsedBy<T extends DecimalMark | DateOrder>(
  profiles: readonly FileColumnProfile[],
  conventions: readonly T[],
): T[] {
  return conventions.filter((convention) => profiles.some(({ first, counts }) => first[convention] && !counts.text));
}
