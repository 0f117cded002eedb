import { comparePeriods, shiftBack, truncateToToday, unitsToShift } from '../arithmetic.js';
import { parseIsoDay } from '../days.js';
import { findOccurrenceYearsBefore, isNamedPeriod } from '../named-periods.js';
import type { Calendar, Period } from '../period.js';
import { normalizePeriodText } from './normalize.js';
import { currentPeriod } from './parts.js';
import type { SamePeriodShift } from './token.js';

/** Resolves 去年同期 ("same period last year") and similar phrases: `base` shifted back, covering the same days. */
export function resolveSamePeriodEarlier(
  base: Period | undefined,
  { unit, count, year, of }: SamePeriodShift,
  calendar: Calendar,
): Period | undefined {
  const period =
    of === undefined || base?.unit === of ? base && truncateToToday(base, calendar) : currentPeriod(of, calendar);
  if (!period?.start) return undefined;
  const back = year === undefined ? count : parseIsoDay(period.start).year - year;
  if (!back) return undefined;
  if (base && unit === 'year' && !of && isNamedPeriod(base, calendar)) {
    const other = findOccurrenceYearsBefore(base, back, calendar);
    return other && comparePeriods(base, other, calendar).previous;
  }
  return shiftBack(
    period,
    of === 'week' && unit === 'year' ? unitsToShift('week', 52 * back) : unitsToShift(unit, back),
  );
}

/** In "Q2 vs the previous quarter" and 3月比上月, the second period counts back from the first and not from today. */
export function resolvePreviousPeriod(
  text: string,
  own: Period | undefined,
  first: { readonly text: string; readonly period: Period } | undefined,
  calendar: Calendar,
): Period | undefined {
  const [normalized, base] = [normalizePeriodText(text), first?.period];
  if (!own?.start || !own.end || !base?.start || !base.end) return own;
  const isPrevious =
    /^(?:the )?(?:previous|prior|preceding) (?:\w+ ){0,2}(?:day|week|month|quarter|year)s?$|^前.+[天日周月度年]$|^上一?年度?$/.test(
      normalized,
    );
  const isLast =
    /^上一?个?(?:周|月|季度)$/.test(normalized) && own.unit === base.unit && !first?.text.startsWith('上上');
  if (!isPrevious && !isLast) return own;
  const { shift } = comparePeriods(own, 'previous', calendar);
  if (own.unit === base.unit) return { ...own, start: shiftBack(base, shift).start, end: base.start };
  return shift.months === 12 ? resolveSamePeriodEarlier(base, { unit: 'year', count: 1 }, calendar) : undefined;
}
