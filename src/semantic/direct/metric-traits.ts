import { tableMetricsOf, withParts } from '../formula.js';
import type { Dimension, Metric, SemanticModel, TableMetric } from '../model.js';

// What a metric's definition and names say about the words that may stand beside it.
// Each answers false when in doubt, which sends the question to the model.

export function countsRows(metric: Metric): boolean {
  return metric.kind === 'table' && /^\s*count\s*\([^()]*\)\s*$/i.test(metric.sql);
}

/** Whether "how many" fits: "how many sales" does not ask for their value in money. */
export function countsThings(metric: Metric): boolean {
  if (metric.kind !== 'table' || metric.format !== 'number') return false;
  return (
    countsRows(metric) || /^\s*sum\s*\([^*/()]*(quantity|qty|units|count|cnt|num|数|量)[^*/()]*\)\s*$/i.test(metric.sql)
  );
}

export function isAverage(metric: Metric): boolean {
  if (metric.kind === 'table' && /^\s*(round\s*\(\s*)?avg\s*\(/i.test(metric.sql)) return true;
  return metric.kind === 'formula' && /\b(average|avg|mean)\b|均|单价/i.test(metric.names.join(' '));
}

export function isAboutSelling(metric: Metric): boolean {
  return /\b(sold|sales|revenue|gmv)\b|销|售出/i.test(metric.names.join(' '));
}

/** Whether the best is the highest. */
export function isGain(metric: Metric): boolean {
  const names = metric.names.join(' ');
  return (
    (isAboutSelling(metric) || /profit|margin|income|orders|利润|毛利|收入|订单/i.test(names)) &&
    !/refund|return|cost|expense|loss|lost|cancel|fail|late|churn|tax|discount|退|成本|费|损|取消|失|逾期|税/i.test(
      names,
    )
  );
}

/** Whether the groups' values add up to the whole. */
export function addsUp(metric: Metric, model: SemanticModel): boolean {
  if (withParts(model, [metric]).some((part) => part.kind === 'formula' && /[*/]/.test(part.formula))) return false;
  return tableMetricsOf(model, [metric]).every(
    ({ sql }) => /^\s*(sum|count)\s*\(/i.test(sql) && !/\bdistinct\b|\)\s*[*/]\s*[a-z]+\s*\(/i.test(sql),
  );
}

/** Whether the metric's own definition picks rows by this dimension, as "orders" leaves out cancelled ones. */
export function alreadyFilters(metric: TableMetric, dimension: Dimension, model: SemanticModel): boolean {
  const tableFilter = model.tables.find(({ name }) => name === dimension.table)?.filter;
  const filters = [tableFilter, metric.filter].join(' ').toLowerCase();
  const words = new Set(filters.match(/[\p{L}\p{N}_]+/gu));
  return dimension.reads.some(({ column }) => words.has(column.toLowerCase()));
}
