import { comparisonsOf, type MetricComparison, type MetricQuery } from '../../../semantic/queries/metric-query.js';
import { addUnits, type CalendarUnit } from '../../../text/periods/arithmetic.js';
import { type Calendar, type Grain, grains, type Period } from '../../../text/periods/period.js';
import type { QuestionClause } from '../grammar/clauses.js';
import type { ParsedQuestion } from '../grammar/parse-question.js';
import { assertMatch, declineIf } from '../no-match.js';
import { filterByKind, type OfKind } from '../tokens/token.js';
import { isSingleGrainPeriod, periodLengthInDays, resolvePeriod, saysPrevious } from './resolve-period.js';

/** `grain` is one that the comparison implies, as "month over month" does. */
export type PeriodSelection = Pick<MetricQuery, 'period' | 'compare' | 'grain'>;

type PeriodClause = OfKind<QuestionClause, 'period'>;

interface ComparedSubject {
  readonly period?: Period;
  /** Whether this message names the period. */
  readonly isNamed: boolean;
  readonly grain?: Grain;
  readonly isLevel: boolean;
  readonly calendar: Calendar;
}

/** The period that a question asks about, and what it is compared with. */
export function resolvePeriodSelection(
  request: ParsedQuestion,
  base: MetricQuery,
  isLevel: boolean,
  calendar: Calendar,
): PeriodSelection {
  const { has, clauses } = request;
  const [own, others] = splitPeriods(request);
  const period = resolvePeriod(request, own, others.length > 0 && own ? undefined : base.period, calendar);
  const grain = request.groups.find((group) => group.grain)?.grain ?? base.grain;
  const subject = { period, isNamed: own !== undefined, grain, isLevel, calendar };
  const words = filterByKind(clauses, 'compare', 'baseline');
  const steps = words.map((each) => checkStep(each, subject));
  const sides = others.map((other) => compareWithPeriod(other, subject));
  // In 环比上月, both words name one comparison.
  const modes = filterByKind(words, 'compare').map(({ mode }) => mode);
  const named = [...filterByKind(words, 'baseline').map(({ mode }) => mode), ...sides];
  declineIf(modes.length > 0 && named.some((each) => !modes.some((mode) => mode === each)), 'Its comparisons differ.');

  const asked: MetricComparison[] = [...modes, ...named];
  // "Did revenue go up last month?"
  if (
    asked.length === 0 &&
    !base.compare &&
    has('rise') &&
    grains.some((each) => isSingleGrainPeriod(period, each)) &&
    !grain
  )
    asked.push('previous');
  const kept = asked.length === 0 || has('also') ? comparisonsOf(base) : [];
  declineIf(period !== base.period && kept.some((each) => typeof each === 'object'), 'It may replace either period.');
  const all = [...new Set([...kept, ...asked])];
  return { period, compare: all.length > 1 ? all : all[0], grain: steps.find(Boolean) };
}

/** The period that is asked about, and those that it is set against. Of just two, the later is asked about. */
function splitPeriods({ clauses, has }: ParsedQuestion): [PeriodClause | undefined, PeriodClause[]] {
  const periods = filterByKind(clauses, 'period');
  const own = periods.find(({ against }) => !against);
  const others = periods.filter((each) => each !== own);
  const [other, more] = others;
  declineIf(own && other && (!has('compare', 'versus') || has('total')), 'It names two periods.');
  declineIf((more || has('baseline')) && others.some(({ against }) => !against), 'It names too many periods.');
  const swaps = own && other && !more && !saysPrevious(other) && String(own.period.start) < String(other.period.start);
  // "March vs last month" may mean February.
  declineIf(swaps && saysLast(other), 'It may count back from today or from its period.');
  return swaps ? [other, [own]] : [own, others];
}

/** Gives the grain that the words imply, if any: "month over month this year" asks for the months. */
function checkStep(
  { kind, mode, grain: step }: OfKind<QuestionClause, 'compare' | 'baseline'>,
  { period, isNamed, grain, isLevel, calendar }: ComparedSubject,
): Grain | undefined {
  declineIf(mode === 'year_start' && (!isLevel || grain), 'Only a balance has a value at the start of the year.');
  if (kind === 'baseline' && step === 'year') {
    // In "2021 vs last year", last year need not be 2020.
    const sure = period && (!isNamed || periodLengthInDays(period) < 365 || String(period.end) > calendar.today);
    assertMatch(sure, '"Last year" could be either of two years.');
    return undefined;
  }
  if (!step || (grain ? grain === step : isSingleGrainPeriod(period, step))) return undefined;
  const holdsSeveral = !period?.start || !period.end || period.end > addUnits(period.start, step, 1);
  assertMatch(kind === 'compare' && !grain && holdsSeveral, 'Its comparison does not fit its period.');
  return step;
}

function compareWithPeriod(clause: PeriodClause, subject: ComparedSubject): MetricComparison {
  const { period, grain, isLevel, calendar } = subject;
  const { period: other, key } = clause;
  // 余额较上月末: the balance now, against that one.
  if (!period && isLevel && !grain && other.end && other.end <= calendar.today) return other;
  const { start, end, unit } = period ?? {};
  assertMatch(period && start && end && other.start && other.end, 'It needs two whole periods to compare.');
  const [days, otherDays] = [periodLengthInDays(period), periodLengthInDays(other)];
  // "The last 7 days vs the previous 7 days".
  if (saysPrevious(clause) && /\d/.test(key) && days === otherDays && subject.isNamed && !grain) return 'previous';
  // "Last month" is compared only up to the day that this month has reached.
  const isBack = (step: CalendarUnit): boolean =>
    other.start === addUnits(start, step, -1) &&
    (other.end === addUnits(end, step, -1) || (other.end === start && unit === step && end >= calendar.today));
  if (isBack('year') && !period.name) return 'last_year';
  const adjoins = unit
    ? isBack(unit) && (other.end === start || end < addUnits(start, unit, 1))
    : other.end === start && days === otherDays;
  // With a grain, "previous" compares each bucket with the one before it, which is a different question.
  if (adjoins && !grain && !period.name) return 'previous';
  declineIf(other.end > calendar.today && !isLevel, 'Its other period is not over.');
  // 去年同期 is read as a comparison of its own.
  declineIf(clause.relative, 'Its other period is counted from the first.');
  declineIf(start < other.end && other.start < end, 'Its two periods overlap.');
  const countsBack = saysPrevious(clause) || (clause.against && saysLast(clause) && !adjoins);
  declineIf(countsBack && end <= calendar.today, 'It may count back from today or from its period.');
  // "Yesterday vs last week" means the same day of that week.
  const isAlike = Math.abs(days - otherDays) <= days / 8 || (period.name && other.name);
  assertMatch(isAlike || (isLevel && clause.closing), 'Its two periods differ in length.');
  return other;
}

/** "Last month" and 上月, but not "last 7 days" or 上半年. */
const saysLast = ({ key }: PeriodClause): boolean => /\blast (?!\d)|^上 (?!半)/.test(key);
