import { lastDayOfPeriod } from './arithmetic.js';
import type { Period } from './period.js';

/** A day, a month or a year, with or without hyphens, or a Unix time. */
const writtenDatePattern = /(?<![\w.])(?:(?:19|20)\d\d(?:(?:-\d\d){1,2}|[01]\d(?:[0-3]\d)?)?|1\d{9}(?:\d{3})?)(?!\d)/g;
const nearYears = 5;

/** The dates in a text that could belong to a period around today. A number far from this year is only a number. */
export function findWrittenDates(text: string, today: string): string[] {
  const isNear = (written: string): boolean =>
    Math.abs(Number(written.slice(0, 4)) - Number.parseInt(today, 10)) <= nearYears;
  return (text.match(writtenDatePattern) ?? []).filter((written) => written.length >= 10 || isNear(written));
}

/**
 * Rewrites the bounds of each period in `from` to those of the same one in `to`. Undefined if the text has no such
 * bound, or has another date, which might also be meant to move.
 */
export function moveWrittenDates(
  text: string,
  from: readonly Period[],
  to: readonly Period[],
  today: string,
): string | undefined {
  const dates = findWrittenDates(text, today);
  const pairs = from.flatMap((period, at) => spellBounds(period, to[at] as Period, dates));
  const targetsOf = (written: string): string[] => [
    ...new Set(pairs.flatMap(([before, after]) => (before === written ? [after] : []))),
  ];
  if (dates.length === 0 || dates.some((written) => targetsOf(written).length !== 1)) return undefined;
  return text.replace(writtenDatePattern, (written) => targetsOf(written)[0] ?? written);
}

/** Each way to write a bound, before and after the move. */
function spellBounds(from: Period, to: Period, written: readonly string[]): [string, string][] {
  const isWhole = (firstDay: string): boolean =>
    [from.start, from.end, to.start, to.end].every((day) => day === null || day.endsWith(firstDay));
  const lengths = [10, ...(isWhole('-01') ? [7] : []), ...(isWhole('-01-01') ? [4] : [])];
  return lengths.flatMap((length) =>
    ['-', ''].flatMap((separator) => {
      const spell = (day: string | null): string | undefined => day?.slice(0, length).replaceAll('-', separator);
      // A period of one day, such as a month to date on the 1st, does not tell its first day from its last.
      const namesEnd = written.includes(spell(from.end) ?? '');
      const boundsOf = (period: Period): (string | undefined)[] =>
        [
          period.start,
          period.end,
          namesEnd && spell(from.start) === spell(lastDayOfPeriod(from)) ? null : lastDayOfPeriod(period),
        ].map(spell);
      const after = boundsOf(to);
      return boundsOf(from).flatMap((before, at): [string, string][] =>
        before && after[at] ? [[before, after[at]]] : [],
      );
    }),
  );
}
