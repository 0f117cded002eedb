import { addUnits } from '../../../text/periods/arithmetic.js';
import { daysBetween } from '../../../text/periods/days.js';
import type { Calendar, Grain, Period } from '../../../text/periods/period.js';
import type { ParsedQuestion } from '../grammar/parse-question.js';
import { assertMatch, declineIf } from '../no-match.js';
import { filterByKind, type OfKind, type QuestionToken } from '../tokens/token.js';

type PeriodName = OfKind<QuestionToken, 'period'>;

/** The period that a message names, or else what it makes of the `last` query's. */
export function resolvePeriod(
  { has, single }: ParsedQuestion,
  named: PeriodName | undefined,
  last: Period | undefined,
  calendar: Calendar,
): Period | undefined {
  const unit = single('earlier')?.grain;
  if (unit) {
    assertMatch(last?.start && !named && isSingleGrainPeriod(last, unit), 'It has no period to go back from.');
    return { start: addUnits(last.start, unit, -1), end: last.start, unit };
  }
  if (!named) return has('allTime') ? undefined : last;
  declineIf(/^前 .* 月$/.test(named.key), 'It may mean the first months of the year or the latest.');
  declineIf(last && hasAmbiguousYear(named, last, calendar), 'It does not say which year.');
  declineIf(last && saysPrevious(named), 'It may count back from today or from the last period.');
  return named.period;
}

/** A month or quarter with no year in a follow-up is in the previous question's year, or is the most recent one. */
export function ambiguousYearPeriods(request: ParsedQuestion, last: Period | undefined, calendar: Calendar): Period[] {
  const [named, more] = filterByKind(request.clauses, 'period', 'versus', 'compare', 'baseline');
  if (named?.kind !== 'period' || more || !last?.start) return [];
  const { period, grain: unit } = named;
  // A fiscal quarter's year is not the one that its dates show.
  const fits = unit === 'month' || (unit === 'quarter' && calendar.fiscalYearStart === 1);
  if (!fits || period.unit !== unit || saysPrevious(named) || !hasAmbiguousYear(named, last, calendar)) return [];
  const start = last.start.slice(0, 4) + period.start?.slice(4);
  return [{ start, end: addUnits(start, unit, 1), unit }, period];
}

/** The grain at which a period makes a readable line. One day makes none. */
export function chooseTrendGrain(period: Period | undefined, today?: string): Grain | undefined {
  const days = period ? periodLengthInDays(period) : Number.POSITIVE_INFINITY;
  if (days <= 1) return undefined;
  // In January, this year by month is one point.
  if (today && period?.start && period.start <= today && daysBetween(period.start, today) < 45) return 'day';
  return days <= 45 || (days <= 92 && !period?.start?.endsWith('-01')) ? 'day' : 'month';
}

/** Whether the period is one day, week, month, quarter or year, or the part of one that has passed. */
export function isSingleGrainPeriod(period: Period | undefined, grain: Grain | undefined): boolean {
  if (!period?.start || !period.end || !grain) return false;
  const end = addUnits(period.start, grain, 1);
  return period.end === end || (period.unit === grain && period.end < end);
}

/** After 2021's figures, "what about March?" may be that year's March or the latest. */
function hasAmbiguousYear({ key, period }: PeriodName, earlier: Period, calendar: Calendar): boolean {
  const yearless =
    !/\d{4}|年|year|last|this|past|today|yesterday|td|ago|[本上这近今昨前当]/.test(key) ||
    /^上 半 年|^下 半 年/.test(key);
  if (!yearless || !period.start || !earlier.start) return false;
  const sameYear = earlier.start.slice(0, 4) + period.start.slice(4);
  return sameYear !== period.start && sameYear <= calendar.today;
}

export const saysPrevious = ({ key }: PeriodName): boolean =>
  /\b(previous|prior|preceding|before that)\b|^[上前] 一|^前 \d/.test(key);

export function periodLengthInDays({ start, end }: Period): number {
  return start && end ? daysBetween(start, end) : Number.POSITIVE_INFINITY;
}
