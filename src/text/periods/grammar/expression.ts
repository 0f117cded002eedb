import { addUnits, type BoundedPeriod, periodContaining } from '../arithmetic.js';
import { parseIsoDay } from '../days.js';
import type { Calendar } from '../period.js';
import { type PeriodPart, periodStartingAt, unitRanks } from './parts.js';

/** The parts that together name one period, such as a side of a range. */
export type PeriodExpression = readonly PeriodPart[];

/** 29 February may be eight years away, and Friday the 13th fourteen months. */
const maxSearchSteps = 14;

/** The latest matching period that starts on or before `day`, unless the expression names one exact period. */
export function resolveLatestPeriod(
  expression: PeriodExpression,
  day: string,
  calendar: Calendar,
  firstMonth?: number,
): BoundedPeriod | undefined {
  return search(expression, day, -1, calendar, firstMonth);
}

/** The first matching period that starts on or after `day`, unless the expression names one exact period. */
export function resolveEarliestPeriod(
  expression: PeriodExpression,
  day: string,
  calendar: Calendar,
  firstMonth?: number,
): BoundedPeriod | undefined {
  return search(expression, day, 1, calendar, firstMonth);
}

/** The rank of the unit that the expression omits: the year for "5 March". Infinite when it omits nothing. */
export function repeatCycleRank(expression: PeriodExpression): number {
  const [outer] = sortPeriodParts(expression);
  return outer?.alone === undefined && outer?.cycle?.unit ? unitRanks[outer.cycle.unit] : Number.POSITIVE_INFINITY;
}

/** Largest first. Beside a date, a weekday and its week only confirm it, and are left out. */
export function sortPeriodParts(expression: PeriodExpression): PeriodPart[] {
  const confirmed = expression.some(({ role }) => role === 'date') && expression.some(({ role }) => role === 'weekday');
  const naming = confirmed
    ? expression.filter(({ role, size }) => role !== 'weekday' && size !== unitRanks.week)
    : expression;
  return naming.toSorted((a, b) => b.size - a.size);
}

function search(
  expression: PeriodExpression,
  day: string,
  direction: 1 | -1,
  calendar: Calendar,
  firstMonth?: number,
): BoundedPeriod | undefined {
  const parts = sortPeriodParts(expression);
  const [outer, ...inner] = parts;
  if (outer === undefined || inner.some((part, at) => part.size === parts[at]?.size)) return undefined;
  const confirm = (span: BoundedPeriod | undefined): BoundedPeriod | undefined =>
    span && expression.every((part) => matchesWeekday(part, span, calendar)) ? span : undefined;
  if (outer.alone) return confirm(narrow(outer.alone, inner));
  const unit = outer.cycle?.unit;
  if (outer.cycle === undefined || unit === undefined) return undefined;
  const { start } = periodContaining(day, unit, calendar, firstMonth ?? parseIsoDay(outer.cycle.start).month);
  // One step the other way first: week 1 can begin in December.
  for (let step = -1; step <= maxSearchSteps; step++) {
    const span = narrow(periodStartingAt(addUnits(start, unit, step * direction), unit), parts);
    // If the weekday matches that date in the current month, use that date, even if it is in the future.
    if (step === 0 && unit === 'month' && parts.length < expression.length && confirm(span)) return span;
    if (span === undefined || (direction === 1 ? span.start < day : span.start > day)) continue;
    if (confirm(span) || unit !== 'month') return confirm(span);
  }
  return undefined;
}

function narrow(outer: BoundedPeriod, parts: PeriodExpression): BoundedPeriod | undefined {
  let span: BoundedPeriod | undefined = outer;
  for (const part of parts) span = span && isOneUnit(span) ? part.within?.(span) : undefined;
  return span;
}

/** "March" can be found in a year, but not in "the last three years". */
function isOneUnit({ start, end, unit }: BoundedPeriod): boolean {
  return (
    unit !== undefined &&
    addUnits(start, unit, 1) === end &&
    (unitRanks[unit] < unitRanks.month || start.endsWith('-01'))
  );
}

function matchesWeekday(part: PeriodPart, span: BoundedPeriod, calendar: Calendar): boolean {
  return part.role !== 'weekday' || part.within?.(periodContaining(span.start, 'week', calendar))?.start === span.start;
}
