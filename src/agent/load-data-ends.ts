import { partsNeedingEnds } from './parts/planned-parts.js';
import { taskMetricQuery } from './plan/step-queries.js';
import { dependsOnEnds, loadQueryEnds } from './query/query-ends.js';
import { approvalHoldsBack } from './query/value-visibility.js';
import type { AgentState } from './state.js';
import type { StepContext } from './step-context.js';

/** Finds where the data ends for the queries whose SQL depends on that. Other queries need it only for their notes. */
export async function loadDataEnds({ interpretation, result, step }: AgentState, context: StepContext): Promise<void> {
  if (approvalHoldsBack(context.agent) && !['execute', 'run_plan', 'run_parts'].includes(step)) return;
  const { query, plan = [], parts } = interpretation;
  const queries = [
    ...(query && dependsOnEnds(query, context) ? [query] : []),
    ...plan.flatMap((step) => taskMetricQuery(step.do) ?? []),
    ...(parts ? partsNeedingEnds(parts, context) : []),
  ];
  await Promise.all(queries.map((each) => loadQueryEnds(each, context, result.fresh)));
}
