import { tableMetricsOf } from '../formula.js';
import type { Dimension, SemanticModel } from '../model.js';
import { canGroupBy, hasTime } from '../reach.js';
import type { Candidate } from './interpret.js';
import { allOf } from './token.js';
import { isNamedLikeGrain } from './vocabulary.js';

/**
 * A spreadsheet's "month" is a dimension that is spelled like a grain, and its values are spelled like periods.
 * Where the metric can take only one of the two, the other is no rival to it.
 */
export function withoutIdleCalendar(candidates: readonly Candidate[], model: SemanticModel): readonly Candidate[] {
  const columnsIn = ({ tokens }: Candidate): Dimension[] =>
    allOf(tokens, 'dimension', 'value', 'code')
      .map(({ dimension }) => dimension)
      .filter(isNamedLikeGrain);
  if (candidates.every((candidate) => columnsIn(candidate).length === 0)) return candidates;
  // March alone is not every March of a sheet that has a year column too.
  const isWholeDate = (candidate: Candidate): boolean => {
    const named = columnsIn(candidate);
    const tables = named.map(({ table }) => table);
    return model.dimensions.every(
      (each) => !tables.includes(each.table) || !isNamedLikeGrain(each) || named.includes(each),
    );
  };
  const periodStarts = candidates.flatMap(({ tokens }) => allOf(tokens, 'period').map(({ from }) => from));
  const fitting = candidates.filter((candidate) => {
    const { grain, period, metrics } = candidate.query;
    const parts = tableMetricsOf(
      model,
      model.metrics.filter(({ name }) => metrics.includes(name)),
    );
    const labelled = allOf(candidate.tokens, 'dimension').map(({ dimension }) => dimension);
    const standsForPeriod = allOf(candidate.tokens, 'value').some(
      ({ dimension, from }) =>
        !labelled.includes(dimension) && isNamedLikeGrain(dimension) && periodStarts.includes(from),
    );
    if (standsForPeriod && (parts.some((part) => hasTime(model, part)) || !isWholeDate(candidate))) return false;
    return (
      (!(grain || period) || parts.some((part) => hasTime(model, part))) &&
      columnsIn(candidate).every((column) => parts.some((part) => canGroupBy(model, part, column)))
    );
  });
  return fitting.length > 0 ? fitting : candidates;
}
