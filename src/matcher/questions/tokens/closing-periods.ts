import { type FoundPeriod, findPeriods, type PeriodMention } from '../../../text/periods/find-periods.js';
import type { Calendar } from '../../../text/periods/period.js';

export type ClosingPeriod = FoundPeriod & { readonly closing?: true };

const closingPatterns = [/^(?:the )?end of (.+)$/i, /^(.+)[底末]$/, /^(.+?)(?:年|月|季度?)[底末]$/];

/** "The end of March" is too vague a period for revenue, but for a balance it is March's last snapshot. */
export function findClosingPeriods(unresolved: readonly PeriodMention[], calendar: Calendar): ClosingPeriod[] {
  return unresolved.flatMap((mention) =>
    closingPatterns
      .flatMap((pattern) => pattern.exec(mention.text)?.[1] ?? [])
      .flatMap((whole) => findPeriods(whole, calendar).periods.filter(({ text }) => text === whole))
      // 去年月末 means twelve month ends, but 去年年末 means one day.
      .filter(({ text, period }) => period.unit && isEndOf(period.unit, mention.text.replace(text, '')))
      .slice(0, 1)
      .map(({ period }) => ({ ...mention, period, closing: true as const })),
  );
}

function isEndOf(unit: string, rest: string): boolean {
  const named = Object.entries({ 年: 'year', 月: 'month', 季: 'quarter' }).find(([word]) => rest.includes(word));
  return !named || named[1] === unit;
}
