import { addDays, addMonths, daysBetween } from './days.js';
import type { Calendar, NamedPeriod, Period, PeriodOccurrence } from './period.js';

/** A lunar holiday moves by up to a month from one year to the next. */
const maxDriftDays = 45;

/** The company's period that `period` is one occurrence of. It may have been cut short. */
function findNamedPeriod({ name, start }: Period, { namedPeriods = [] }: Calendar): NamedPeriod | undefined {
  return namedPeriods.find(
    ({ names, occurrences }) => names.some((each) => each === name) && occurrences.some((each) => each.start === start),
  );
}

export function isNamedPeriod(period: Period, calendar: Calendar): boolean {
  return findNamedPeriod(period, calendar) !== undefined;
}

/** The same event some years earlier, on that year's dates. */
export function findOccurrenceYearsBefore(period: Period, years: number, calendar: Calendar): Period | undefined {
  const aim = addMonths(period.start ?? calendar.today, -12 * years);
  const drift = ({ start }: PeriodOccurrence): number => Math.abs(daysBetween(aim, start));
  const [nearest] = (findNamedPeriod(period, calendar)?.occurrences ?? [])
    .filter((each) => drift(each) <= maxDriftDays)
    .sort((a, b) => drift(a) - drift(b));
  return nearest && { start: nearest.start, end: nearest.end, name: period.name };
}

/** In a calendar whose periods follow each other, such as 4-4-5 months, the one that ends where `period` starts. */
export function findOccurrenceBefore(period: Period, calendar: Calendar): Period | undefined {
  const own = findNamedPeriod(period, calendar)?.occurrences.find(({ start }) => start === period.start);
  const before = calendar.namedPeriods
    ?.filter(({ occurrences }) => occurrences.some(({ start, end }) => start === own?.start && end === own.end))
    .flatMap(({ occurrences }) => occurrences)
    .find(({ end }) => end === period.start);
  return before && { start: before.start, end: before.end };
}

/** The day that decides which year or month an occurrence belongs to, where it lies across two. */
export function middleDay({ start, end }: PeriodOccurrence): string {
  return addDays(start, Math.floor(daysBetween(start, end) / 2));
}
