import { findPeriods, type PeriodMention } from '../../../text/periods/find-periods.js';
import { type Calendar, grains, type Period } from '../../../text/periods/period.js';
import { isNamedLikeGrain } from '../grammar/grammars.js';
import { isSingleGrainPeriod } from '../query/resolve-period.js';
import { filterByKind, type PlacedMeaning, type QuestionToken } from './token.js';

// "2025 year over year" does not name "2025 year", and "last months revenue" lacks only an apostrophe.
const notPeriodWords =
  /\b(day|week|month|quarter|year)[ -](?:over|on|to|by)[ -]\1\b|(?<=(?<!\b(?:the|in|over) )\b(?:yesterday|today|(?:last|this) (?:week|month|quarter|year)))s(?= (?!(?:by|per|in|for|vs)\b)[a-z])/gi;
const closingPatterns = [/^(?:as of )?(?:the )?end of (.+)$/i, /^(.+)[底末]$/, /^(.+?)(?:年|月|季度?)[底末]$/];

const mask = (words: string): string => '§'.repeat(words.length);

/** The periods of a text, and the phrases about time that were not understood. `named` are its names and values. */
export function findPeriodTokens(
  text: string,
  named: readonly QuestionToken[],
  calendar: Calendar,
  context?: Period,
): PlacedMeaning[] {
  const plain = text.replace(notPeriodWords, mask);
  const { periods, unresolved } = findPeriods(plain, calendar, context);
  // The text is also read without the names that run into a period: 11月30+逾期率, 去年十月稻田, 今年双11活动.
  const isLabelled = ({ dimension, to }: { dimension: unknown; to: number }): boolean =>
    filterByKind(named, 'dimension').some(
      (label) => label.dimension === dimension && label.from >= to && !text.slice(to, label.from).trim(),
    );
  const campaigns = filterByKind(named, 'value').filter(
    (value) => /\p{L}/u.test(value.text) && isLabelled(value) && !isNamedLikeGrain(value.dimension),
  );
  const rivals = filterByKind(named, 'metric', 'value').filter(
    (name) =>
      [...periods, ...unresolved].some(({ from, to }) => from < name.to && name.from < to && to < name.to) ||
      (name.kind === 'value' && (name.dimension.timePart || campaigns.includes(name))),
  );
  const masked = rivals.reduce(
    (rest, { from, to }) => rest.slice(0, from) + mask(rest.slice(from, to)) + rest.slice(to),
    plain,
  );
  const more = rivals.length > 0 ? findPeriods(masked, calendar, context).periods : [];
  const whole = periods.filter(({ from, to }) => !campaigns.some((name) => from <= name.from && name.to <= to));
  const found = [
    ...whole,
    ...more.filter((each) => !whole.some(({ from, to }) => from === each.from && to === each.to)),
  ];
  return [
    ...found.map(({ from, to, period, relative }) => ({
      ...periodMeaning(period),
      relative,
      from,
      to: to + Number(plain[to] === '§' && /s/i.test(text.charAt(to))),
    })),
    ...unresolved.flatMap((mention) => findClosingPeriod(mention, calendar)),
    ...unresolved.map(({ from, to }) => ({ kind: 'vagueTime' as const, from, to })),
  ];
}

const periodMeaning = (period: Period) => ({
  kind: 'period' as const,
  period,
  grain: grains.find((grain) => isSingleGrainPeriod(period, grain)),
});

/** "The end of March" is too vague a period for revenue, but for a balance it is March's last snapshot. */
function findClosingPeriod({ text, from, to }: PeriodMention, calendar: Calendar): PlacedMeaning[] {
  const units: Record<string, string> = { 年: 'year', 月: 'month', 季: 'quarter' };
  return (
    closingPatterns
      .flatMap((pattern) => pattern.exec(text)?.[1] ?? [])
      .flatMap((whole) => findPeriods(whole, calendar).periods.filter((found) => found.text === whole))
      // 去年月末 means twelve month ends, but 去年年末 means one day.
      .filter(
        ({ text: whole, period: { unit } }) => unit && (units[text.replace(whole, '').charAt(0)] ?? unit) === unit,
      )
      .slice(0, 1)
      .map(({ period }) => ({ ...periodMeaning(period), closing: true, from, to }))
  );
}
