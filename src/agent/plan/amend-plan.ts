import { z } from 'zod';
import { digest } from '../../base/digest.js';
import { Problem } from '../../base/problem.js';
import type { Completion } from '../../llm/chat-model.js';
import { parseModelReply } from '../../llm/parse-model-reply.js';
import type { Interpretation } from '../interpretation.js';
import { singleBoundedPeriod, withPeriodPlaceholders } from '../prompt/period-placeholders.js';
import { joinPrompts, modelMessage, type Prompt, type PromptPart } from '../prompt/prompt.js';
import { buildQuestionPrompt } from '../prompt/question-prompt.js';
import { provenanceOf } from '../provenance/provenance.js';
import { listGivenTexts } from '../query/given-texts.js';
import { findQuestionPeriods } from '../query/question-periods.js';
import type { AgentState } from '../state.js';
import { applyStateChange } from '../state-change.js';
import type { StepContext } from '../step-context.js';
import { type AnalysisPlan, mergePlanSteps, planSchema } from './plan.js';
import { validatePlanSteps } from './validate-steps.js';

/** Starts with the original prompt and the plan as the model's reply, so that the server's prompt cache is reused. */
export async function buildPlanFollowUpPrompt(
  state: AgentState,
  task: string,
  part: PromptPart,
  context: StepContext,
): Promise<Prompt> {
  const plan = JSON.stringify({ kind: 'plan', steps: state.interpretation.plan });
  return joinPrompts(
    await buildQuestionPrompt(applyStateChange(state, { generation: { attempts: [] } }), context),
    modelMessage(plan, provenanceOf(state.interpretation)),
    await context.prompt(task, part),
  );
}

/** Adds or replaces the steps in the model's reply. Returns undefined if they are invalid or contain nothing new. */
export async function amendPlan(
  state: AgentState,
  completion: Completion,
  context: StepContext,
): Promise<Pick<Interpretation, 'plan' | 'findings'> | undefined> {
  const plan = state.interpretation.plan as AnalysisPlan;
  try {
    const schema = withPeriodPlaceholders(
      z.object({ steps: planSchema }),
      singleBoundedPeriod(findQuestionPeriods(state, context)),
    );
    const { steps } = parseModelReply(completion, schema);
    const next = await validatePlanSteps(mergePlanSteps(plan, steps), listGivenTexts(state, context), context);
    const known = new Set(plan.map((step) => digest(step.do, step.source)));
    return next.plan.some((step) => !known.has(digest(step.do, step.source))) ? next : undefined;
  } catch (error) {
    if (error instanceof Problem && !context.signal.aborted) return undefined;
    throw error;
  }
}
