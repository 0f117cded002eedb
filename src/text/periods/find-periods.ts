import { groupPeriodPhrases, type PeriodPhrase } from './grammar/phrases.js';
import { resolvePreviousPeriod, resolveSamePeriodEarlier } from './grammar/relative-periods.js';
import { isBareNumber, resolvePeriodList } from './grammar/resolve-list.js';
import type { SamePeriodShift } from './grammar/token.js';
import { tokenizePeriodText } from './grammar/tokenize.js';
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

/** The periods that a text names, in order. `context` is the one under discussion, for 去年同期 to count from. */
export function findPeriods(text: string, calendar: Calendar, context?: Period): FoundPeriods {
  const phrases = groupPeriodPhrases(tokenizePeriodText(text, calendar));
  const read = groupIntoLists(phrases).flatMap((list) =>
    list.length > maxListLength ? list.map(() => undefined) : resolvePeriodList(list, text, calendar),
  );
  const periods: FoundPeriod[] = [];
  const unresolved: PeriodMention[] = [];
  // A period that was not understood must not be replaced by the context's.
  const named = phrases.findIndex((phrase) => getSamePeriodShift(phrase) === undefined && !isBareNumber(phrase));
  let base = named === -1 ? context : read[named];
  phrases.forEach((phrase, at) => {
    const mention = { text: text.slice(phrase.from, phrase.to), from: phrase.from, to: phrase.to };
    const same = getSamePeriodShift(phrase);
    const before = phrase.joined && periods.at(-1)?.to === phrases[at - 1]?.to ? periods.at(-1) : undefined;
    const period = same
      ? resolveSamePeriodEarlier(base, same, calendar)
      : resolvePreviousPeriod(mention.text, read[at], before, calendar);
    if (period === undefined && isBareNumber(phrase)) return;
    if (same === undefined) base = period;
    if (period === undefined) unresolved.push(mention);
    else periods.push({ ...mention, period, ...(same && { relative: true }) });
  });
  return { periods, unresolved };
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
