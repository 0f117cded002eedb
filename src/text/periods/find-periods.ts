import { LRUCache } from 'lru-cache';
import { memoize } from '../../base/memoize.js';
import { applyBounds, findPhraseBounds, isInOrAfter } from './grammar/bounds.js';
import { normalizePeriodText } from './grammar/normalize.js';
import { groupPeriodPhrases, type PeriodPhrase } from './grammar/phrases.js';
import { resolvePreviousPeriod, resolveSamePeriodEarlier } from './grammar/relative-periods.js';
import { isBareNumber, resolvePeriodList } from './grammar/resolve-list.js';
import type { PeriodToken, SamePeriodShift } from './grammar/token.js';
import { tokenizePeriodText } from './grammar/tokenize.js';
import { findUnreadExtent } from './grammar/whole-expression.js';
import type { Calendar, Period } from './period.js';

/** A part of the original text, with UTF-16 offsets. */
export interface PeriodMention {
  readonly text: string;
  readonly from: number;
  readonly to: number;
}

export interface FoundPeriod extends PeriodMention {
  readonly period: Period;
  /** Set on 去年同期 and the like, which are another period moved back. */
  readonly relative?: true;
}

export interface FoundPeriods {
  readonly periods: readonly FoundPeriod[];
  /** Phrases about time that were not fully understood. No part of one is among `periods`. */
  readonly unresolved: readonly PeriodMention[];
}

/** Real questions list fewer periods than this. The limit keeps the parsing time linear. */
const maxListLength = 24;

/** A turn has its own calendar, and most of its steps ask about the same few texts. */
const lastFound = memoize((_: Calendar) => new LRUCache<string, FoundPeriods>({ max: 16 }));

/** The periods that a text names, in order. `context` is the one under discussion, for 去年同期 to count from. */
export function findPeriods(text: string, calendar: Calendar, context?: Period): FoundPeriods {
  const kept = lastFound(calendar);
  const alone = kept.get(text) ?? readPeriods(text, calendar);
  kept.set(text, alone);
  const needsContext = alone.unresolved.length > 0 || alone.periods.some(({ relative }) => relative);
  return context && needsContext ? readPeriods(text, calendar, context) : alone;
}

function readPeriods(text: string, calendar: Calendar, context?: Period): FoundPeriods {
  const tokens = tokenizePeriodText(text, calendar);
  const bounds = tokens.filter(({ kind }) => kind === 'bound');
  const words = tokens.filter(({ kind }) => kind !== 'bound');
  const grouped = groupPeriodPhrases(words);
  const resolved = groupIntoLists(grouped).flatMap((list) =>
    list.length > maxListLength ? list.map(() => undefined) : resolvePeriodList(list, text, calendar),
  );
  const isPhrase = grouped.map((phrase, at) => resolved[at] !== undefined || !isBareNumber(phrase));
  const phrases = grouped.filter((_, at) => isPhrase[at]);
  const unread = tokensOutside(phrases, words);
  const normalized = normalizePeriodText(text);
  const extents = phrases.map((phrase, at) =>
    findUnreadExtent(phrase, unread, [phrases[at - 1], phrases[at + 1]], normalized),
  );
  const read = resolved.filter((_, at) => isPhrase[at]).map((period, at) => (extents[at] ? undefined : period));

  const periods: FoundPeriod[] = [];
  const unresolved: PeriodMention[] = [];
  const mentionOf = (from: number, to: number): PeriodMention => ({ text: text.slice(from, to), from, to });
  // A period that was not understood must not be replaced by the context's.
  const named = phrases.findIndex((phrase) => getSamePeriodShift(phrase) === undefined && !isBareNumber(phrase));
  let base = named === -1 ? context : read[named];
  phrases.forEach((phrase, at) => {
    const same = extents[at] ? undefined : getSamePeriodShift(phrase);
    const own = same ? [] : findPhraseBounds(phrase, bounds, text);
    const attached = own.filter((token) => isInOrAfter(token, phrase, text));
    const mention = mentionOf(phrase.from, Math.max((extents[at] ?? phrase).to, ...attached.map(({ to }) => to)));
    const before = phrase.joined && periods.at(-1)?.from === phrases[at - 1]?.from ? periods.at(-1) : undefined;
    const period = same
      ? resolveSamePeriodEarlier(base, same, calendar)
      : applyBounds(resolvePreviousPeriod(mention.text, read[at], before, calendar), phrase, own, calendar);
    if (same === undefined) base = period;
    if (period === undefined) unresolved.push(mention);
    else periods.push({ ...mention, period, ...(same && { relative: true }) });
  });
  const aboutToday = phrases.length === 0 ? bounds.filter(({ bound }) => bound?.today) : [];
  return { periods, unresolved: [...unresolved, ...aboutToday.map(({ from, to }) => mentionOf(from, to))] };
}

function tokensOutside(phrases: readonly PeriodPhrase[], tokens: readonly PeriodToken[]): PeriodToken[] {
  return tokens.filter((token) => !phrases.some(({ from, to }) => from <= token.from && token.to <= to));
}

function groupIntoLists(phrases: readonly PeriodPhrase[]): PeriodPhrase[][] {
  const lists: PeriodPhrase[][] = [];
  for (const phrase of phrases) {
    if (phrase.joined) lists.at(-1)?.push(phrase);
    else lists.push([phrase]);
  }
  return lists;
}

function getSamePeriodShift({ from, to, left: [token] }: PeriodPhrase): SamePeriodShift | undefined {
  return token?.from === from && token.to === to ? token.same : undefined;
}
