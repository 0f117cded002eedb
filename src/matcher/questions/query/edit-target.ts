import type { Metric, SemanticModel } from '../../../semantic/model.js';
import { findGoal } from '../../../semantic/model-lookup.js';
import type { MetricQuery } from '../../../semantic/queries/metric-query.js';
import { asksForTarget, type TargetRequest, targetField } from '../../../semantic/queries/target-query.js';
import type { ParsedQuestion } from '../grammar/parse-question.js';
import { isNamed } from '../metric-traits.js';
import { declineIf } from '../no-match.js';
import { isPlainGoalName } from '../tokens/field-names.js';

/** The metrics that a question about "the target" or "the budget" can mean. One whose target has just that name wins. */
export function listTargetedMetrics({ has }: ParsedQuestion, model: SemanticModel): Metric[] {
  const isAsked = (goal: Metric): boolean => isNamed(goal, /budget|预算/i) === has('budget');
  const pairs = model.metrics.flatMap((metric) => {
    const goal = findGoal(metric, model);
    return goal && isAsked(goal) ? [{ metric, goal }] : [];
  });
  declineIf(
    model.metrics.some((goal) => isAsked(goal) && isUnlinkedGoal(goal, model)),
    'It may be about a target that is linked to no metric.',
  );
  const plain = pairs.filter(({ goal }) => goal.names.some(isPlainGoalName));
  return (plain.length > 0 && !has('me', 'filter', 'group') ? plain : pairs).map(({ metric }) => metric);
}

function isUnlinkedGoal(metric: Metric, { metrics }: SemanticModel): boolean {
  const isLinked = metric.target || metrics.some(({ target }) => target === metric.name);
  return !isLinked && !metric.formula && isNamed(metric, /\b(target|goal|quota|budget)s?\b|目标|预算/i);
}

/** A follow-up keeps the target for as long as the metric has one. */
export function editTarget(request: ParsedQuestion, base: MetricQuery, main: Metric, isGrouped: boolean) {
  const asked = request.single('target');
  declineIf(base.target?.only && !main.target, 'It may be about just the groups that were listed.');
  if (!asked && !(asksForTarget(base) && main.target)) return undefined;
  declineIf(!main.target, `${main.name} has no target.`);
  const { focus, only } = asked ? readAspect(asked.aspect, main) : (base.target ?? {});
  declineIf(asked && only && !isGrouped, 'It does not say whose targets.');
  return { ...(focus && { focus }), ...(only && isGrouped && { only }) } satisfies TargetRequest;
}

function readAspect(aspect: string | undefined, { better }: Metric): TargetRequest {
  if (aspect === 'gap' || aspect === 'pace') return { focus: aspect };
  if (aspect === 'above' || aspect === 'below')
    return { only: (aspect === 'above') === (better === 'lower') ? 'missed' : 'met' };
  return { only: aspect as TargetRequest['only'] };
}

/** What ranks the groups and is tested: after 各店完成率, "the lowest three" are those by attainment. */
export function findRankedMetric({ has }: ParsedQuestion, target: TargetRequest | undefined, main: Metric): Metric {
  if (!target || (has('measure') && !has('attainment') && !has('target'))) return main;
  const ranks = has('top', 'sort', 'direction', 'threshold');
  declineIf(ranks && !has('attainment') && (target.focus || has('measure')), 'It does not say which figure ranks.');
  return { ...main, name: targetField(main.name, 'attainment'), format: 'percent', better: main.better ?? 'higher' };
}
