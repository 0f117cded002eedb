import { addUnits, type Unit } from '../../time/arithmetic.js';
import { daysBetween } from '../../time/days.js';
import type { Calendar, Grain, Period } from '../../time/period.js';
import type { MetricQuery } from '../metric-query.js';
import type { Clause } from './clauses.js';
import { allOf, type Comparison, type OfKind } from './token.js';
import { insist } from './unsure.js';
import { is } from './word-order.js';

interface Timing {
  readonly period?: Period;
  readonly compare?: Comparison;
  /** A grain that the comparison implies, as "month over month" does. */
  readonly grain?: Grain;
}

interface Setting {
  /** What the question's own words and the query before it have settled. */
  readonly base: Pick<MetricQuery, 'period' | 'grain'>;
  readonly calendar: Calendar;
}

/** The period that a question asks about, and what it sets against it. */
export function timingOf(all: readonly Clause[], { base, calendar }: Setting): Timing {
  const periods = allOf(all, 'period');
  const [asked, ...repeated] = allOf(all, 'compare');
  const [baseline, ...moreBaselines] = allOf(all, 'baseline');
  insist(repeated.length + moreBaselines.length === 0, 'It asks for two comparisons.');
  insist(periods.length + Number(baseline !== undefined) <= 2, 'It names too many periods.');
  const [first, second] = periods;
  const compares = asked !== undefined || all.some((clause) => is(clause, 'versus'));
  if (first && second) {
    insist(compares && !all.some((clause) => is(clause, 'total')), 'It names two periods.');
    if (
      countsBack(second) &&
      !base.grain &&
      !asked &&
      /\d/.test(second.key) &&
      daysIn(second.period) === daysIn(first.period)
    ) {
      return { period: first.period, compare: 'previous' };
    }
    const [later, earlier] =
      String(first.period.start) < String(second.period.start) ? [second, first] : [first, second];
    return against(later.period, earlier.period, asked?.mode, base.grain, calendar);
  }
  if (first && !baseline && compares && isOtherSide(first, all)) {
    insist(base.period, 'It does not say which period to compare.');
    return against(base.period, first.period, asked?.mode, base.grain, calendar);
  }
  insist(!first || !base.period || !hasOtherYear(first, base.period, calendar), 'It does not say which year.');
  insist(!first || !base.period || !countsBack(first), 'It may count back from today or from the last period.');
  const period = first?.period ?? base.period;
  const wish = baseline ?? asked;
  if (!wish) return { ...(period && { period }) };

  insist(!asked || !baseline || asked.mode === baseline.mode, 'It asks for two comparisons.');
  if (baseline?.grain === 'year') {
    // In "2021 vs last year", last year need not be 2020.
    const sure = period && (!first || daysIn(period) < 365 || String(period.end) > calendar.today);
    insist(sure, '"Last year" could be either of two years.');
    return { period, compare: 'last_year' };
  }
  const { grain } = wish;
  if (!grain || (base.grain ? base.grain === grain : period && spans(period, grain))) {
    return { ...(period && { period }), compare: wish.mode };
  }
  // "Month over month this year" asks for the months.
  const holdsSeveral = !period?.start || !period.end || period.end > addUnits(period.start, grain, 1);
  insist(!baseline && !base.grain && holdsSeveral, 'Its comparison does not fit its period.');
  return { ...(period && { period }), compare: wish.mode, grain };
}

/** The two periods that a follow-up's bare month or quarter may be: that of the last question's year, and the latest. */
export function eitherYear(all: readonly Clause[], earlier: Period | undefined, calendar: Calendar): Period[] {
  const [named, ...more] = allOf(all, 'period', 'versus', 'compare', 'baseline');
  if (named?.kind !== 'period' || more.length > 0 || !earlier?.start) return [];
  const { period } = named;
  // A fiscal quarter's year is not the one that its dates show.
  const unit = period.unit === 'quarter' && calendar.fiscalYearStart === 1 ? 'quarter' : 'month';
  if (period.unit !== unit || !spans(period, unit) || countsBack(named) || !hasOtherYear(named, earlier, calendar))
    return [];
  const start = earlier.start.slice(0, 4) + period.start?.slice(4);
  return [{ start, end: addUnits(start, unit, 1), unit }, period];
}

/** The grain at which a period makes a readable line. One day makes none. */
export function trendGrain(period: Period | undefined, today?: string): Grain | undefined {
  const days = period ? daysIn(period) : Number.POSITIVE_INFINITY;
  if (days <= 1) return undefined;
  // In January, this year by month is one point.
  if (today && period?.start && period.start <= today && daysBetween(period.start, today) < 45) return 'day';
  return days <= 45 || (days <= 92 && !period?.start?.endsWith('-01')) ? 'day' : 'month';
}

/** Whether the period is one day, week, month, quarter or year, or the part of one that has passed. */
export function spans(period: Period, grain: Grain): boolean {
  if (!period.start || !period.end) return false;
  const end = addUnits(period.start, grain, 1);
  return period.end === end || (period.unit === grain && period.end < end);
}

/** "vs last month", 和上月比 and 环比上月 name only the other side. "Compare last month's revenue by region" does not. */
function isOtherSide(period: Clause, all: readonly Clause[]): boolean {
  const before = all.slice(0, all.indexOf(period)).findLast((other) => !is(other, 'prep', 'having'));
  if (before?.kind === 'compare') return before.key.endsWith('比');
  const opens = before?.kind === 'versus' && before === all[0] && before.key === 'compare';
  return is(before, 'versus', 'and') && !(opens && all.some((other) => is(other, 'measure')));
}

/** After 2021's figures, "what about March?" may be that year's March or the latest. */
function hasOtherYear({ key, period }: OfKind<Clause, 'period'>, earlier: Period, calendar: Calendar): boolean {
  const yearless =
    !/\d{4}|年|year|last|this|past|today|yesterday|td|ago|[本上这近今昨前当]/.test(key) ||
    /^上 半 年|^下 半 年/.test(key);
  if (!yearless || !period.start || !earlier.start) return false;
  const sameYear = earlier.start.slice(0, 4) + period.start.slice(4);
  return sameYear !== period.start && sameYear <= calendar.today;
}

const countsBack = ({ key }: OfKind<Clause, 'period'>): boolean =>
  /\b(previous|prior|preceding|before that)\b|^[上前] 一|^前 \d/.test(key);

function against(
  period: Period,
  other: Period,
  asked: Comparison | undefined,
  grain: Grain | undefined,
  calendar: Calendar,
): Timing {
  const { start, end } = period;
  insist(start && end, 'An open period cannot be compared.');
  // The whole of last month stands for as much of it as this month has had.
  const isBack = (unit: Unit): boolean =>
    other.start === addUnits(start, unit, -1) &&
    (other.end === addUnits(end, unit, -1) || (other.end === start && period.unit === unit && end >= calendar.today));
  if (asked !== 'previous' && isBack('year')) return { period, compare: 'last_year' };
  const adjoins = period.unit
    ? isBack(period.unit) && (other.end === start || end < addUnits(start, period.unit, 1))
    : other.end === start && daysIn(other) === daysIn(period);
  // With a grain, "previous" sets each bucket against the one before it, which is another question.
  insist(adjoins && asked !== 'last_year' && !grain, 'Those two periods are not a comparison that code can make.');
  return { period, compare: 'previous' };
}

export function daysIn({ start, end }: Period): number {
  return start && end ? daysBetween(start, end) : Number.POSITIVE_INFINITY;
}
