import { type FoundPeriods, findPeriods } from '../time/find-periods.js';
import type { Period } from '../time/period.js';
import type { Context } from './context.js';
import { subjectOf } from './history.js';
import type { State } from './state.js';

/** The periods in a question, and in what people have added to it since. */
export function periodsIn(state: State, { calendar }: Pick<Context, 'calendar'>): FoundPeriods {
  const added = [...state.clarifications.map(({ reply }) => reply), ...state.revisions.map(({ comment }) => comment)];
  const found = [state.question, ...added].map((text) => {
    const alone = findPeriods(text, calendar);
    const needsContext = alone.unresolved.length > 0 || alone.periods.some(({ relative }) => relative);
    return needsContext ? findPeriods(text, calendar, subjectOf(state.history)?.period) : alone;
  });
  // A later period corrects an earlier one.
  return (
    found.findLast(({ periods, unresolved }) => periods.length + unresolved.length > 0) ?? {
      periods: [],
      unresolved: [],
    }
  );
}

/** The words, in this question or an earlier one, that name a period. A schedule reads them again each time. */
export function phraseFor(
  period: Period | undefined,
  state: State,
  context: Pick<Context, 'calendar'>,
): string | undefined {
  const earlier = state.history.recent.map(({ shown }) => shown?.phrase).reverse();
  return [state.phrase, ...periodsIn(state, context).periods.map(({ text }) => text), ...earlier].find((phrase) => {
    const meant = period && phrase ? findPeriods(phrase, context.calendar).periods[0]?.period : undefined;
    return meant && meant.start === period?.start && meant.end === period?.end;
  });
}

/** The periods that a query ought to apply: those asked for, or else the thread's own if `written` carries it on. */
export function askedPeriods(state: State, context: Pick<Context, 'calendar'>, written: string): Period[] {
  const { periods } = periodsIn(state, context);
  if (periods.length > 0) return periods.map(({ period }) => period);
  const carried = state.history.recent.findLast(
    ({ period }) => period && [period.start, period.end].every((day) => !day || written.includes(day)),
  );
  return carried?.period ? [carried.period] : [];
}
