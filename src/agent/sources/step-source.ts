import { throwProblem } from '../../base/problem.js';
import { emptyHistory } from '../history.js';
import type { AnalysisPlan, PlanStep } from '../plan/plan.js';
import { inOtherAgent, type Provenance } from '../provenance/provenance.js';
import type { AgentState } from '../state.js';
import { applyStateChange } from '../state-change.js';
import type { StepContext } from '../step-context.js';

/** The context of the agent with this name. With none, or with its own, the turn's context. */
export function requireSource(name: string | undefined, context: StepContext): StepContext {
  if (name === undefined || name === context.agent.key) return context;
  return context.otherSources.get(name) ?? throwProblem('source_not_available');
}

/** The context that a step reads its data in. A step that only works on earlier results has the turn's own. */
export function sourceOfStep({ source, do: task }: PlanStep, context: StepContext): StepContext {
  return 'uses' in task ? context : requireSource(source, context);
}

/** The other agents that a plan reads, by name. */
export function listPlanSources(plan: AnalysisPlan | undefined, context: StepContext): Map<string, StepContext> {
  const others = (plan ?? []).map((step) => sourceOfStep(step, context)).filter((source) => source !== context);
  return new Map(others.map((source) => [source.agent.name, source]));
}

export function stepsOfSource(plan: AnalysisPlan, source: StepContext, context: StepContext): AnalysisPlan {
  return plan.filter((step) => sourceOfStep(step, context) === source);
}

/** The state with only the steps, and the thread, that are this source's. */
export function stateForSource(state: AgentState, source: StepContext, context: StepContext): AgentState {
  const { plan } = state.interpretation;
  if (!plan) return state;
  return applyStateChange(state, {
    interpretation: { plan: stepsOfSource(plan, source, context) },
    thread: source === context ? {} : { history: emptyHistory },
  });
}

/** Sources that were listed in `source`, as the turn's own record holds them. */
export function provenanceInSource(provenance: Provenance, source: StepContext, context: StepContext): Provenance {
  return source === context ? provenance : inOtherAgent(source.agent.name, provenance);
}
