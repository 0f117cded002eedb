import { comparePeriods, elapsed, shiftBack, shiftOf } from '../arithmetic.js';
import { fieldsOf } from '../days.js';
import type { Calendar, Period } from '../period.js';
import { fold } from './fold.js';
import { current } from './parts.js';
import type { Same } from './token.js';

/** 去年同期 and its kin: `base`, like for like, some time earlier. */
export function moved(
  base: Period | undefined,
  { unit, count, year, of }: Same,
  calendar: Calendar,
): Period | undefined {
  const period = of === undefined || base?.unit === of ? base && elapsed(base, calendar) : current(of, calendar);
  if (!period?.start) return undefined;
  const back = year === undefined ? count : fieldsOf(period.start).year - year;
  if (!back) return undefined;
  return shiftBack(period, of === 'week' && unit === 'year' ? shiftOf('week', 52 * back) : shiftOf(unit, back));
}

/** In "Q2 vs the previous quarter" and 3月比上月, the second period counts back from the first and not from today. */
export function stepsBack(
  text: string,
  own: Period | undefined,
  first: { readonly text: string; readonly period: Period } | undefined,
  calendar: Calendar,
): Period | undefined {
  const [said, base] = [fold(text), first?.period];
  if (!own?.start || !own.end || !base?.start || !base.end) return own;
  const isPrevious =
    /^(?:the )?(?:previous|prior|preceding) (?:\w+ ){0,2}(?:day|week|month|quarter|year)s?$|^前.+[天日周月度年]$|^上一?年度?$/.test(
      said,
    );
  const isLast = /^上一?个?(?:周|月|季度)$/.test(said) && own.unit === base.unit && !first?.text.startsWith('上上');
  if (!isPrevious && !isLast) return own;
  const { shift } = comparePeriods(own, 'previous', calendar);
  if (own.unit === base.unit) return { ...own, start: shiftBack(base, shift).start, end: base.start };
  return shift.months === 12 ? moved(base, { unit: 'year', count: 1 }, calendar) : undefined;
}
