import { ignoreProblem } from '../../base/problem.js';
import type { LookRound } from '../looks/look.js';
import { lookHandlerFor } from '../looks/look-handlers.js';
import { runLookRound } from '../looks/run-looks.js';
import { mergeProvenance, provenanceOf } from '../provenance/provenance.js';
import type { AgentState } from '../state.js';
import type { StepContext, StepResult } from '../step-context.js';
import { requestToolApproval } from '../tools/tool-approval.js';

/** Runs the looks that the model has just asked for, and says on the card what they are. */
export async function lookAtData(state: AgentState, context: StepContext): Promise<StepResult<'seen' | 'wait'>> {
  const round = state.generation.lookRounds?.at(-1) as LookRound;
  const request = await requestToolApproval(round, state, context);
  if (request) return { edge: 'wait', outcome: request };
  context.progress('looking');
  const results = await runLookRound(round, state, context);
  const subjects = round.looks.map((look) => ({
    kind: look.kind,
    names: ignoreProblem(() => lookHandlerFor(look).names?.(look, context)) ?? [],
  }));
  const sources = mergeProvenance(provenanceOf(state.interpretation), ...results.map(({ provenance }) => provenance));
  await context.showLooks(subjects, sources);
  return { edge: 'seen' };
}
