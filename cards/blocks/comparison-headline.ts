import type { DescribedColumn } from '../../src/results/describe-columns.js';
import { findDerivedColumns, type ResultShape } from '../../src/results/result-shape.js';
import { comparisonText, labelledChangeText } from '../wording/queries/comparison.js';
import type { ResultWords } from '../wording/result.js';
import { measureHeadline, type ResultHeadline } from './result-headline.js';

export interface ComparedHeadline extends ResultHeadline {
  /** The changes of the comparisons after the first. */
  readonly otherChanges?: readonly string[];
}

/** A measure's headline, in which each change says what it is against if that is not plain. */
export function comparedHeadline(
  shape: ResultShape,
  measure: DescribedColumn,
  words: ResultWords,
): ComparedHeadline | undefined {
  const baselines = findDerivedColumns(shape, measure, 'previous').flatMap(({ derived }) => derived?.against ?? []);
  const [first, ...others] = baselines.map((against) => {
    // In a series, one comparison may have a total to compare and another not. All must be about the same figure.
    const columns = shape.columns.flatMap((column) => {
      const { derived } = column;
      if (!derived?.against) return [column];
      if (JSON.stringify(derived.against) !== JSON.stringify(against)) return [];
      return [baselines.length > 1 ? { ...column, derived: { ...derived, apart: undefined } } : column];
    });
    return measureHeadline({ ...shape, columns }, measure, {
      ...words,
      previous: words.baseline(against),
      unchanged: `${words.unchanged} ${comparisonText(against, words.language)}`,
      // A bucket is set against one bucket of the other period, and must not read as set against all of it.
      ...((!shape.time || typeof against === 'string') && {
        changeFrom: (size, previous) => labelledChangeText(size, previous, against, words.language),
      }),
    });
  });
  if (!first) return measureHeadline(shape, measure, words);
  return { ...first, otherChanges: others.flatMap((each) => each?.change?.text ?? []) };
}
