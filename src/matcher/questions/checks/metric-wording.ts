import { canAverageByDay } from '../../../semantic/metrics/metric-capabilities.js';
import { metricParts, ownPart } from '../../../semantic/metrics/metric-parts.js';
import type { Metric, SemanticModel } from '../../../semantic/model.js';
import type { ClauseKind } from '../grammar/clauses.js';
import type { ParsedQuestion } from '../grammar/parse-question.js';
import { isCostMetric, isCountMetric, isHigherBetter, isNamed, isQuantityMetric } from '../metric-traits.js';
import { declineIf } from '../no-match.js';
import { filterByKind } from '../tokens/token.js';

const isOneOf =
  (...natures: Metric['nature'][]) =>
  ({ nature }: Metric): boolean =>
    natures.includes(nature);

/** What each wording takes the metric to be. A metric whose nature is unknown fits none that asks about it. */
const requirements: Partial<Record<ClauseKind, (metric: Metric, model: SemanticModel) => boolean>> = {
  sum: isOneOf('sum', 'count', 'distinct', 'balance'),
  running: isOneOf('sum', 'count', 'distinct'),
  average: ({ nature, parts }) => nature === 'average' || parts.every(({ timeRule }) => timeRule.kind === 'average'),
  perDay: canAverageByDay,
  without: isCountMetric,
  distinct: isOneOf('distinct'),
  // 还有多少库存 is the stock, but 还有多少订单 are those still to be dealt with.
  remaining: isOneOf('balance'),
  closing: ({ parts }) => parts.every(({ isLevel }) => isLevel),
  // "Stock received" is not the stock.
  flow: isOneOf('sum', 'count', 'distinct', 'average', 'ratio'),
  units: ({ format }) => format === 'number',
  count: isQuantityMetric,
  // 多少人投诉 counts people, not complaints.
  people: (metric) => isNamed(metric, /[人户员者店商司业]|客(?!诉)/),
  money: isMoney,
  sold: (metric) => isNamed(metric, /\b(sold|sales|revenue|gmv)\b|销|售出/i),
  // 目标做了多少 asks how much of the target was met.
  achieved: (metric) => !isPlanned(metric),
  spent: (metric) =>
    metric.nature === 'sum' &&
    (isCostMetric(metric) || (metric.better === 'lower' && isMoney(metric))) &&
    !isPlanned(metric),
  duration: ({ names, unit }) =>
    /时长|时效|耗时|用时|时间|天数|分钟|小时|\b(time|duration|minutes|hours|days)\b/i.test([...names, unit].join()),
  new: countsNewRows,
  // "Orders received" are dated by their creation, but "revenue received" need not be by the day of the sale.
  arrival: (metric) =>
    isDatedBy(metric, /receiv|issu|pay|paid|收/i) ||
    countsNewRows(metric) ||
    (isCountMetric(metric) && isDatedBy(metric, /order|订单/i)),
  // "The latest tickets" are rows.
  latest: (metric) => !isCountMetric(metric),
  // 各店差评占比 may be each store's rate, where another metric counts all reviews.
  share: (metric, { metrics }) => {
    const part = ownPart(metric);
    return (
      !part?.filter || !metricParts(metrics).some((a) => !a.filter && a.table === part.table && a.sql === part.sql)
    );
  },
  // "Top 5 stores' revenue" ranks by revenue, but "top 5 stores' refunds" need not rank by refunds.
  ranksItself: isEarnings,
  // 销售额完成了多少 is about the target, but 订单完成了多少 and 退款完成了多少 may be about a status.
  earned: isEarnings,
};

/** `metrics` are those of the whole query, which a follow-up takes from the last one. */
export function checkMetricWording(
  { clauses }: ParsedQuestion,
  metrics: readonly Metric[],
  model: SemanticModel,
): void {
  const measures = filterByKind(clauses, 'measure');
  const shared = clauses.map(({ kind }) => kind);
  for (const { metric, cues } of [...metrics.map((metric) => ({ metric, cues: shared })), ...measures]) {
    const unfit = cues.find((cue) => requirements[cue]?.(metric, model) === false);
    declineIf(unfit, `Its wording (${unfit}) does not fit what ${metric.name} is.`);
  }
  for (const { word, cues, metric, tested } of measures) {
    // 退款占比 and 退款最多 may be about 退款金额 as well as 退款笔数. 订单最多 is a count even beside 订单金额.
    const noun = word.replaceAll(' ', '');
    const hasAmount = model.metrics.some(({ names }) =>
      names.some((name) => name !== noun && name.replace(/[总金]*额$/, '') === noun),
    );
    const isVague = cues.includes('uncounted') || (cues.includes('mostOf') && metric.names.includes(`${noun}笔数`));
    declineIf(hasAmount && isVague, 'It may ask for the count or the amount.');
    // "Customers with orders over 100" is about the size of an order.
    const namesRows =
      /(?<!sale)s$/.test(word) &&
      !cues.includes('count') &&
      metric.format !== 'percent' &&
      !shared.includes('attainment');
    declineIf(tested && namesRows, 'Its condition may be on single rows.');
  }
}

function isEarnings(metric: Metric): boolean {
  return metric.format === 'currency' && isHigherBetter(metric);
}

/** Many semantic models do not set the currency format on every money metric. */
function isMoney(metric: Metric): boolean {
  if (metric.format !== 'number') return metric.format === 'currency';
  if (metric.formula)
    return metric.nature === 'average' && /^(revenue|sales|\w*amount) *\/ *\w+$/i.test(metric.formula);
  const column = /^\s*(?:sum|avg)\s*\(([^()]*)\)\s*$/i.exec(ownPart(metric)?.sql ?? '')?.[1];
  const money = /(amount|price|cost|fee|revenue|premium|salary|[额费价款]|收入)["`]?$/i;
  return !metric.unit && column !== undefined && (money.test(column) || isNamed(metric, money));
}

/** Whether rows are counted by creation date, so that a period's count is its new rows. */
function countsNewRows(metric: Metric): boolean {
  const part = ownPart(metric);
  if (!part?.addsOverTime || part.time?.table !== part.table || !/^count\(\*\)$/i.test(part.sql)) return false;
  return /creat|open|post|issu|filed|appl|reg(ist|_)|sign|join|创建|注册/i.test(part.time.column);
}

const isDatedBy = (metric: Metric, pattern: RegExp): boolean =>
  pattern.test([ownPart(metric)?.table, ownPart(metric)?.time?.column].join(' '));

/** Whether it is what should happen, such as a target or an amount due, and not what did. */
const isPlanned = (metric: Metric): boolean =>
  metric.format !== 'percent' &&
  isNamed(metric, /目标|指标|预算|计划|任务|应[收还付缴]|[待未欠]|target|budget|quota|\bdue\b/i);
