import { suggestFeaturedQuestions } from '../matcher/parts/suggest-featured.js';
import { suggestQuestions } from '../matcher/questions/suggest.js';
import type { Language } from '../text/language.js';
import type { StepContext } from './step-context.js';

const suggestionCount = 4;
const minPlainCount = 2;

/** Questions that this person can have answered with no model, nearest to theirs first. */
export async function suggestDirectQuestions(
  { question, language }: { question?: string; language: Language },
  { reader, values, calendar }: Pick<StepContext, 'reader' | 'values' | 'calendar'>,
): Promise<string[]> {
  const context = { model: reader.model, values, calendar };
  const featured = question ? [] : await suggestFeaturedQuestions(context, language);
  const count = Math.max(minPlainCount, suggestionCount - featured.length);
  return [...(await suggestQuestions({ ...context, question, language, count })), ...featured];
}
