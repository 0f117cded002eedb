import { isDefinedBy } from '../../semantic/metric-capabilities.js';
import { metricParts, ownPart } from '../../semantic/metric-parts.js';
import type { Dimension, Metric, MetricPart, SemanticModel } from '../../semantic/model.js';

// Traits inferred from a metric's definition and names, which decide what words may be used with it. Each returns false
// when unsure, which sends the question to the model.

export function isCountMetric(metric: Metric | MetricPart): boolean {
  return !('formula' in metric && metric.formula) && (metric.nature === 'count' || metric.nature === 'distinct');
}

/** Whether "how many" fits: "how many sales" does not ask for their value in money. */
export function isQuantityMetric(metric: Metric): boolean {
  const part = ownPart(metric);
  if (!part || metric.format !== 'number') return false;
  if (metric.nature === 'balance' && /^\s*count\b/i.test(part.sql)) return true;
  const summed = /^\s*sum\s*\([^*/()]*\)\s*$/i.test(part.sql) && !metric.unit;
  const money = /sales|revenue|expense|cost|fee|earning|profit|refund|payment|amount|price|total|value|额|费|价/i;
  if (
    summed &&
    metric.names.some((name) => /([^s]s|数)$/.test(name)) &&
    !money.test([part.sql, ...metric.names].join())
  )
    return true;
  return (
    isCountMetric(metric) ||
    /^\s*sum\s*\([^*/()]*(quantity|qty|units|count|cnt|num|数|量)[^*/()]*\)\s*$/i.test(part.sql)
  );
}

/** Whether "amount" and 多少钱 apply. Many semantic models do not set the currency format on every money metric. */
export function isMoneyMetric(metric: Metric): boolean {
  if (metric.format !== 'number') return metric.format === 'currency';
  const part = ownPart(metric);
  if (!part) return metric.nature === 'average' && /^(revenue|sales|\w*amount) *\/ *\w+$/i.test(metric.formula ?? '');
  const column = /^\s*(?:sum|avg)\s*\(([^()]*)\)\s*$/i.exec(part.sql)?.[1];
  const money = /(amount|price|cost|fee|revenue|premium|salary|[额费价款]|收入)["`]?$/i;
  return !metric.unit && column !== undefined && [column, ...metric.names].some((word) => money.test(word));
}

/** Whether rows are counted by creation date, so that a period's count is its new rows. */
export function countsNewRows(metric: Metric): boolean {
  const part = ownPart(metric);
  if (!part?.addsOverTime || part.time?.table !== part.table) return false;
  return (
    /^count\(\*\)$/i.test(part.sql) && /creat|open|post|issu|filed|regist|sign|join|创建|注册/i.test(part.time.column)
  );
}

/** "Orders received" are dated by their creation, but "revenue received" need not be by the day of the sale. */
export function isDatedByArrival(metric: Metric): boolean {
  const part = ownPart(metric);
  if (!part) return false;
  const dated = `${part.table} ${part.time?.column}`;
  return (
    /receiv|issu|pay|paid|收/i.test(dated) ||
    countsNewRows(metric) ||
    (isCountMetric(metric) && /order|订单/i.test(dated))
  );
}

/** Whether another metric is the same but for this one's filter, as "reviews" is for "bad reviews". */
export function isPartOfAnother(metric: Metric, { metrics }: SemanticModel): boolean {
  const part = ownPart(metric);
  return (
    part?.filter !== undefined &&
    metricParts(metrics).some((other) => !other.filter && other.table === part.table && other.sql === part.sql)
  );
}

/** Named like a balance but not declared as a snapshot: last month's "headcount" would count last month's hires. */
export function isUndeclaredSnapshot(metric: Metric): boolean {
  const named = metric.names.some((name) =>
    /(head ?count|balance|\bstock|inventory|on hand|^[ma]rr|在职人数|在职员工数|库存量?|余额|存量)$/i.test(name),
  );
  const changes = /\b(new|added|lost|change)\b|新|增|减|变/i.test(metric.names.join(' '));
  return named && !changes && metric.parts.some(({ nature }) => nature === 'sum' || nature === 'count');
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
  if (metric.better) return metric.better === 'higher';
  const names = metric.names.join(' ');
  return (
    (isSalesMetric(metric) || /profit|margin|income|orders|利润|毛利|收入|订单/i.test(names)) &&
    !/refund|return|cost|expense|loss|lost|cancel|fail|late|churn|tax|discount|退|成本|费|损|取消|失|逾期|税/i.test(
      names,
    )
  );
}

/** Whether the metric's own definition picks rows by this dimension, as "orders" leaves out cancelled ones. */
export function alreadyFilters(metric: MetricPart, dimension: Dimension, model: SemanticModel): boolean {
  const tableReads = model.tables.find(({ name }) => name === dimension.table)?.filterReads ?? [];
  return isDefinedBy(metric, dimension) || dimension.reads.some(({ column }) => tableReads.includes(column));
}
