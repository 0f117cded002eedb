import { splitIntoAtoms } from '../../text/atoms.js';
import { splitQuestionWords, toSearchTerms } from '../../text/search-terms.js';

/** Words that nothing accounts for, and the longer text of which a name could take up any part. */
export interface UnknownWords {
  readonly text: string;
  readonly around: string;
}

/** Each phrase is a pattern in the search's SQL. */
const maxPhrases = 40;
const maxPhraseLength = 60;

/** The runs of words that could be a name or its short form: those that hold an unknown word. */
export function listNamePhrases(spans: readonly UnknownWords[]): string[] {
  const runs = spans.flatMap(({ text, around }) => {
    const atoms = splitIntoAtoms(around);
    const start = around.indexOf(text);
    const end = start + text.length;
    return atoms.flatMap(({ from }, at) =>
      atoms
        .slice(at)
        .filter(({ to }) => from < end && to > start && to - from <= maxPhraseLength)
        .map(({ to }) => ({
          phrase: around.slice(from, to),
          // In a long sentence, a name most often comes first among the unknown words.
          rank: from <= start && to >= end ? 0 : 1 + Math.abs(from - start),
        })),
    );
  });
  const phrases = runs.sort((a, b) => a.rank - b.rank).map(({ phrase }) => phrase);
  return [...new Set(phrases.filter(couldBeName))].slice(0, maxPhrases);
}

function couldBeName(phrase: string): boolean {
  return (
    phrase.length > 1 &&
    /^[\p{L}\p{N}]/u.test(phrase) &&
    splitQuestionWords(phrase).some((word) => toSearchTerms(word).length > 0)
  );
}
