import { Problem } from '../../problem.js';
import { budget } from '../budget.js';
import type { Context, Move } from '../context.js';
import { afterPlan, amended } from '../plan/amend.js';
import { keptFindings } from '../plan/findings.js';
import { isSingle, type Plan } from '../plan/plan.js';
import { runSteps } from '../plan/run-steps.js';
import { isRepairable } from '../recover.js';
import type { State } from '../state.js';

/** Runs the plan. Steps that fail go back to the model together, twice at most; then the report goes on without them. */
export async function analyse(state: State, context: Context): Promise<Move<'ran' | 'mended' | 'again' | 'done'>> {
  const plan = state.plan as Plan;
  const kept = await keptFindings(state, context);
  if (kept)
    return {
      edge: 'done',
      outcome: state.errand.kind === 'report' ? { kind: 'report', findings: kept, format: state.errand.format } : kept,
    };

  const ran = await runSteps(plan, context, (steps) =>
    isSingle(plan)
      ? context.progress('querying')
      : context.showAnalysis({ question: state.question, steps, findings: [], recommendations: [] }, state),
  );
  const failed = ran.filter(({ problem }) => problem && isRepairable(problem));
  if (failed.length === 0 || !state.drafted || isSingle(plan) || state.mends >= budget.repairs) return { edge: 'ran' };

  const { messages, sourcesIn } = await afterPlan(
    state,
    'mend',
    { failed: failed.map(({ run: { id, error } }) => ({ id, error })) },
    context,
  );
  try {
    const completion = await context.complete('sql', messages, { thinking: 'usual' });
    const change = await amended(state, completion, context);
    return {
      edge: change ? 'mended' : 'again',
      ...change,
      sources: sourcesIn(completion.text),
      mends: state.mends + 1,
    };
  } catch (error) {
    if (!(error instanceof Problem) || context.signal.aborted) throw error;
    return { edge: 'ran' };
  }
}
