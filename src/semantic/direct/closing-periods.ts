import { type FoundPeriod, findPeriods, type Mention } from '../../time/find-periods.js';
import type { Calendar } from '../../time/period.js';

export type ClosingPeriod = FoundPeriod & { readonly closing?: true };

const closings = [/^(?:the )?end of (.+)$/i, /^(.+)[底末]$/, /^(.+?)(?:年|月|季度?)[底末]$/];

/** "The end of March" is too vague a period for revenue, but for a balance it is March's last snapshot. */
export function closingPeriods(unresolved: readonly Mention[], calendar: Calendar): ClosingPeriod[] {
  return unresolved.flatMap((mention) =>
    closings
      .flatMap((pattern) => pattern.exec(mention.text)?.[1] ?? [])
      .flatMap((whole) => findPeriods(whole, calendar).periods.filter(({ text }) => text === whole))
      // 去年月末 is twelve days, and 去年年末 one.
      .filter(({ text, period }) => period.unit && isEndOf(period.unit, mention.text.replace(text, '')))
      .slice(0, 1)
      .map(({ period }) => ({ ...mention, period, closing: true as const })),
  );
}

function isEndOf(unit: string, rest: string): boolean {
  const named = Object.entries({ 年: 'year', 月: 'month', 季: 'quarter' }).find(([word]) => rest.includes(word));
  return !named || named[1] === unit;
}
