import type { AnomalyReport } from '../../analysis/built-in/insight.js';
import { ignoreProblem } from '../../base/problem.js';
import { findDerivedColumn, inferResultShape, numericCellValue } from '../../results/result-shape.js';
import { canGroupBy } from '../../semantic/metrics/metric-capabilities.js';
import type { SemanticModel } from '../../semantic/model.js';
import { type BuiltInRequest, buildWhyRequest } from '../../semantic/queries/built-in-request.js';
import type { MetricQuery } from '../../semantic/queries/metric-query.js';
import { addDays } from '../../text/periods/days.js';
import type { Answer } from '../outcome.js';
import { builtInPlan } from '../plan/plan.js';
import { type ExecutedStep, runSteps } from '../plan/run-steps.js';
import { stepQueries } from '../plan/step-queries.js';
import { estimateRows } from '../query/estimate-rows.js';
import { prepareQuery } from '../query/prepare-query.js';
import { approvalHoldsBack } from '../query/value-visibility.js';
import type { StepContext } from '../step-context.js';

/** Each dimension costs a few queries. The Why? button tries all of them. */
const maxOverviewDimensions = 2;

/** The request that explains the largest relative change among these comparisons. */
export function findLargestMove(answers: readonly Answer[], model: SemanticModel): BuiltInRequest | undefined {
  const moves = answers.flatMap(({ query, result }) => {
    const shape = inferResultShape(result);
    return shape.measures.flatMap((measure) => {
      const rate = numericCellValue(shape.rows[0], findDerivedColumn(shape, measure, 'change_rate'));
      const why = query.kind === 'metric' && buildWhyRequest({ ...query.query, metrics: [measure.name] }, model);
      return why && rate && !rate.isZero() ? [{ why, size: rate.abs().toNumber() }] : [];
    });
  });
  return moves.sort((a, b) => b.size - a.size)[0]?.why;
}

/** The request with only a few dimensions to try: the metric's own, or else the overview's, or else the first. */
export function limitDimensions(
  request: BuiltInRequest,
  preferred: readonly string[],
  model: SemanticModel,
): BuiltInRequest {
  const metric = model.metrics.find(({ name }) => name === request.metric);
  if (request.kind !== 'why' || !metric) return request;
  const usable = model.dimensions.filter((each) => canGroupBy(model, metric, each)).map(({ name }) => name);
  const choices = [metric.explainBy ?? [], preferred, usable].map((list) =>
    list.filter((name) => usable.includes(name)),
  );
  return { ...request, by: choices.find((list) => list.length > 0)?.slice(0, maxOverviewDimensions) };
}

/** Against the same weekday a week earlier, since neighbouring days differ by habit. */
export function explainUnusualDay(
  query: MetricQuery,
  report: AnomalyReport,
  model: SemanticModel,
): BuiltInRequest | undefined {
  const day = query.period?.start as string;
  const weeksBack = [7, 14, 21].find((days) => !report.found.some(({ start }) => start === addDays(day, -days))) ?? 7;
  const compare = { start: addDays(day, -weeksBack), end: addDays(day, 1 - weeksBack) };
  return buildWhyRequest({ ...query, compare }, model);
}

/** An explanation was not among what was approved, so it runs only if it needs no approval. */
export async function runExplanation(
  request: BuiltInRequest | undefined,
  context: StepContext,
): Promise<ExecutedStep | undefined> {
  if (!request) return undefined;
  const { agent } = context;
  const plan = builtInPlan(request);
  const statements = ignoreProblem(() =>
    plan.flatMap((step) => stepQueries(step, context)).map((query) => prepareQuery({ query }, context).guarded),
  );
  if (!statements || approvalHoldsBack(agent, statements)) return undefined;
  const { when, costlyRows } = agent.config.approval;
  const estimates = when.includes('costly')
    ? await Promise.all(statements.map((each) => estimateRows(each, context)))
    : [];
  if (estimates.reduce((sum, rows) => sum + rows, 0) > costlyRows) return undefined;
  const [executed] = await runSteps(plan, context);
  return executed?.run.insight && executed;
}
