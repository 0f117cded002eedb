import { type FoundPeriods, findPeriods } from '../../time/find-periods.js';
import type { Calendar, Period } from '../../time/period.js';

const leadingUnit = /^(\w+ )?(day|date|week|month|quarter|year)s?(?= (in|of|for|during) )/i;

/**
 * The periods of a question. To the period grammar "3 months in 2024" is one phrase that it cannot read, but in
 * "the top 3 months in 2024" the months are a grouping, which the matcher must then account for by itself.
 */
export function periodsIn(question: string, calendar: Calendar, context?: Period): FoundPeriods {
  const { periods, unresolved } = findPeriods(question, calendar, context);
  const rest = unresolved.reduce(
    (text, { from, to }) =>
      text.slice(0, from) +
      text.slice(from, to).replace(leadingUnit, (unit) => '#'.repeat(unit.length)) +
      text.slice(to),
    question,
  );
  return { periods: rest === question ? periods : findPeriods(rest, calendar, context).periods, unresolved };
}
