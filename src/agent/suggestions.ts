import { suggestQuestions } from '../matcher/questions/suggest.js';
import type { Language } from '../text/language.js';
import type { StepContext } from './step-context.js';

const suggestionCount = 4;

/** Questions that this person can have answered with no model, nearest to theirs first. */
export function suggestDirectQuestions(
  { question, language }: { question?: string; language: Language },
  { reader, values, calendar }: Pick<StepContext, 'reader' | 'values' | 'calendar'>,
): Promise<string[]> {
  return suggestQuestions({ question, model: reader.model, values, calendar, language, count: suggestionCount });
}
