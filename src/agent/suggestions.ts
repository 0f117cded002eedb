import { suggestQuestions } from '../matcher/questions/suggest.js';
import type { AgentState } from './state.js';
import type { StepContext } from './step-context.js';

const suggestionCount = 4;

/** Questions that this person can have answered with no model, nearest to theirs first. */
export function suggestDirectQuestions(
  { question, language }: Partial<Pick<AgentState, 'question'>> & Pick<AgentState, 'language'>,
  { reader, values, calendar }: Pick<StepContext, 'reader' | 'values' | 'calendar'>,
): Promise<string[]> {
  return suggestQuestions({ question, model: reader.model, values, calendar, language, count: suggestionCount });
}
