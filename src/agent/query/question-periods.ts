import { digest } from '../../base/digest.js';
import { type FoundPeriods, findPeriods } from '../../text/periods/find-periods.js';
import type { Period } from '../../text/periods/period.js';
import { emptyHistory, findFollowUpBase, historyReplySources } from '../history.js';
import type { Provenance } from '../provenance/provenance.js';
import { listRequestTexts } from '../request-texts.js';
import type { AgentState } from '../state.js';
import type { StepContext } from '../step-context.js';

/** The periods in a question, and in what people have added to it since. */
export function findQuestionPeriods(state: AgentState, { calendar }: Pick<StepContext, 'calendar'>): FoundPeriods {
  const context = findFollowUpBase(state.thread.history)?.period;
  const found = listRequestTexts(state.request).map((text) => findPeriods(text, calendar, context));
  // A later period corrects an earlier one.
  return (
    found.findLast(({ periods, unresolved }) => periods.length + unresolved.length > 0) ?? {
      periods: [],
      unresolved: [],
    }
  );
}

/** A period such as "the month before" is worked out from an earlier turn's query. */
export function questionPeriodSources(state: AgentState, context: Pick<StepContext, 'calendar'>): Provenance {
  const base = findFollowUpBase(state.thread.history);
  const alone = findQuestionPeriods({ ...state, thread: { ...state.thread, history: emptyHistory } }, context);
  return base && digest(alone) !== digest(findQuestionPeriods(state, context)) ? historyReplySources(base) : [];
}

/** The phrase that names a period, from this question or an earlier one. A schedule resolves it again on each run. */
export function findPeriodPhrase(
  period: Period | undefined,
  state: AgentState,
  context: Pick<StepContext, 'calendar'>,
): string | undefined {
  const earlier = state.thread.history.recent.map(({ shown }) => shown?.periodPhrase).reverse();
  return [
    state.interpretation.periodPhrase,
    ...findQuestionPeriods(state, context).periods.map(({ text }) => text),
    ...earlier,
  ].find((phrase) => {
    const meant = period && phrase ? findPeriods(phrase, context.calendar).periods[0]?.period : undefined;
    return meant && meant.start === period?.start && meant.end === period?.end;
  });
}

/**
 * The periods that a query should filter on: those in the question, or else the thread's period if `queryText` still
 * uses it.
 */
export function expectedPeriods(
  state: AgentState,
  context: Pick<StepContext, 'calendar'>,
  queryText: string,
): Period[] {
  const { periods } = findQuestionPeriods(state, context);
  if (periods.length > 0) return periods.map(({ period }) => period);
  const carried = state.thread.history.recent.findLast(
    ({ period }) => period && [period.start, period.end].every((day) => !day || queryText.includes(day)),
  );
  return carried?.period ? [carried.period] : [];
}

export function withoutPeriodPhrases(text: string, periods: FoundPeriods['periods']): string {
  return periods.reduce((rest, found) => rest.replace(found.text, ' '), text);
}
