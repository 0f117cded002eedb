import { suggestQuestions } from '../semantic/direct/suggest.js';
import type { Context } from './context.js';
import type { State } from './state.js';

const count = 4;

/** Questions that this person can have answered with no model, nearest to theirs first. */
export function suggestionsFor(
  { question, language }: Partial<Pick<State, 'question'>> & Pick<State, 'language'>,
  { reader, values, calendar }: Pick<Context, 'reader' | 'values' | 'calendar'>,
): Promise<string[]> {
  return suggestQuestions({ question, model: reader.model, values, calendar, language, count });
}
