import type { Access } from '../../access/access.js';
import { memoize } from '../../base/memoize.js';
import type { SemanticModel } from '../../semantic/model.js';
import type { Schema } from '../../sql/schema.js';
import {
  findCommonSynonyms,
  isChineseWord,
  splitQuestionWords,
  splitSearchWords,
  toSearchTerms,
} from '../../text/search-terms.js';

/** The weight of a word that names a table, a metric or a term. Any other word that a source knows has 1. */
export const subjectWeight = 2;

/** Numbers and single Chinese characters are found in every schema. */
function distinctiveTerms(words: readonly string[]): string[] {
  return words
    .flatMap(toSearchTerms)
    .filter((term) => !/^\d/.test(term) && term.length > (isChineseWord(term) ? 1 : 2));
}

function termsOf(texts: readonly (string | undefined)[]): Set<string> {
  return new Set(distinctiveTerms(texts.flatMap((text) => splitSearchWords(text ?? ''))));
}

const vocabularyOf = memoize(({ tables }: Schema) =>
  memoize(({ metrics, dimensions, terms }: SemanticModel) => ({
    subjects: termsOf([...tables.map(({ name }) => name), ...[...metrics, ...terms].flatMap(({ names }) => names)]),
    details: termsOf([
      ...tables.flatMap(({ comment, columns }) => [
        comment,
        ...columns.flatMap((column) => [column.name, column.comment]),
      ]),
      ...dimensions.flatMap(({ names, values }) => [...names, ...Object.entries(values).flat(2)]),
    ]),
  })),
);

/** The question's words that this person's view of a source knows, each with its weight. It reads no data. */
export function weighKnownWords(
  question: string,
  { schema, model }: Pick<Access, 'schema' | 'model'>,
  description: string | undefined,
): Map<string, number> {
  const { subjects, details } = vocabularyOf(schema)(model);
  const described = termsOf([description]);
  const weigh = (term: string): number =>
    subjects.has(term) ? subjectWeight : Number(details.has(term) || described.has(term));
  return new Map(
    distinctiveTerms(splitQuestionWords(question))
      .map((term) => [term, Math.max(...[term, ...findCommonSynonyms(term)].map(weigh))] as const)
      .filter(([, weight]) => weight > 0),
  );
}
