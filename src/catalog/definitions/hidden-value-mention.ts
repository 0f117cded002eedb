import { memoize } from '../../base/memoize.js';
import type { SemanticModel } from '../../semantic/model.js';
import { findMentionedValues, questionLookupKeys, valueLookupKey } from '../samples/value-mentions.js';

/** Whether the question names a declared value that is left out of one of the person's dimensions. */
export function namesHiddenValue(question: string, visible: SemanticModel, full: SemanticModel): boolean {
  const words = splitWords(visible)(full);
  if (words.hidden.length === 0) return false;
  const keys = questionLookupKeys(question);
  const mentioned = (all: readonly string[]): string[] =>
    findMentionedValues(all, question, keys, Number.POSITIVE_INFINITY).flatMap((word) => valueLookupKey(word) ?? []);
  const known = mentioned(words.known);
  // "North-east" does not name "East".
  return mentioned(words.hidden).some((word) => !known.some((longer) => longer.includes(word)));
}

const splitWords = memoize((visible: SemanticModel) =>
  memoize((full: SemanticModel) => ({
    known: [
      ...[...visible.metrics, ...visible.dimensions, ...visible.terms].flatMap(({ names }) => names),
      ...visible.dimensions.flatMap(({ values }) => Object.entries(values).flat(2)),
    ],
    hidden: full.dimensions.flatMap(({ name, values }) => {
      const own = visible.dimensions.find((each) => each.name === name);
      return Object.entries(values)
        .filter(([value]) => own && !Object.hasOwn(own.values, value))
        .flat(2);
    }),
  })),
);
