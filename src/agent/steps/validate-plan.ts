import { digest } from '../../base/digest.js';
import type { AnalysisPlan } from '../plan/plan.js';
import { planSources } from '../plan/step-queries.js';
import { validatePlanSteps } from '../plan/validate-steps.js';
import { listGivenTexts } from '../query/given-texts.js';
import { requestRepair } from '../recover.js';
import type { AgentState } from '../state.js';
import type { StepContext, StepResult } from '../step-context.js';

/** The plan's equivalent of `checkGeneratedQuery`: no step runs until all steps are valid. */
export async function validatePlan(state: AgentState, context: StepContext): Promise<StepResult<'valid' | 'invalid'>> {
  if (!state.generation.modelWritten) return { edge: 'valid' };
  const { plan, findings } = await validatePlanSteps(
    state.interpretation.plan as AnalysisPlan,
    listGivenTexts(state, context),
    context,
  );
  const errors = findings.filter(({ certain }) => certain).map(({ repair }) => repair);
  const { repairRequested } = state.generation;
  const repair =
    errors.length > 0 &&
    !repairRequested.includes(digest(plan)) &&
    requestRepair(state, errors.join(' '), planSources(plan, context), {
      repairRequested: [...repairRequested, digest(plan)],
    });
  return repair ? { edge: 'invalid', ...repair } : { edge: 'valid', interpretation: { plan, findings } };
}
