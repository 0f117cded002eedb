import { lastDayOfPeriod } from '../../text/periods/arithmetic.js';
import { listRequestTexts } from '../request-texts.js';
import type { AgentState } from '../state.js';
import type { StepContext } from '../step-context.js';
import { findQuestionPeriods } from './question-periods.js';

/** The texts whose numbers a model may repeat in SQL: what people wrote, and the years of the question's periods. */
export function listGivenTexts(
  state: AgentState,
  context: Pick<StepContext, 'agent' | 'reader' | 'calendar'>,
): string[] {
  const days = findQuestionPeriods(state, context).periods.flatMap(({ period }) => [
    period.start,
    lastDayOfPeriod(period),
  ]);
  return [
    ...listRequestTexts(state.request),
    ...state.thread.history.recent.map((turn) => turn.question),
    context.agent.config.instructions ?? '',
    ...context.reader.model.terms.map(({ means }) => means),
    ...days.flatMap((day) => day?.slice(0, 4) ?? []),
  ];
}
