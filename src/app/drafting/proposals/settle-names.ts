import { groupBy } from '../../../base/group-by.js';
import { phraseKey } from '../../../text/atoms.js';
import { findPeriods } from '../../../text/periods/find-periods.js';
import type { Calendar } from '../../../text/periods/period.js';
import { isUnreservedName } from '../naming.js';

/** The names that one table, metric or dimension has or is offered. */
export interface NameClaim {
  readonly own: readonly string[];
  readonly offered: readonly string[];
  readonly isDimension?: boolean;
  /** Who wrote its SQL, unless it is a guess. The company's names beat the LLM's, and both beat a guess's. */
  readonly author?: 'company' | 'llm';
}

const maxNewNames = 8;
const validNamePattern = /^[\p{L}\p{N}][\p{L}\p{N} '+/-]{0,39}$/u;

/** Whether a name is plain text with no other meaning in a question. */
export function isUsableName(name: string, calendar: Calendar, isDimension = false): boolean {
  const isPeriod = findPeriods(name, calendar).periods.length > 0;
  return validNamePattern.test(name) && isUnreservedName(name, isDimension) && !isPeriod;
}

/** Gives each name to one claim, and to none if two have an equal right to it. */
export function settleNames(claims: readonly NameClaim[], calendar: Calendar): string[][] {
  const bids = claims.map(({ own, offered, author, isDimension }) => {
    const usable = offered.filter((name) => isUsableName(name, calendar, isDimension)).slice(0, maxNewNames);
    const kept = own.map((name) => ({ name, rank: author === 'company' ? 4 : 2 }));
    const added = usable.map((name) => ({ name, rank: author === 'llm' ? 3 : 1 }));
    // The first name is the label.
    return author === 'company' ? [...kept, ...added] : [...added, ...kept];
  });
  const byName = groupBy(
    bids.flatMap((some, at) => some.map((bid) => ({ ...bid, at }))),
    ({ name }) => phraseKey(name),
  );
  const winnerOf = (key: string): number | undefined => {
    const all = byName.get(key) ?? [];
    const top = Math.max(...all.map(({ rank }) => rank));
    const [winner, rival] = new Set(all.filter(({ rank }) => rank === top).map(({ at }) => at));
    return rival === undefined ? winner : undefined;
  };
  return bids.map((some, at) =>
    [...groupBy(some, ({ name }) => phraseKey(name))].flatMap(([key, [first]]) =>
      first && winnerOf(key) === at ? first.name : [],
    ),
  );
}
