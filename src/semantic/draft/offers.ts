import { groupBy } from '../../group-by.js';
import { findPeriods } from '../../time/find-periods.js';
import type { Calendar } from '../../time/period.js';
import { phraseKey } from '../direct/atoms.js';
import { isFree } from './naming.js';

/** What a model offers to say of a table, metric or dimension. */
interface Offer {
  readonly names?: readonly string[];
  readonly description?: string;
}

type Section = Readonly<Record<string, Offer>>;

const mostNewNames = 5;
const wellFormed = /^[\p{L}\p{N}][\p{L}\p{N} '-]{1,39}$/u;
/** These are the finance report's words. Which sum they mean is not for a model to say. */
const forRevenue =
  /^(total )?(revenues?|sales|turnover)( amount)?$|^总?(销售额|销售金额|营收|营业额|销售收入|营业收入|收入|业绩)$/i;
const forNoDraft = /\b(net|profits?|margin|gmv)\b|净|利润|毛利/i;

/** Takes an offered name only if it would mean one thing in these sections, and nothing else in a question. */
export function withOffers<Sections extends Record<string, Section>>(
  sections: Sections,
  offers: ReadonlyMap<string, Offer>,
  calendar: Calendar,
): Sections {
  const all = Object.entries(sections).flatMap(([kind, section]) =>
    Object.entries(section).map(([key, { names = [] }]) => ({
      own: names.map(phraseKey),
      offered: offers.get(`${kind}:${key}`)?.names?.map(phraseKey) ?? [],
    })),
  );
  const claims = groupBy(
    all.flatMap(({ own, offered }) => [...new Set([...own, ...offered])]),
    (name) => name,
  );
  // "city" could be the "customer city" or the "store city".
  const isVague = (name: string): boolean =>
    all.filter(({ own }) => own.some((each) => each.endsWith(` ${name}`))).length > 1;
  const isSound = (name: string, id: string): boolean =>
    wellFormed.test(name) &&
    isFree(name) &&
    claims.get(phraseKey(name))?.length === 1 &&
    !isVague(phraseKey(name)) &&
    !forNoDraft.test(name) &&
    (id === 'metric:revenue' || !forRevenue.test(name)) &&
    findPeriods(name, calendar).periods.length === 0;

  function completed(entry: Offer, id: string): Offer {
    const { names: own = [], description, ...rest } = entry;
    const offer = offers.get(id);
    const names = [...own, ...(offer?.names ?? []).map((name) => name.trim()).filter((name) => isSound(name, id))];
    return {
      names: [...groupBy(names, phraseKey).values()]
        .flatMap(([first]) => first ?? [])
        .slice(0, own.length + mostNewNames),
      description:
        description ??
        offer?.description
          ?.replace(/[\p{Cc}\s]+/gu, ' ')
          .trim()
          .slice(0, 200),
      ...rest,
    };
  }
  return Object.fromEntries(
    Object.entries(sections).map(([kind, section]) => [
      kind,
      Object.fromEntries(Object.entries(section).map(([key, entry]) => [key, completed(entry, `${kind}:${key}`)])),
    ]),
  ) as Sections;
}
