import type { Dimension, Metric, MetricPart } from '../model.js';

/** How a part is defined. `rows` says which rows it counts, and follows its aggregate. */
export function partDefinitionText({ sql, per, timeRule, time }: MetricPart, rows: string = ''): string {
  return [
    per ? `count of ${per.column.column}${rows} having ${sql} ${per.having}` : sql + rows,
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
  return metric.formula ?? partDefinitionText(part, part.filter && ` where ${part.filter}`);
}

export function dimensionDefinitionText({ sql, relative, filter }: Dimension): string {
  if (!relative) return sql;
  if (relative.kind === 'age') return `days since ${relative.time.column}`;
  return `'returning' if ${relative.who.column} has a row${filter ? ` with ${filter}` : ''} before the period, else 'new'`;
}
