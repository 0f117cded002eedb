import { refuse } from '../limits.js';
import type { Mark, Profile, Sighting } from './profile.js';

type Order = 'dayFirst' | 'monthFirst';

/** What a column may go by when its own values leave its convention open. */
export interface Surroundings {
  readonly profiles: readonly Profile[];
  /** What the file's separator or language implies. */
  readonly usualMark?: Mark;
  /** Where 24-01-15 is a usual way to write 15 January. */
  readonly yearMayLead: boolean;
}

interface Choice<T> {
  readonly choice: T;
  /** A value that the column alone did not settle. */
  readonly assumedFor?: Sighting;
}

export function decimalMark(name: string, { first }: Profile, { profiles, usualMark }: Surroundings): Choice<Mark> {
  const { point, comma, eitherMark } = first;
  if (point && comma)
    refuse(
      `${quoted(name, point)} has a decimal point, but line ${comma.line} (${comma.value}) a decimal comma. Use one.`,
    );
  if (point || comma || !eitherMark) return { choice: comma ? 'comma' : 'point' };
  const shown = shownBy(profiles, ['point', 'comma']);
  const choice = shown.length > 1 ? undefined : (shown[0] ?? usualMark);
  if (choice) return { choice, assumedFor: eitherMark };
  return refuse(
    `${quoted(name, eitherMark)} could have a decimal mark or a thousands separator. ` +
      'Save the file as XLSX, or write it with no thousands separator or with a fourth decimal.',
  );
}

export function dateOrder(name: string, { first }: Profile, { profiles }: Surroundings): Choice<Order> {
  const { dayFirst, monthFirst, eitherOrder } = first;
  const fix = 'Write the dates year first, like 2024-01-31.';
  if (dayFirst && monthFirst)
    refuse(
      `${quoted(name, dayFirst)} has the day first, but line ${monthFirst.line} (${monthFirst.value}) the month. ${fix}`,
    );
  if (dayFirst || monthFirst || !eitherOrder) return { choice: monthFirst ? 'monthFirst' : 'dayFirst' };
  const [choice, other] = shownBy(profiles, ['dayFirst', 'monthFirst']);
  if (choice && !other) return { choice, assumedFor: eitherOrder };
  return refuse(`${quoted(name, eitherOrder)} could have the day or the month first. ${fix}`);
}

/** A column of text is no witness: its 1.5 may be a version, and its 1,2 a list. */
function shownBy<T extends Mark | Order>(profiles: readonly Profile[], conventions: readonly T[]): T[] {
  return conventions.filter((convention) => profiles.some(({ first, counts }) => first[convention] && !counts.text));
}

export function quoted(column: string, { line, value }: Sighting): string {
  return `Line ${line}, column "${column}": ${value}`;
}
