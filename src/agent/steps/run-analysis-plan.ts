import { Problem } from '../../base/problem.js';
import { budget } from '../budget.js';
import { amendPlan, buildPlanFollowUpPrompt } from '../plan/amend-plan.js';
import { endWithAnalysis, loadStoredAnalysis } from '../plan/analysis-outcome.js';
import { type AnalysisPlan, isSingleBuiltIn } from '../plan/plan.js';
import { executedStepSources, runSteps } from '../plan/run-steps.js';
import { listGivenTexts } from '../query/given-texts.js';
import { isRepairable } from '../recover.js';
import type { AgentState } from '../state.js';
import type { StepContext, StepResult } from '../step-context.js';

/** Runs the plan. Steps that fail go back to the model together, twice at most; then the report goes on without them. */
export async function runAnalysisPlan(
  state: AgentState,
  context: StepContext,
): Promise<StepResult<'ran' | 'repaired' | 'again' | 'done'>> {
  const plan = state.interpretation.plan as AnalysisPlan;
  const stored = await loadStoredAnalysis(state, context);
  if (stored) return endWithAnalysis(stored, state);

  const executed = await runSteps(plan, context, {
    givenTexts: listGivenTexts(state, context),
    onChange: (steps) =>
      isSingleBuiltIn(plan)
        ? context.progress('querying')
        : context.showAnalysis({ question: state.request.question, steps, findings: [], recommendations: [] }, state),
  });
  const failed = executed.filter(({ problem }) => problem && isRepairable(problem));
  if (
    failed.length === 0 ||
    !state.generation.modelWritten ||
    isSingleBuiltIn(plan) ||
    state.generation.repairCount >= budget.repairs
  )
    return { edge: 'ran' };

  const prompt = await buildPlanFollowUpPrompt(
    state,
    'mend',
    {
      variables: { failed: failed.map(({ run: { id, error } }) => ({ id, error })) },
      provenance: executedStepSources(executed, context),
    },
    context,
  );
  try {
    const completion = await context.complete('sql', prompt, { thinking: 'usual' });
    const change = await amendPlan(state, completion, context);
    return {
      edge: change ? 'repaired' : 'again',
      interpretation: change,
      generation: { repairCount: state.generation.repairCount + 1 },
    };
  } catch (error) {
    if (!(error instanceof Problem) || context.signal.aborted) throw error;
    return { edge: 'ran' };
  }
}
