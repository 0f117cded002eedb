import { underlyingTableMetrics } from '../../semantic/formula.js';
import { isDefinedBy } from '../../semantic/metric-capabilities.js';
import type { Dimension, Metric, SemanticModel, TableMetric } from '../../semantic/model.js';

// Traits inferred from a metric's definition and names, which decide what words may be used with it. Each returns false
// when unsure, which sends the question to the model.

export function isCountMetric({ kind, nature }: Metric): boolean {
  return kind === 'table' && (nature === 'count' || nature === 'distinct');
}

/** Whether "how many" fits: "how many sales" does not ask for their value in money. */
export function isQuantityMetric(metric: Metric): boolean {
  if (metric.kind !== 'table' || metric.format !== 'number') return false;
  if (metric.nature === 'balance' && /^\s*count\b/i.test(metric.sql)) return true;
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
    return metric.nature === 'average' && /^(revenue|sales|\w*amount) *\/ *\w+$/i.test(metric.formula);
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

/** "Orders received" are dated by their creation, but "revenue received" need not be by the day of the sale. */
export function isDatedByArrival(metric: Metric): boolean {
  if (metric.kind !== 'table') return false;
  const dated = `${metric.table} ${metric.time?.column}`;
  return (
    /receiv|issu|pay|paid|收/i.test(dated) ||
    countsNewRows(metric) ||
    (isCountMetric(metric) && /order|订单/i.test(dated))
  );
}

/** Whether another metric is the same but for this one's filter, as "reviews" is for "bad reviews". */
export function isPartOfAnother(metric: Metric, { metrics }: SemanticModel): boolean {
  return (
    metric.kind === 'table' &&
    metric.filter !== undefined &&
    metrics.some(
      (other) => other.kind === 'table' && !other.filter && other.table === metric.table && other.sql === metric.sql,
    )
  );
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
    underlyingTableMetrics(model, [metric]).some(({ nature }) => nature === 'sum' || nature === 'count')
  );
}

/** Whether its values are states that a row passes through. */
export function isStatusDimension({ name, names, sql }: Dimension): boolean {
  return /status|stage|状态|阶段/i.test([name, ...names, sql].join(' '));
}

export function isSalesMetric(metric: Metric): boolean {
  return /\b(sold|sales|revenue|gmv)\b|销|售出/i.test(metric.names.join(' '));
}

/** Whether it is what should happen, such as a target or an amount due, and not what did. */
export function isPlannedMetric({ names, format }: Metric): boolean {
  return (
    format !== 'percent' &&
    /目标|指标|预算|计划|任务|应[收还付缴]|[待未欠]|target|budget|quota|\bdue\b/i.test(names.join(' '))
  );
}

/** Whether it is money that was spent. A fee may be income. */
export function isCostMetric(metric: Metric): boolean {
  const { names, nature } = metric;
  const text = names.join(' ');
  return nature === 'sum' && /费用|支出|成本|消耗|spend|cost|expense/i.test(text) && !isPlannedMetric(metric);
}

export function isDurationMetric({ names, unit }: Metric): boolean {
  return /时长|时效|耗时|用时|时间|天数|分钟|小时/.test([...names, unit].join(' '));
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
  return (
    ['sum', 'count', 'balance'].includes(metric.nature ?? '') &&
    underlyingTableMetrics(model, [metric]).every(({ sql }) => !/\bdistinct\b/i.test(sql))
  );
}

/** Whether the metric's own definition picks rows by this dimension, as "orders" leaves out cancelled ones. */
export function alreadyFilters(metric: TableMetric, dimension: Dimension, model: SemanticModel): boolean {
  const tableReads = model.tables.find(({ name }) => name === dimension.table)?.filterReads ?? [];
  return isDefinedBy(metric, dimension) || dimension.reads.some(({ column }) => tableReads.includes(column));
}
