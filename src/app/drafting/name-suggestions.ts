import { groupBy } from '../../base/group-by.js';
import { phraseKey } from '../../text/atoms.js';
import { findPeriods } from '../../text/periods/find-periods.js';
import type { Calendar } from '../../text/periods/period.js';
import { isUnreservedName } from './naming.js';

/** The names and description that the LLM suggests for a table, metric or dimension. */
interface NameSuggestion {
  readonly names?: readonly string[];
  readonly description?: string;
}

type SuggestionSection = Readonly<Record<string, NameSuggestion>>;

const maxNewNames = 5;
const validNamePattern = /^[\p{L}\p{N}][\p{L}\p{N} '-]{1,39}$/u;
/** These are finance terms, and the LLM must not decide which metric they mean. */
const revenueNamePattern =
  /^(total )?(revenues?|sales|turnover)( amount)?$|^总?(销售额|销售金额|营收|营业额|销售收入|营业收入|收入|业绩)$/i;
const financeTermPattern = /\b(net|profits?|margin|gmv)\b|净|利润|毛利/i;

/** Accepts a suggested name only if it is unique in these sections and has no other meaning in a question. */
export function applyNameSuggestions<Sections extends Record<string, SuggestionSection>>(
  sections: Sections,
  suggestions: ReadonlyMap<string, NameSuggestion>,
  calendar: Calendar,
): Sections {
  const all = Object.entries(sections).flatMap(([kind, section]) =>
    Object.entries(section).map(([key, { names = [] }]) => ({
      own: names.map(phraseKey),
      offered: suggestions.get(`${kind}:${key}`)?.names?.map(phraseKey) ?? [],
    })),
  );
  const claims = groupBy(
    all.flatMap(({ own, offered }) => [...new Set([...own, ...offered])]),
    (name) => name,
  );
  // "city" could be the "customer city" or the "store city".
  const isVague = (name: string): boolean =>
    all.filter(({ own }) => own.some((each) => each.endsWith(` ${name}`))).length > 1;
  const isAcceptable = (name: string, id: string): boolean =>
    validNamePattern.test(name) &&
    isUnreservedName(name) &&
    claims.get(phraseKey(name))?.length === 1 &&
    !isVague(phraseKey(name)) &&
    !financeTermPattern.test(name) &&
    (id === 'metric:revenue' || !revenueNamePattern.test(name)) &&
    findPeriods(name, calendar).periods.length === 0;

  function mergeSuggestion(entry: NameSuggestion, id: string): NameSuggestion {
    const { names: own = [], description, ...rest } = entry;
    const suggestion = suggestions.get(id);
    const names = [
      ...own,
      ...(suggestion?.names ?? []).map((name) => name.trim()).filter((name) => isAcceptable(name, id)),
    ];
    return {
      names: [...groupBy(names, phraseKey).values()]
        .flatMap(([first]) => first ?? [])
        .slice(0, own.length + maxNewNames),
      description:
        description ??
        suggestion?.description
          ?.replace(/[\p{Cc}\s]+/gu, ' ')
          .trim()
          .slice(0, 200),
      ...rest,
    };
  }
  return Object.fromEntries(
    Object.entries(sections).map(([kind, section]) => [
      kind,
      Object.fromEntries(
        Object.entries(section).map(([key, entry]) => [key, mergeSuggestion(entry, `${kind}:${key}`)]),
      ),
    ]),
  ) as Sections;
}
