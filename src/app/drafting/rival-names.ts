import pluralize from 'pluralize';
import type { DraftedTableMetrics } from './draft-metrics.js';
import type { MetricCandidate } from './naming.js';
import { hasChineseCharacters } from './profiling/sampled-table.js';
import { chineseNouns, subjectOf } from './spoken-names.js';

/**
 * A bare word for money goes to none of the tables that it could mean: beside "store cost", plain "cost" must not be
 * that of advertising. A table that is called by the word keeps it.
 */
export function withoutRivalNames(metric: MetricCandidate, tables: readonly DraftedTableMetrics[]): MetricCandidate {
  const own = tables.find(({ outline }) => outline.table.name === metric.entry.table);
  const subject = own && subjectOf(own.outline);
  const nouns = subject ? [pluralize.plural(subject.noun), ...chineseNouns(subject)] : [];
  const rivals = tables
    .filter((table) => table !== own && table.outline.category !== 'target')
    .flatMap(({ metrics }) => metrics.filter(({ entry }) => entry.format === 'currency'))
    .flatMap(({ names }) => names.map((name) => name.replace(/金额$| amount$/, '')));
  const isShared = (word: string): boolean =>
    hasChineseCharacters(word)
      ? word.length === 2 && rivals.some((name) => name.endsWith(word))
      : rivals.some((name) => name.split(' ').at(-1) === word);
  return { ...metric, shortNames: metric.shortNames?.filter((word) => nouns.includes(word) || !isShared(word)) };
}
