import type { Dimension, Metric, MetricPart } from './model.js';

/** How a part is defined, in the model file's own keys, which read the same in every language. */
export function partDefinitionText({ sql, per, timeRule, time }: MetricPart): string {
  return [
    per ? `count of ${per.column.column} having ${sql} ${per.having}` : sql,
    timeRule.kind === 'open' &&
      (timeRule.until
        ? `open from ${time?.column} ${timeRule.includesEnd ? 'through' : 'until'} ${timeRule.until.column}`
        : `all to date by ${time?.column}`),
    timeRule.kind === 'average' && 'averaged by day',
  ]
    .filter(Boolean)
    .join(', ');
}

/** Its formula, or its SQL and filter. */
export function metricDefinitionText(metric: Metric): string {
  const part = metric.parts[0] as MetricPart;
  return metric.formula ?? [partDefinitionText(part), part.filter].filter(Boolean).join(' where ');
}

export function dimensionDefinitionText({ sql, relative, filter }: Dimension): string {
  if (!relative) return sql;
  if (relative.kind === 'age') return `days since ${relative.time.column}`;
  return `'returning' if ${relative.who.column} has a row${filter ? ` with ${filter}` : ''} before the period, else 'new'`;
}
