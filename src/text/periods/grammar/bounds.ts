import { addDays } from '../days.js';
import type { Calendar, Period } from '../period.js';
import { resolveLatestPeriod } from './expression.js';
import type { PeriodPhrase } from './phrases.js';
import { resolvePeriodPhrase } from './resolve-phrase.js';
import type { PeriodToken } from './token.js';

/**
 * The words such as "inclusive" and 不含今天 that belong to a phrase: those in it or right after it. Words about today
 * may stand anywhere, as in 近7天的销售额，含今天.
 */
export function findPhraseBounds(phrase: PeriodPhrase, bounds: readonly PeriodToken[], text: string): PeriodToken[] {
  return bounds.filter((token) => token.bound?.today || isInOrAfter(token, phrase, text));
}

export function isInOrAfter({ from }: PeriodToken, phrase: PeriodPhrase, text: string): boolean {
  return from >= phrase.from && text.slice(phrase.to, from).trim() === '';
}

/** The period with its ends moved as the words say. Undefined if it is not certain which end they mean. */
export function applyBounds(
  period: Period | undefined,
  phrase: PeriodPhrase,
  bounds: readonly PeriodToken[],
  calendar: Calendar,
): Period | undefined {
  let moved = period;
  for (const { bound, from } of bounds) {
    if (!moved || !bound) return undefined;
    moved = bound.today
      ? withToday(moved, bound.included, phrase, calendar)
      : withNamedEnd(moved, bound.included, from, phrase, calendar);
  }
  return moved?.start && moved.end && moved.start >= moved.end ? undefined : moved;
}

function withToday(period: Period, included: boolean, phrase: PeriodPhrase, { today }: Calendar): Period | undefined {
  const { start, end } = period;
  const holdsToday = (start === null || start <= today) && (end === null || today < end);
  if (holdsToday === included) return period;
  if (holdsToday) return { ...period, end: today };
  // The window keeps its length: the last 7 days with today are not 8.
  return start && end === today && isRollingWindow(phrase)
    ? { ...period, start: addDays(start, 1), end: addDays(today, 1) }
    : undefined;
}

function withNamedEnd(
  period: Period,
  included: boolean,
  at: number,
  phrase: PeriodPhrase,
  calendar: Calendar,
): Period | undefined {
  const { start, end } = period;
  const [link] = phrase.link;
  if (link && included) return period;
  if (link) {
    // "Between 1 and 10, exclusive" may leave out one end or both.
    if (!start || !end || phrase.opening[0]?.kind === 'between') return undefined;
    const isStart = at < link.from;
    const parts = (isStart ? phrase.left : phrase.right).flatMap((token) => token.parts ?? []);
    const named = resolveLatestPeriod(parts, isStart ? start : addDays(end, -1), calendar);
    return named && (isStart ? { start: named.end, end } : { start, end: named.start });
  }
  const named = resolvePeriodPhrase({ ...phrase, opening: [], closing: [] }, calendar);
  if (!named || (start !== null && end !== null)) return undefined;
  return start === null
    ? { start, end: included ? named.end : named.start }
    : { start: included ? named.start : named.end, end };
}

function isRollingWindow({ left, link }: PeriodPhrase): boolean {
  const parts = left.flatMap((token) => token.parts ?? []);
  return link.length === 0 && parts.length === 1 && parts[0]?.rolling === true;
}
