import type { ValueLookup } from '../../catalog/value-lookup.js';
import type { MetricFilter, MetricQuery } from '../../semantic/metric-query.js';
import type { SemanticModel } from '../../semantic/model.js';
import type { CheckFinding } from '../check-finding.js';
import { findEquivalentValues, unknownValueFinding } from './unknown-value.js';

interface FilterCheckContext {
  readonly model: SemanticModel;
  readonly values: ValueLookup;
  /** False keeps stored values out of every `repair`. */
  readonly valuesToModel?: boolean;
}

/**
 * Replaces synonyms and wrong-case values in the filters with the stored values, and reports values that are not stored
 * at all.
 */
export async function checkMetricFilters(
  query: MetricQuery,
  { model, values, valuesToModel = true }: FilterCheckContext,
): Promise<{ query: MetricQuery; findings: CheckFinding[] }> {
  const findings: CheckFinding[] = [];
  const filters: MetricFilter[] = [];
  for (const filter of query.filters ?? []) {
    const dimension = model.dimensions.find(({ name }) => name.toLowerCase() === filter.field.toLowerCase());
    if (!dimension || (filter.op !== 'in' && filter.op !== 'not_in')) {
      filters.push(filter);
      continue;
    }
    const stored = await values.ofDimension(dimension);
    const mapped = filter.values.flatMap((value) => {
      if (typeof value !== 'string' || stored.values.includes(value)) return [value];
      const meant = findEquivalentValues(value, stored.values, dimension.values);
      if (meant.length > 0) return meant;
      if (!stored.complete || stored.values.length === 0) return [value];
      const finding = unknownValueFinding({ field: dimension.name, value }, stored.values, valuesToModel);
      if (filter.op === 'in' || 'near' in finding) findings.push(finding);
      return [value];
    });
    filters.push({ ...filter, values: [...new Set(mapped)] });
  }
  return { query: query.filters ? { ...query, filters } : query, findings };
}
