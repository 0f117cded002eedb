import { digest } from '../../base/digest.js';
import type { AnalysisPlan } from '../plan/plan.js';
import { validatePlanSteps } from '../plan/validate-steps.js';
import { requestRepair } from '../recover.js';
import type { AgentState } from '../state.js';
import type { StepContext, StepResult } from '../step-context.js';

/** The plan's equivalent of `checkGeneratedQuery`: no step runs until all steps are valid. */
export async function validatePlan(state: AgentState, context: StepContext): Promise<StepResult<'sound' | 'fault'>> {
  if (!state.drafted) return { edge: 'sound' };
  const { plan, findings } = await validatePlanSteps(state.plan as AnalysisPlan, context);
  const errors = findings.filter(({ certain }) => certain).map(({ repair }) => repair);
  const repair = errors.length > 0 && !state.sentBack.includes(digest(plan)) && requestRepair(state, errors.join(' '));
  return repair
    ? { edge: 'fault', ...repair, sentBack: [...state.sentBack, digest(plan)] }
    : { edge: 'sound', plan, findings };
}
