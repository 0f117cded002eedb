/** A way to read a message as several questions. */
export interface QuestionSplit {
  readonly questions: readonly string[];
  /** They are only joined by "and" or a comma, so words at either end may be meant for both. */
  readonly isLoose: boolean;
}

export const maxQuestions = 4;

/** The end of a sentence, or the start of another question. */
const firmBreak =
  /[?？;；。\n]+|[,，]? ?(?:\band also\b|(?<=[,，] ?)also\b|\band (?=(?:what|how|which|who)\b)|另外|顺便)|(?<=(?:多少|几|哪|怎么样)[^,，]{0,8})[,，]/i;
const looseBreak = /,? and |[,，]|以及|还有|和/gi;
const leadingWords = /^[\s,，]*(?:(?:and|also|plus)\b|还有|以及|再(?=看|查))?[\s,，]*/i;

export function findQuestionSplits(message: string): QuestionSplit[] {
  const tidy = (texts: readonly string[]): string[] =>
    texts.map((text) => text.replace(leadingWords, '').trim()).filter(Boolean);
  const sentences = tidy(message.split(firmBreak));
  if (sentences.length > 1) return sentences.length > maxQuestions ? [] : [{ questions: sentences, isLoose: false }];
  return [...message.matchAll(looseBreak)]
    .map(({ index, 0: joint }) => tidy([message.slice(0, index), message.slice(index + joint.length)]))
    .filter((questions) => questions.length === 2)
    .map((questions) => ({ questions, isLoose: true }));
}
