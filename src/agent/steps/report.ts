import type { Analysis } from '../../analysis/analysis.js';
import { Problem } from '../../problem.js';
import { lastDay } from '../../time/arithmetic.js';
import { budget } from '../budget.js';
import type { Context, Move } from '../context.js';
import { afterPlan, amended } from '../plan/amend.js';
import { findingsOf } from '../plan/findings.js';
import { isSingle, type Plan } from '../plan/plan.js';
import { runSteps } from '../plan/run-steps.js';
import { briefOf, sentencesIn } from '../plan/write-up.js';
import type { State } from '../state.js';

/** Has the results written up, a checked line at a time. The writer may instead ask to look further. */
export async function report(state: State, context: Context): Promise<Move<'further' | 'again' | 'done'>> {
  const plan = state.plan as Plan;
  const ran = await runSteps(plan, context);
  const steps = ran.map(({ run }) => run);
  const problem = ran.find((each) => each.problem)?.problem;
  if (problem && steps.every((step) => step.state === 'failed')) throw problem;

  const periods = ran.flatMap(({ statements }) => statements.flatMap(({ compiled }) => compiled?.period ?? []));
  const given = [state.question, ...periods.map((period) => `${period.start ?? ''} to ${lastDay(period) ?? ''}`)];
  const analysisOf = (text: string): Analysis => ({
    question: state.title ?? state.question,
    steps,
    ...sentencesIn(text, steps, given),
  });
  const done = (text: string, sources: State['sources'] = state.sources): Move<'done'> => {
    const findings = findingsOf(analysisOf(text), ran, state, context);
    return {
      edge: 'done',
      sources,
      outcome: state.errand.kind === 'report' ? { kind: 'report', findings, format: state.errand.format } : findings,
    };
  };
  if (isSingle(plan) || !context.hasModel('writer') || !context.agent.config.valuesToModel) return done('');

  const mayLook = state.looks < budget.looks && state.usage.modelCalls < budget.modelCalls - 1;
  const { messages, sourcesIn } = await afterPlan(
    state,
    'report',
    { steps: steps.map(briefOf), language: state.language, mayLook },
    context,
  );
  try {
    const onText = (text: string): void =>
      context.showAnalysis(analysisOf(text), { ...state, sources: sourcesIn(text) });
    const completion = await context.complete('writer', messages, { onText });
    const { text, cutOff } = completion;
    if (!mayLook || !/^(```\w*\s*)?\{/.test(text))
      return done(cutOff ? text.slice(0, text.lastIndexOf('\n') + 1) : text, sourcesIn(text));
    const change = await amended(state, completion, context);
    // Asking for nothing new ends the looking.
    return change
      ? { edge: 'further', ...change, drafted: true, sources: sourcesIn(text), looks: state.looks + 1 }
      : { edge: 'again', looks: budget.looks };
  } catch (error) {
    // The steps' own results are worth sending without the words.
    if (!(error instanceof Problem) || context.signal.aborted) throw error;
    return done('');
  }
}
