import type { Values } from '../../catalog/values.js';
import type { MetricFilter, MetricQuery } from '../../semantic/metric-query.js';
import type { SemanticModel } from '../../semantic/model.js';
import type { Finding } from './finding.js';
import { meantBy, unknownValue } from './near-value.js';

interface FilterContext {
  readonly model: SemanticModel;
  readonly values: Values;
  /** False keeps stored values out of every `repair`. */
  readonly valuesToModel?: boolean;
}

/** The query with synonyms and slips of case turned into stored values, and the values that are not stored at all. */
export async function checkFilters(
  query: MetricQuery,
  { model, values, valuesToModel = true }: FilterContext,
): Promise<{ query: MetricQuery; findings: Finding[] }> {
  const findings: Finding[] = [];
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
      const meant = meantBy(value, stored.values, dimension.values);
      if (meant.length > 0) return meant;
      if (!stored.complete || stored.values.length === 0) return [value];
      const finding = unknownValue({ field: dimension.name, value }, stored.values, valuesToModel);
      if (filter.op === 'in' || 'near' in finding) findings.push(finding);
      return [value];
    });
    filters.push({ ...filter, values: [...new Set(mapped)] });
  }
  return { query: query.filters ? { ...query, filters } : query, findings };
}
