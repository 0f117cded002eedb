import { z } from 'zod';
import { perDayNames } from '../compiler/adapt-metrics.js';
import { canAverageByDay } from '../metrics/metric-capabilities.js';
import type { SemanticModel } from '../model.js';
import { withWrittenMetrics } from '../written-metrics/written-metrics.js';
import { type MetricQuery, timeParts } from './metric-query.js';
import { findBuiltInField, findByName, findDateColumns } from './query-fields.js';
import { parseTargetField } from './target-query.js';

const fieldNamesSchema = z.object({
  names: z.array(z.string()).readonly(),
  /** Set for a metric. */
  format: z.enum(['number', 'currency', 'percent']).optional(),
  /** Set for a column that the query filters by. */
  columnFormat: z.enum(['number', 'currency', 'percent']).optional(),
  unit: z.string().optional(),
  timePart: z.enum(timeParts).optional(),
  /** Who the filter `me` stood for. */
  asker: z.array(z.string()).readonly().optional(),
  /** A balance, read on a period's last day with data. */
  snapshot: z.literal(true).optional(),
  /** The other words for those of a dimension's values that the query filters by. */
  values: z.record(z.string(), z.array(z.string()).readonly()).optional(),
});

/** The words for a query's metrics and dimensions, by key: plain data, so it can be stored with an answer. */
export const queryDescriptionSchema = z.record(z.string(), fieldNamesSchema);

export type FieldNames = Readonly<z.infer<typeof fieldNamesSchema>>;
export type QueryDescription = Readonly<z.infer<typeof queryDescriptionSchema>>;

export function describeQuery(query: MetricQuery, defined: SemanticModel): QueryDescription {
  const model = withWrittenMetrics(query, defined);
  const filters = query.filters ?? [];
  const fields = [
    ...query.metrics,
    ...(query.without ?? []),
    ...(query.never ?? []),
    ...(query.by ?? []),
    ...filters.map(({ field }) => field),
    query.order?.by ?? '',
  ];
  const entries = fields.flatMap((field): [string, FieldNames][] => {
    const measured = parseTargetField(field);
    const named =
      findByName(measured?.metric ?? field, [...model.metrics, ...model.dimensions]) ?? findBuiltInField(field, model);
    if (!named) return [];
    if ('parts' in named) {
      if (measured?.measure === 'attainment') return [[field, { names: named.names, format: 'percent' }]];
      const snapshot = named.isLevel && !query.perDay;
      return [
        [
          field,
          {
            names: query.perDay && canAverageByDay(named) ? perDayNames(named.names) : named.names,
            format: named.format,
            unit: named.unit,
            ...(snapshot && { snapshot }),
          },
        ],
      ];
    }
    const used = filters.flatMap((filter) => (filter.field === field ? filter.values.map(String) : []));
    const values = Object.fromEntries(
      Object.entries(named.values).filter(([value]) => named.timePart || used.includes(value)),
    );
    const { format, unit } = named.column ?? {};
    return [
      [field, { names: named.names, values, timePart: named.timePart, ...(format && { columnFormat: format, unit }) }],
    ];
  });
  const { timeColumn } = query;
  const [dated] = timeColumn ? findDateColumns(timeColumn, model) : [];
  return { ...(timeColumn && dated && { [timeColumn]: { names: dated.names } }), ...Object.fromEntries(entries) };
}
