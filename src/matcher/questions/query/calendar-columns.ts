import { canGroupPartBy, isDated } from '../../../semantic/metric-capabilities.js';
import { metricParts } from '../../../semantic/metric-parts.js';
import type { Dimension, SemanticModel } from '../../../semantic/model.js';
import { isNamedLikeGrain } from '../grammar/grammars.js';
import { filterByKind } from '../tokens/token.js';
import type { QueryCandidate } from './interpret.js';

/**
 * A spreadsheet's "month" column has the name of a grain, and its values look like periods. If the metric supports only
 * one of the two interpretations, the other is dropped.
 */
export function resolveCalendarColumnAmbiguity(
  candidates: readonly QueryCandidate[],
  model: SemanticModel,
): readonly QueryCandidate[] {
  const calendarColumns = ({ tokens }: QueryCandidate): Dimension[] =>
    filterByKind(tokens, 'dimension', 'value')
      .map(({ dimension }) => dimension)
      .filter(isNamedLikeGrain);
  if (candidates.every((candidate) => calendarColumns(candidate).length === 0)) return candidates;
  // If the sheet also has a year column, "March" alone must not select March of every year.
  const isWholeDate = (candidate: QueryCandidate): boolean => {
    const named = calendarColumns(candidate);
    const tables = named.map(({ table }) => table);
    return model.dimensions.every(
      (each) => !tables.includes(each.table) || !isNamedLikeGrain(each) || named.includes(each),
    );
  };
  const periodStarts = candidates.flatMap(({ tokens }) => filterByKind(tokens, 'period').map(({ from }) => from));
  const usable = candidates.filter((candidate) => {
    const { grain, period, metrics } = candidate.query;
    const parts = metricParts(model.metrics.filter(({ name }) => metrics.includes(name)));
    const labelled = filterByKind(candidate.tokens, 'dimension').map(({ dimension }) => dimension);
    const standsForPeriod = filterByKind(candidate.tokens, 'value').some(
      ({ dimension, from }) =>
        !labelled.includes(dimension) && isNamedLikeGrain(dimension) && periodStarts.includes(from),
    );
    if (standsForPeriod && (parts.some(isDated) || !isWholeDate(candidate))) return false;
    return (
      (!(grain || period) || parts.some(isDated)) &&
      calendarColumns(candidate).every((column) => parts.some((part) => canGroupPartBy(model, part, column)))
    );
  });
  return usable.length > 0 ? usable : candidates;
}
