import { type Phrase, phrasesOf } from './grammar/phrases.js';
import { isBareNumber, readList } from './grammar/read-list.js';
import { moved, stepsBack } from './grammar/step-back.js';
import type { Same } from './grammar/token.js';
import { tokenize } from './grammar/tokenize.js';
import type { Calendar, Period } from './period.js';

/** A stretch of the original text, in UTF-16 offsets. */
export interface Mention {
  readonly text: string;
  readonly from: number;
  readonly to: number;
}

export interface FoundPeriod extends Mention {
  readonly period: Period;
  /** Set on 去年同期 and the like, which are another period moved back. */
  readonly relative?: true;
}

export interface FoundPeriods {
  readonly periods: readonly FoundPeriod[];
  /** Phrases about time that were not fully understood. No part of one is among `periods`. */
  readonly unresolved: readonly Mention[];
}

/** Nobody lists more periods than this, and it keeps the work on a list in proportion to its length. */
const longestList = 24;

/** The periods that a text names, in order. `context` is the one under discussion, for 去年同期 to count from. */
export function findPeriods(text: string, calendar: Calendar, context?: Period): FoundPeriods {
  const phrases = phrasesOf(tokenize(text, calendar));
  const read = listsOf(phrases).flatMap((list) =>
    list.length > longestList ? list.map(() => undefined) : readList(list, text, calendar),
  );
  const periods: FoundPeriod[] = [];
  const unresolved: Mention[] = [];
  // A period that was not understood must not be replaced by the context's.
  const named = phrases.findIndex((phrase) => sameOf(phrase) === undefined && !isBareNumber(phrase));
  let base = named === -1 ? context : read[named];
  phrases.forEach((phrase, at) => {
    const mention = { text: text.slice(phrase.from, phrase.to), from: phrase.from, to: phrase.to };
    const same = sameOf(phrase);
    const before = phrase.joined && periods.at(-1)?.to === phrases[at - 1]?.to ? periods.at(-1) : undefined;
    const period = same ? moved(base, same, calendar) : stepsBack(mention.text, read[at], before, calendar);
    if (period === undefined && isBareNumber(phrase)) return;
    if (same === undefined) base = period;
    if (period === undefined) unresolved.push(mention);
    else periods.push({ ...mention, period, ...(same && { relative: true }) });
  });
  return { periods, unresolved };
}

function listsOf(phrases: readonly Phrase[]): Phrase[][] {
  const lists: Phrase[][] = [];
  for (const phrase of phrases) {
    if (phrase.joined) lists.at(-1)?.push(phrase);
    else lists.push([phrase]);
  }
  return lists;
}

function sameOf({ from, to, left: [token] }: Phrase): Same | undefined {
  return token?.from === from && token.to === to ? token.same : undefined;
}
