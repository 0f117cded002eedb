import type { MetricQuery } from '../../../semantic/metric-query.js';
import { addUnits, type CalendarUnit } from '../../../text/periods/arithmetic.js';
import { daysBetween } from '../../../text/periods/days.js';
import type { Calendar, Grain, Period } from '../../../text/periods/period.js';
import { isClauseKind, type QuestionClause } from '../grammar/clauses.js';
import { assertMatch } from '../no-match.js';
import { type ComparisonMode, filterByKind, type OfKind } from '../tokens/token.js';

interface PeriodSelection {
  readonly period?: Period;
  readonly compare?: ComparisonMode;
  /** A grain that the comparison implies, as "month over month" does. */
  readonly grain?: Grain;
}

interface PeriodSelectionContext {
  /** What the question's own words and the query before it have settled. */
  readonly base: Pick<MetricQuery, 'period' | 'grain'>;
  readonly calendar: Calendar;
}

/** The period that a question asks about, and what it is compared with. */
export function resolvePeriodSelection(
  all: readonly QuestionClause[],
  { base, calendar }: PeriodSelectionContext,
): PeriodSelection {
  const periods = filterByKind(all, 'period');
  const [asked, ...repeated] = filterByKind(all, 'compare');
  const [baseline, ...moreBaselines] = filterByKind(all, 'baseline');
  assertMatch(repeated.length + moreBaselines.length === 0, 'It asks for two comparisons.');
  assertMatch(periods.length + Number(baseline !== undefined) <= 2, 'It names too many periods.');
  assertMatch(
    !periods.some(({ key }) => /^前 .* 月$/.test(key)),
    'It may mean the first months of the year or the latest.',
  );
  const [first, second] = periods;
  const compares = asked !== undefined || all.some((clause) => isClauseKind(clause, 'versus'));
  if (first && second) {
    assertMatch(compares && !all.some((clause) => isClauseKind(clause, 'total')), 'It names two periods.');
    if (
      saysPrevious(second) &&
      !base.grain &&
      !asked &&
      /\d/.test(second.key) &&
      periodLengthInDays(second.period) === periodLengthInDays(first.period)
    ) {
      return { period: first.period, compare: 'previous' };
    }
    const [later, earlier] =
      String(first.period.start) < String(second.period.start) ? [second, first] : [first, second];
    return resolveComparison(later.period, earlier.period, asked?.mode, base.grain, calendar);
  }
  if (first?.against && !baseline) {
    assertMatch(base.period, 'It does not say which period to compare.');
    return resolveComparison(base.period, first.period, asked?.mode, base.grain, calendar);
  }
  assertMatch(!first || !base.period || !hasAmbiguousYear(first, base.period, calendar), 'It does not say which year.');
  assertMatch(!first || !base.period || !saysPrevious(first), 'It may count back from today or from the last period.');
  const period = first?.period ?? base.period;
  const comparison = baseline ?? asked;
  if (!comparison) return { ...(period && { period }) };

  assertMatch(!asked || !baseline || asked.mode === baseline.mode, 'It asks for two comparisons.');
  if (baseline?.grain === 'year') {
    // In "2021 vs last year", last year need not be 2020.
    const sure = period && (!first || periodLengthInDays(period) < 365 || String(period.end) > calendar.today);
    assertMatch(sure, '"Last year" could be either of two years.');
    return { period, compare: 'last_year' };
  }
  const { grain } = comparison;
  if (!grain || (base.grain ? base.grain === grain : period && isSingleGrainPeriod(period, grain))) {
    return { ...(period && { period }), compare: comparison.mode };
  }
  // "Month over month this year" asks for the months.
  const holdsSeveral = !period?.start || !period.end || period.end > addUnits(period.start, grain, 1);
  assertMatch(!baseline && !base.grain && holdsSeveral, 'Its comparison does not fit its period.');
  return { ...(period && { period }), compare: comparison.mode, grain };
}

/**
 * A month or quarter with no year in a follow-up has two meanings: in the previous question's year, or the most recent
 * one.
 */
export function ambiguousYearPeriods(
  all: readonly QuestionClause[],
  earlier: Period | undefined,
  calendar: Calendar,
): Period[] {
  const [named, ...more] = filterByKind(all, 'period', 'versus', 'compare', 'baseline');
  if (named?.kind !== 'period' || more.length > 0 || !earlier?.start) return [];
  const { period } = named;
  // A fiscal quarter's year is not the one that its dates show.
  const unit = period.unit === 'quarter' && calendar.fiscalYearStart === 1 ? 'quarter' : 'month';
  if (
    period.unit !== unit ||
    !isSingleGrainPeriod(period, unit) ||
    saysPrevious(named) ||
    !hasAmbiguousYear(named, earlier, calendar)
  )
    return [];
  const start = earlier.start.slice(0, 4) + period.start?.slice(4);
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
export function isSingleGrainPeriod(period: Period, grain: Grain): boolean {
  if (!period.start || !period.end) return false;
  const end = addUnits(period.start, grain, 1);
  return period.end === end || (period.unit === grain && period.end < end);
}

/** After 2021's figures, "what about March?" may be that year's March or the latest. */
function hasAmbiguousYear(
  { key, period }: OfKind<QuestionClause, 'period'>,
  earlier: Period,
  calendar: Calendar,
): boolean {
  const yearless =
    !/\d{4}|年|year|last|this|past|today|yesterday|td|ago|[本上这近今昨前当]/.test(key) ||
    /^上 半 年|^下 半 年/.test(key);
  if (!yearless || !period.start || !earlier.start) return false;
  const sameYear = earlier.start.slice(0, 4) + period.start.slice(4);
  return sameYear !== period.start && sameYear <= calendar.today;
}

const saysPrevious = ({ key }: OfKind<QuestionClause, 'period'>): boolean =>
  /\b(previous|prior|preceding|before that)\b|^[上前] 一|^前 \d/.test(key);

function resolveComparison(
  period: Period,
  other: Period,
  asked: ComparisonMode | undefined,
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
