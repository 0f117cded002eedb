import { underlyingTableMetrics } from './formula.js';
import type { MetricQuery } from './metric-query.js';
import type { SemanticModel } from './model.js';

export interface FieldNames {
  readonly names: readonly string[];
  /** Set for a metric. */
  readonly format?: 'number' | 'currency' | 'percent';
  readonly unit?: string;
  /** A balance, read on a period's last day with data. */
  readonly snapshot?: true;
  /** The other words for those of a dimension's values that the query filters by. */
  readonly values?: Readonly<Record<string, readonly string[]>>;
}

/** The words for a query's metrics and dimensions, by key: plain data, so it can be stored with an answer. */
export type QueryDescription = Readonly<Record<string, FieldNames>>;

export function describeQuery(query: MetricQuery, model: SemanticModel): QueryDescription {
  const filters = query.filters ?? [];
  const fields = [...query.metrics, ...(query.by ?? []), ...filters.map(({ field }) => field), query.order?.by ?? ''];
  const entries = fields.flatMap((field): [string, FieldNames][] => {
    const named = [...model.metrics, ...model.dimensions].find(({ name, names }) =>
      [name, ...names].some((word) => word.toLowerCase() === field.toLowerCase()),
    );
    if (!named) return [];
    if ('kind' in named) {
      const snapshot = underlyingTableMetrics(model, [named]).every(({ overTime }) => overTime);
      return [[field, { names: named.names, format: named.format, unit: named.unit, ...(snapshot && { snapshot }) }]];
    }
    const used = filters.flatMap((filter) => (filter.field === field ? filter.values.map(String) : []));
    const values = Object.fromEntries(Object.entries(named.values).filter(([value]) => used.includes(value)));
    return [[field, { names: named.names, values }]];
  });
  return Object.fromEntries(entries);
}
