import type { MetricQuery } from '../../../semantic/metric-query.js';
import { addUnits, type CalendarUnit } from '../../../text/periods/arithmetic.js';
import { daysBetween } from '../../../text/periods/days.js';
import type { Calendar, Grain, Period } from '../../../text/periods/period.js';
import type { ParsedQuestion } from '../grammar/parse-question.js';
import { assertMatch, declineIf } from '../no-match.js';
import { filterByKind, type OfKind, type QuestionToken } from '../tokens/token.js';

type PeriodName = OfKind<QuestionToken, 'period'>;

/** `grain` is one that the comparison implies, as "month over month" does. */
export type PeriodSelection = Pick<MetricQuery, 'period' | 'compare' | 'grain'>;

/** The period that a question asks about, and what it is compared with. */
export function resolvePeriodSelection(
  request: ParsedQuestion,
  base: MetricQuery,
  calendar: Calendar,
): PeriodSelection {
  const { has, single } = request;
  const [asked, baseline, earlier] = [single('compare'), single('baseline'), single('earlier')];
  const periods = filterByKind(request.clauses, 'period');
  const [first, second] = periods;
  const last = has('allTime') ? undefined : base.period;
  const grain = request.groups.find((group) => group.grain)?.grain ?? base.grain;
  declineIf(periods.length + Number(has('baseline')) > 2, 'It names too many periods.');
  declineIf(
    periods.some(({ key }) => /^前 .* 月$/.test(key)),
    'It may mean the first months of the year or the latest.',
  );
  if (first && second) {
    assertMatch(has('compare', 'versus') && !has('total'), 'It names two periods.');
    // "The last 7 days vs the previous 7 days".
    const isAsLong = periodLengthInDays(second.period) === periodLengthInDays(first.period);
    if (saysPrevious(second) && /\d/.test(second.key) && isAsLong && !grain && !asked)
      return { period: first.period, compare: 'previous' };
    const [a, b] = String(first.period.start) < String(second.period.start) ? [second, first] : [first, second];
    return resolveComparison(a.period, b.period, asked?.mode, grain, calendar);
  }
  if (first?.against && !baseline) {
    assertMatch(last, 'It does not say which period to compare.');
    return resolveComparison(last, first.period, asked?.mode, grain, calendar);
  }
  if (earlier) {
    assertMatch(last?.start && !first && isSingleGrainPeriod(last, earlier.grain), 'It has no period to go back from.');
    return { period: { start: addUnits(last.start, earlier.grain, -1), end: last.start, unit: earlier.grain } };
  }
  declineIf(first && last && hasAmbiguousYear(first, last, calendar), 'It does not say which year.');
  declineIf(first && last && saysPrevious(first), 'It may count back from today or from the last period.');
  const period = first?.period ?? last;
  const comparison = baseline ?? asked;
  // "Did revenue go up last month?"
  if (!comparison) return { period, compare: has('rise') && first?.grain && !grain ? 'previous' : undefined };

  declineIf(asked && asked.mode !== comparison.mode, 'It asks for two comparisons.');
  const { mode: compare, grain: step } = comparison;
  if (baseline?.grain === 'year') {
    // In "2021 vs last year", last year need not be 2020.
    const sure = period && (!first || periodLengthInDays(period) < 365 || String(period.end) > calendar.today);
    assertMatch(sure, '"Last year" could be either of two years.');
  } else if (step && !(grain ? grain === step : isSingleGrainPeriod(period, step))) {
    // "Month over month this year" asks for the months.
    const holdsSeveral = !period?.start || !period.end || period.end > addUnits(period.start, step, 1);
    assertMatch(!baseline && !grain && holdsSeveral, 'Its comparison does not fit its period.');
    return { period, compare, grain: step };
  }
  return { period, compare };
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

const saysPrevious = ({ key }: PeriodName): boolean =>
  /\b(previous|prior|preceding|before that)\b|^[上前] 一|^前 \d/.test(key);

function resolveComparison(
  period: Period,
  other: Period,
  asked: MetricQuery['compare'],
  grain: Grain | undefined,
  calendar: Calendar,
): PeriodSelection {
  const { start, end } = period;
  assertMatch(start && end, 'An open period cannot be compared.');
  // "Last month" is compared only up to the day that this month has reached.
  const isBack = (unit: CalendarUnit): boolean =>
    other.start === addUnits(start, unit, -1) &&
    (other.end === addUnits(end, unit, -1) || (other.end === start && period.unit === unit && end >= calendar.today));
  if (asked !== 'previous' && isBack('year')) return { period, compare: 'last_year' };
  const adjoins = period.unit
    ? isBack(period.unit) && (other.end === start || end < addUnits(start, period.unit, 1))
    : other.end === start && periodLengthInDays(other) === periodLengthInDays(period);
  // With a grain, "previous" compares each bucket with the one before it, which is a different question.
  assertMatch(adjoins && asked !== 'last_year' && !grain, 'Those two periods are not a comparison that code can make.');
  return { period, compare: 'previous' };
}

export function periodLengthInDays({ start, end }: Period): number {
  return start && end ? daysBetween(start, end) : Number.POSITIVE_INFINITY;
}
