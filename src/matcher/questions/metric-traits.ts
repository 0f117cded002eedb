import { ownPart } from '../../semantic/metrics/metric-parts.js';
import type { Dimension, Metric, MetricPart, NamedDefinition } from '../../semantic/model.js';

// Traits inferred from a definition and its names. Each is false when unsure, which sends the question to the model.

export const isNamed = ({ names }: NamedDefinition, pattern: RegExp): boolean =>
  names.some((name) => pattern.test(name));

export function isCountMetric(metric: Metric | MetricPart): boolean {
  return !('formula' in metric && metric.formula) && (metric.nature === 'count' || metric.nature === 'distinct');
}

/** Whether "how many" fits: "how many sales" does not ask for their value in money. */
export function isQuantityMetric(metric: Metric): boolean {
  const sql = ownPart(metric)?.sql.trim();
  if (!sql || metric.format !== 'number') return false;
  if (isCountMetric(metric) || (metric.nature === 'balance' && /^count\b/i.test(sql))) return true;
  if (!/^sum\s*\([^*/()]*\)$/i.test(sql)) return false;
  const money = /sales|revenue|expense|cost|fee|earning|profit|refund|payment|amount|price|total|value|额|费|价/i;
  const isPlural = !metric.unit && isNamed(metric, /([^s]s|数)$/) && !money.test(sql) && !isNamed(metric, money);
  return isPlural || /quantity|qty|units|count|cnt|num|数|量/i.test(sql);
}

/** Whether it is money that is spent. A fee may be income. */
export const isCostMetric = (metric: Metric): boolean => isNamed(metric, /费用|支出|成本|消耗|spend|cost|expense/i);

export function isHigherBetter(metric: Metric): boolean {
  if (metric.better) return metric.better === 'higher';
  const good = /\b(sold|sales|revenue|gmv)\b|profit|margin|income|orders|销|售出|利润|毛利|收入|订单/i;
  const bad = /refund|return|cost|expense|loss|lost|cancel|fail|late|churn|tax|discount|退|成本|费|损|取消|失|逾期|税/i;
  return isNamed(metric, good) && !isNamed(metric, bad);
}

/** Whether its values are states that a row passes through. */
export function isStatusDimension({ name, names, sql }: Dimension): boolean {
  return /status|stage|状态|阶段/i.test([name, ...names, sql].join(' '));
}
