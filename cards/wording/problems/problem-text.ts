import { findProblemDefinition, type ProblemFailure } from '../../../src/base/problem.js';
import type { ProblemDetail, ProblemSentence } from '../../../src/base/problems/definition.js';
import type { Language } from '../../../src/text/language.js';
import { categoryText } from './categories.js';
import { chineseProblems } from './chinese.js';

type WordedCause = Pick<ProblemFailure, 'message' | 'detail'>;

const chineseSentences: Readonly<Record<string, ProblemSentence<never> | undefined>> = chineseProblems;

/** The cause for a card that also shows its category. Empty if people are not to see it, or it has no translation. */
export function cardCauseText({ message, detail }: WordedCause, language: Language): string {
  const definition = detail && findProblemDefinition(detail);
  if (!definition) return language === 'en' ? message : '';
  if (definition.audience !== 'people') return '';
  return language === 'en' ? message : describeInChinese(detail);
}

/** The cause for a place that shows nothing else. Its category stands in for a cause that cannot be shown. */
export function problemCauseText(cause: WordedCause, language: Language): string {
  const definition = cause.detail && findProblemDefinition(cause.detail);
  if (language === 'en' && definition?.audience === 'implied') return cause.message;
  return cardCauseText(cause, language) || (definition ? categoryText(definition.category, language) : '');
}

function describeInChinese(detail: ProblemDetail): string {
  const sentence = chineseSentences[detail.code];
  if (sentence) return sentence(detail.parameters as never, describeInChinese);
  return categoryText(findProblemDefinition(detail)?.category ?? 'internal', 'zh-CN');
}
