import type { Metric, SemanticModel } from '../../../semantic/model.js';
import type { QuestionCue } from '../grammar/clauses.js';
import type { ParsedQuestion } from '../grammar/parse-question.js';
import {
  countsNewRows,
  isCostMetric,
  isCountMetric,
  isDatedByArrival,
  isDurationMetric,
  isHigherBetter,
  isMoneyMetric,
  isPartOfAnother,
  isPlannedMetric,
  isQuantityMetric,
  isSalesMetric,
} from '../metric-traits.js';
import { assertMatch } from '../no-match.js';
import { filterByKind } from '../tokens/token.js';

const isOneOf =
  (...natures: Metric['nature'][]) =>
  ({ nature }: Metric): boolean =>
    natures.includes(nature);

/** What each wording takes the metric to be. A metric whose nature is unknown fits none that asks about it. */
const requirements: Partial<Record<QuestionCue, (metric: Metric, model: SemanticModel) => boolean>> = {
  sum: isOneOf('sum', 'count', 'distinct', 'balance'),
  running: isOneOf('sum', 'count', 'distinct'),
  average: isOneOf('average'),
  distinct: isOneOf('distinct'),
  // 还有多少库存 is the stock, but 还有多少订单 are those still to be dealt with.
  remaining: isOneOf('balance'),
  // "Stock received" is not the stock.
  flow: isOneOf('sum', 'count', 'distinct', 'average', 'ratio'),
  arrival: isDatedByArrival,
  units: ({ format }) => format === 'number',
  count: isQuantityMetric,
  // 多少人投诉 counts people, not complaints.
  people: ({ names }) => /[人户员者店商司业]|客(?!诉)/.test(names.join()),
  money: isMoneyMetric,
  sold: isSalesMetric,
  // 目标做了多少 asks how much of the target was met.
  achieved: (metric) => !isPlannedMetric(metric),
  spent: isCostMetric,
  duration: isDurationMetric,
  new: countsNewRows,
  // "The latest tickets" are rows.
  latest: (metric) => !isCountMetric(metric),
  // 各店差评占比 may be each store's rate.
  share: (metric, model) => !isPartOfAnother(metric, model),
  // "Top 5 stores' revenue" ranks by revenue, but "top 5 stores' refunds" need not rank by refunds.
  ranksItself: (metric) => metric.format === 'currency' && isHigherBetter(metric),
};

/** `metrics` are those of the whole query, which a follow-up takes from the last one. */
export function checkMetricWording(
  { clauses }: ParsedQuestion,
  metrics: readonly Metric[],
  model: SemanticModel,
): void {
  const worded = [
    ...metrics.map((metric) => ({ metric, cues: clauses.map(({ kind }) => kind) })),
    ...filterByKind(clauses, 'measure'),
  ];
  for (const { metric, cues } of worded)
    for (const cue of cues)
      assertMatch(
        requirements[cue as QuestionCue]?.(metric, model) ?? true,
        `Its wording (${cue}) does not fit what ${metric.name} is.`,
      );
}
