import { underlyingTableMetrics, withFormulaDependencies } from '../../semantic/formula.js';
import type { Dimension, Metric, SemanticModel, TableMetric } from '../../semantic/model.js';

// Traits inferred from a metric's definition and names, which decide what words may be used with it. Each returns false
// when unsure, which sends the question to the model.

export function isCountMetric(metric: Metric): boolean {
  return metric.kind === 'table' && /^\s*count\s*\([^()]*\)\s*$/i.test(metric.sql);
}

export function isDistinctMetric(metric: Metric): boolean {
  return metric.kind === 'table' && /\bdistinct\b/i.test(metric.sql);
}

/** Whether "how many" fits: "how many sales" does not ask for their value in money. */
export function isQuantityMetric(metric: Metric): boolean {
  if (metric.kind !== 'table' || metric.format !== 'number') return false;
  const summed = /^\s*sum\s*\([^*/()]*\)\s*$/i.test(metric.sql) && !metric.unit;
  const money = /sales|revenue|expense|cost|fee|earning|profit|refund|payment|amount|price|total|value|额|费|价/i;
  if (
    summed &&
    metric.names.some((name) => /([^s]s|数)$/.test(name)) &&
    !money.test([metric.sql, ...metric.names].join())
  )
    return true;
  return (
    isCountMetric(metric) ||
    /^\s*sum\s*\([^*/()]*(quantity|qty|units|count|cnt|num|数|量)[^*/()]*\)\s*$/i.test(metric.sql)
  );
}

/** Whether "amount" and 多少钱 apply. Many semantic models do not set the currency format on every money metric. */
export function isMoneyMetric(metric: Metric): boolean {
  if (metric.format !== 'number') return metric.format === 'currency';
  if (metric.kind === 'formula')
    return isAverageMetric(metric) && /^(revenue|sales|\w*amount) *\/ *\w+$/i.test(metric.formula);
  const column = /^\s*(?:sum|avg)\s*\(([^()]*)\)\s*$/i.exec(metric.sql)?.[1];
  const money = /(amount|price|cost|fee|revenue|premium|salary|[额费价款]|收入)["`]?$/i;
  return !metric.unit && column !== undefined && [column, ...metric.names].some((word) => money.test(word));
}

/** Whether rows are counted by creation date, so that a period's count is its new rows. */
export function countsNewRows(metric: Metric): boolean {
  if (metric.kind !== 'table' || metric.overTime || metric.time?.table !== metric.table) return false;
  return (
    /^count\(\*\)$/i.test(metric.sql) &&
    /creat|open|post|issu|filed|regist|sign|join|创建|注册/i.test(metric.time.column)
  );
}

export function isAverageMetric(metric: Metric): boolean {
  if (metric.kind === 'table' && /^\s*(round\s*\(\s*)?avg\s*\(/i.test(metric.sql)) return true;
  return metric.kind === 'formula' && /\b(average|avg|mean)\b|均|单价/i.test(metric.names.join(' '));
}

export function isSnapshotMetric(metric: Metric): boolean {
  return metric.kind === 'table' && metric.overTime !== undefined;
}

/** Named like a balance but not declared as a snapshot: last month's "headcount" would count last month's hires. */
export function isUndeclaredSnapshot(metric: Metric, model: SemanticModel): boolean {
  const named = metric.names.some((name) =>
    /(head ?count|balance|\bstock|inventory|on hand|^[ma]rr|在职人数|在职员工数|库存量?|余额|存量)$/i.test(name),
  );
  const changes = /\b(new|added|lost|change)\b|新|增|减|变/i.test(metric.names.join(' '));
  return (
    named &&
    !changes &&
    underlyingTableMetrics(model, [metric]).some(
      (part) => !part.overTime && !isAverageMetric(part) && !isDistinctMetric(part),
    )
  );
}

/** Whether its values are states that a row passes through. */
export function isStatusDimension({ name, names, sql }: Dimension): boolean {
  return /status|stage|状态|阶段/i.test([name, ...names, sql].join(' '));
}

export function isSalesMetric(metric: Metric): boolean {
  return /\b(sold|sales|revenue|gmv)\b|销|售出/i.test(metric.names.join(' '));
}

export function isHigherBetter(metric: Metric): boolean {
  const names = metric.names.join(' ');
  return (
    (isSalesMetric(metric) || /profit|margin|income|orders|利润|毛利|收入|订单/i.test(names)) &&
    !/refund|return|cost|expense|loss|lost|cancel|fail|late|churn|tax|discount|退|成本|费|损|取消|失|逾期|税/i.test(
      names,
    )
  );
}

/** Whether the groups' values add up to the whole. */
export function isAdditiveMetric(metric: Metric, model: SemanticModel): boolean {
  if (withFormulaDependencies(model, [metric]).some((part) => part.kind === 'formula' && /[*/]/.test(part.formula)))
    return false;
  return underlyingTableMetrics(model, [metric]).every(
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
