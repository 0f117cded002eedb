import { addUnits, bucketOf, type Span } from '../arithmetic.js';
import { addDays, fieldsOf } from '../days.js';
import type { Calendar, Period } from '../period.js';
import { date, type Part, relative, sizes, spanOf } from './parts.js';
import type { Phrase } from './phrases.js';
import { cycleSize, earliest, latest, ordered, type Point } from './point.js';
import type { Kind, Token } from './token.js';

/** The period that a phrase names, if all of it is understood. `carried` are parts said beside it that hold for it. */
export function readPhrase(phrase: Phrase, calendar: Calendar, carried: Point = []): Period | undefined {
  const { lead, opening, link, closing } = phrase;
  const sides = sidesOf(phrase, calendar);
  const outer = partsOf(lead, calendar);
  const [first, last] = [opening[0]?.kind, closing[0]?.kind];
  if (sides === undefined || outer === undefined || closing.length > 1) return undefined;
  const left = [...outer, ...sides.left, ...carried];
  if (link.length > 0) return last === 'earlier' || last === 'later' ? undefined : range(left, sides.right, calendar);

  const span = latest(left, calendar.today, calendar);
  const edge = edgeOf(left);
  if (span === undefined) return undefined;
  if (lead.length > 0) return edge || last ? undefined : countedFrom(span, lead[0]?.length, first);
  const untilToday = (): Period | undefined => range(left, [relative('day', 0, calendar)], calendar);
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
      return span.unit !== 'day' && holdsToday(span, calendar) ? untilToday() : since;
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
      return span.unit === 'day' ? bucketOf(span.start, 'week', calendar) : undefined;
    default:
      return undefined;
  }
}

/** "Two weeks starting 20 May", "the year ended March 2025", "three days before 20 May". */
function countedFrom(span: Span, length: Token['length'], way: Kind | undefined): Span | undefined {
  if (length === undefined || !(length.count > 0 && length.count < 1000)) return undefined;
  const { unit, count, definite } = length;
  if (sizes[span.unit ?? 'year'] > sizes[unit]) return undefined;
  if (way === 'starting') return spanOf(span.start, unit, count);
  if (way === 'ending') return { start: addUnits(span.end, unit, -count), end: span.end, unit };
  if (unit !== 'day' || (definite && count > 1) || way === 'to' || way === 'since') return undefined;
  return spanOf(addDays(span.start, way === 'before' ? -count : count), 'day');
}

/** The parts on each side. A bare number is of the same kind as what it faces: "3-5月", "November 18-19". */
export function sidesOf({ left, right }: Phrase, calendar: Calendar): { left: Point; right: Point } | undefined {
  const [a, b] = [partsOf(left, calendar), partsOf(right, calendar)];
  if (a === undefined || b === undefined) return undefined;
  const [leftNumber, rightNumber] = [numberIn(left), numberIn(right)];
  if (leftNumber !== undefined && rightNumber !== undefined) {
    const month = b.find(({ size }) => size === sizes.month);
    return month && { left: [date(leftNumber, calendar)], right: [...b, date(rightNumber, calendar)] };
  }
  return {
    left: leftNumber === undefined || b.length === 0 ? a : [...a, numberLike(b, leftNumber)],
    right: rightNumber === undefined ? b : [...b, numberLike(a, rightNumber)],
  };
}

export function numberIn(tokens: readonly Token[]): number | undefined {
  return tokens.find(({ kind }) => kind === 'number')?.value;
}

export function numberLike(point: Point, value: number): Part {
  const parts = ordered(point);
  const model = value > 1000 ? parts[0] : parts.at(-1);
  return model?.like?.(value) ?? { size: 0 };
}

function partsOf(tokens: readonly Token[], calendar: Calendar): Point | undefined {
  if (tokens.some(({ kind }) => ['vague', 'qualifier', 'prefix', 'same'].includes(kind))) return undefined;
  return tokens.flatMap(({ kind, parts }) => (kind === 'now' ? [relative('day', 0, calendar)] : (parts ?? [])));
}

/** The side that says more is placed first, and the other is the nearest that keeps them in order. */
function range(left: Point, right: Point, calendar: Calendar): Span | undefined {
  if (edgeOf(left) === 'end' || edgeOf(right) === 'start') return undefined;
  let [first, last]: (Span | undefined)[] = [];
  if (cycleSize(left) >= cycleSize(right)) {
    first = latest(left, calendar.today, calendar);
    last = first && earliest(right, first.start, calendar, firstMonthOf(left));
    // "November to February", asked in November, is last winter. "October to December" is still this year's.
    const cycle = cycleSize(left) === sizes.year ? ordered(left)[0]?.cycle : undefined;
    if (cycle && first && last && last.start >= cycle.end) {
      first = latest(left, addDays(first.start, -1), calendar);
      last = first && earliest(right, first.start, calendar, firstMonthOf(left));
    }
  } else {
    last = latest(right, calendar.today, calendar);
    first = last && latest(left, addDays(last.end, -1), calendar, firstMonthOf(right));
  }
  if (first === undefined || last === undefined || last.end <= first.start || last.start < first.start)
    return undefined;
  const toDate = last.unit === 'day' && first.unit !== 'day' && last.end <= first.end;
  const unit = toDate || (first.unit === last.unit && first.unit !== 'day') ? first.unit : undefined;
  return { start: first.start, end: last.end, ...(unit && { unit }) };
}

/** Quarters count from the start of the year named on the other side, which may be a fiscal one. */
function firstMonthOf(point: Point): number | undefined {
  const [outer] = ordered(point);
  const year = outer?.size === sizes.year ? outer.alone : outer?.cycle;
  return year?.unit === 'year' ? fieldsOf(year.start).month : undefined;
}

function edgeOf(point: Point): Part['role'] {
  return point.find(({ role }) => role === 'start' || role === 'end')?.role;
}

function holdsToday({ start, end }: Span, { today }: Calendar): boolean {
  return start <= today && today < end;
}
