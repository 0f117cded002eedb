import { addUnits, type BoundedPeriod, periodContaining } from '../arithmetic.js';
import { addDays, parseIsoDay } from '../days.js';
import type { Calendar, Period } from '../period.js';
import {
  type PeriodExpression,
  repeatCycleRank,
  resolveEarliestPeriod,
  resolveLatestPeriod,
  sortPeriodParts,
} from './expression.js';
import { dayOfMonthPart, type PeriodPart, periodStartingAt, relativePart, unitRanks } from './parts.js';
import type { PeriodPhrase } from './phrases.js';
import type { PeriodToken, PeriodTokenKind } from './token.js';

/**
 * The period that a phrase names, if all of it is understood. `carried` are parts from neighbouring phrases that also
 * apply.
 */
export function resolvePeriodPhrase(
  phrase: PeriodPhrase,
  calendar: Calendar,
  carried: PeriodExpression = [],
): Period | undefined {
  const { lead, opening, link, closing } = phrase;
  const sides = resolveRangeSides(phrase, calendar);
  const outer = collectParts(lead, calendar);
  const [first, last] = [opening[0]?.kind, closing[0]?.kind];
  if (sides === undefined || outer === undefined || closing.length > 1) return undefined;
  const left = [...outer, ...sides.left, ...carried];
  if (link.length > 0)
    return last === 'earlier' || last === 'later' ? undefined : resolveRange(left, sides.right, calendar);

  const span = resolveLatestPeriod(left, calendar.today, calendar);
  const edge = findEdge(left);
  if (span === undefined) return undefined;
  if (lead.length > 0) return edge || last ? undefined : resolveDurationFrom(span, lead[0]?.length, first);
  const untilToday = (): Period | undefined => resolveRange(left, [relativePart('day', 0, calendar)], calendar);
  const since = edge === 'end' ? undefined : { start: span.start, end: null };
  const after = edge === 'start' ? undefined : { start: span.end, end: null };
  const before = { start: null, end: edge === 'end' ? span.end : span.start };
  switch (`${first === 'from' ? '' : (first ?? '')} … ${last === 'inBetween' ? '' : (last ?? '')}`.trim()) {
    case '…':
      return edge ? undefined : span;
    case '… toDate':
    case 'since … toDate':
      return untilToday();
    case '… onwards':
      // 今年以来 is the year to date.
      return span.unit !== 'day' && includesToday(span, calendar) ? untilToday() : since;
    case 'since …':
    case 'starting …':
    case 'since … onwards':
      return since;
    case 'after …':
    case '… later':
      return after;
    case 'before …':
    case '… earlier':
      return before;
    case 'until …':
    case '… orEarlier':
      return edge === 'start' ? undefined : { start: null, end: span.end };
    case 'weekOf …':
    case '… weekOf':
      return span.unit === 'day' ? periodContaining(span.start, 'week', calendar) : undefined;
    default:
      return undefined;
  }
}

/** "Two weeks starting 20 May", "the year ended March 2025", "three days before 20 May". */
function resolveDurationFrom(
  span: BoundedPeriod,
  length: PeriodToken['length'],
  direction: PeriodTokenKind | undefined,
): BoundedPeriod | undefined {
  if (length === undefined || !(length.count > 0 && length.count < 1000)) return undefined;
  const { unit, count, definite } = length;
  if (unitRanks[span.unit ?? 'year'] > unitRanks[unit]) return undefined;
  if (direction === 'starting') return periodStartingAt(span.start, unit, count);
  if (direction === 'ending') return { start: addUnits(span.end, unit, -count), end: span.end, unit };
  if (unit !== 'day' || (definite && count > 1) || direction === 'to' || direction === 'since') return undefined;
  return periodStartingAt(addDays(span.start, direction === 'before' ? -count : count), 'day');
}

/** The parts on each side of a range. A bare number takes its unit from the other side: "3-5月", "November 18-19". */
export function resolveRangeSides(
  { left, right }: PeriodPhrase,
  calendar: Calendar,
): { left: PeriodExpression; right: PeriodExpression } | undefined {
  const [a, b] = [collectParts(left, calendar), collectParts(right, calendar)];
  if (a === undefined || b === undefined) return undefined;
  const [leftNumber, rightNumber] = [findBareNumber(left), findBareNumber(right)];
  if (leftNumber !== undefined && rightNumber !== undefined) {
    const month = b.find(({ size }) => size === unitRanks.month);
    return (
      month && { left: [dayOfMonthPart(leftNumber, calendar)], right: [...b, dayOfMonthPart(rightNumber, calendar)] }
    );
  }
  return {
    left: leftNumber === undefined || b.length === 0 ? a : [...a, numberAsPartOf(b, leftNumber)],
    right: rightNumber === undefined ? b : [...b, numberAsPartOf(a, rightNumber)],
  };
}

export function findBareNumber(tokens: readonly PeriodToken[]): number | undefined {
  return tokens.find(({ kind }) => kind === 'number')?.value;
}

export function numberAsPartOf(expression: PeriodExpression, value: number): PeriodPart {
  const parts = sortPeriodParts(expression);
  const example = value > 1000 ? parts[0] : parts.at(-1);
  return example?.like?.(value) ?? { size: 0 };
}

function collectParts(tokens: readonly PeriodToken[], calendar: Calendar): PeriodExpression | undefined {
  if (tokens.some(({ kind }) => ['vague', 'qualifier', 'prefix', 'same'].includes(kind))) return undefined;
  return tokens.flatMap(({ kind, parts }) => (kind === 'now' ? [relativePart('day', 0, calendar)] : (parts ?? [])));
}

/** Resolves the more specific side first. The other side is the nearest period that keeps them in order. */
function resolveRange(left: PeriodExpression, right: PeriodExpression, calendar: Calendar): BoundedPeriod | undefined {
  if (findEdge(left) === 'end' || findEdge(right) === 'start') return undefined;
  let [first, last]: (BoundedPeriod | undefined)[] = [];
  if (repeatCycleRank(left) >= repeatCycleRank(right)) {
    first = resolveLatestPeriod(left, calendar.today, calendar);
    last = first && resolveEarliestPeriod(right, first.start, calendar, yearStartMonth(left));
    // "November to February", asked in November, is last winter. "October to December" is still this year's.
    const cycle = repeatCycleRank(left) === unitRanks.year ? sortPeriodParts(left)[0]?.cycle : undefined;
    if (cycle && first && last && last.start >= cycle.end) {
      first = resolveLatestPeriod(left, addDays(first.start, -1), calendar);
      last = first && resolveEarliestPeriod(right, first.start, calendar, yearStartMonth(left));
    }
  } else {
    last = resolveLatestPeriod(right, calendar.today, calendar);
    first = last && resolveLatestPeriod(left, addDays(last.end, -1), calendar, yearStartMonth(right));
  }
  if (first === undefined || last === undefined || last.end <= first.start || last.start < first.start)
    return undefined;
  const toDate = last.unit === 'day' && first.unit !== 'day' && last.end <= first.end;
  const unit = toDate || (first.unit === last.unit && first.unit !== 'day') ? first.unit : undefined;
  return { start: first.start, end: last.end, ...(unit && { unit }) };
}

/** Quarters count from the start of the year named on the other side, which may be a fiscal one. */
function yearStartMonth(expression: PeriodExpression): number | undefined {
  const [outer] = sortPeriodParts(expression);
  const year = outer?.size === unitRanks.year ? outer.alone : outer?.cycle;
  return year?.unit === 'year' ? parseIsoDay(year.start).month : undefined;
}

function findEdge(expression: PeriodExpression): PeriodPart['role'] {
  return expression.find(({ role }) => role === 'start' || role === 'end')?.role;
}

function includesToday({ start, end }: BoundedPeriod, { today }: Calendar): boolean {
  return start <= today && today < end;
}
