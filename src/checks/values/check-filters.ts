import type { ValueSource } from '../../catalog/value-lookup.js';
import type { SemanticModel } from '../../semantic/model.js';
import type { MetricFilter, MetricQuery } from '../../semantic/queries/metric-query.js';
import { findBuiltInField } from '../../semantic/queries/query-fields.js';
import type { CheckFinding } from '../check-finding.js';
import {
  findEquivalentValues,
  maxMissingValueSearches,
  searchMissingValue,
  unknownValueFinding,
} from './unknown-value.js';

interface FilterCheckContext {
  readonly model: SemanticModel;
  readonly values: ValueSource;
  readonly signal?: AbortSignal;
  /** False keeps stored values out of every `repair`. */
  readonly valuesToModel?: boolean;
}

/**
 * Replaces synonyms and wrong-case values in the filters with the stored values, and reports values that are not stored
 * at all.
 */
export async function checkMetricFilters<Query extends Pick<MetricQuery, 'filters'>>(
  query: Query,
  { model, values, signal, valuesToModel = true }: FilterCheckContext,
): Promise<{ query: Query; findings: CheckFinding[] }> {
  const findings: CheckFinding[] = [];
  const filters: MetricFilter[] = [];
  let searches = 0;
  for (const filter of query.filters ?? []) {
    const dimension =
      model.dimensions.find(({ name }) => name.toLowerCase() === filter.field.toLowerCase()) ??
      findBuiltInField(filter.field, model);
    const column = dimension?.column && dimension.reads[0];
    if (!dimension || dimension.timePart || (filter.op !== 'in' && filter.op !== 'not_in')) {
      filters.push(filter);
      continue;
    }
    const sample = await (column ? values.ofColumn(column) : values.ofDimension(dimension));
    const mapped: MetricFilter['values'] = [];
    for (const value of filter.values) {
      const isKnown = typeof value !== 'string' || sample.values.includes(value);
      const meant = isKnown ? [] : findEquivalentValues(value, sample.values, dimension.values);
      mapped.push(...(meant.length > 0 ? meant : [value]));
      if (isKnown || meant.length > 0 || sample.values.length === 0 || ++searches > maxMissingValueSearches) continue;
      const missing = await searchMissingValue(column ?? dimension, value, sample, { values, signal });
      const finding = missing && unknownValueFinding({ field: dimension.name, value }, missing, valuesToModel);
      if (finding && (filter.op === 'in' || 'near' in finding)) findings.push(finding);
    }
    filters.push({ ...filter, values: [...new Set(mapped)] });
  }
  return { query: query.filters ? { ...query, filters } : query, findings };
}
