import { isWithin, reasonsFor, scopeOf } from '../../access/approval-rules.js';
import { budget } from '../budget.js';
import type { Context, Move } from '../context.js';
import type { State } from '../state.js';
import { prepare, workOf } from '../statement.js';

/** Holds a query back until someone has approved it, where the rules ask for that. */
export async function approve(state: State, context: Context): Promise<Move<'go' | 'wait'>> {
  const { config, datasource } = context.agent;
  const rules = config.approval;
  const { guarded } = prepare(state, context);
  const estimate = rules.when.includes('costly') ? await datasource.estimate(guarded) : undefined;
  const reasons = [...new Set([...state.mustApprove, ...reasonsFor(rules, [guarded], estimate)])];
  if (reasons.length === 0 && !state.approved) return { edge: 'go' };

  const work = workOf(state, context);
  const scope = scopeOf(
    [{ ...work, guarded }],
    estimate ?? (await datasource.estimate(guarded)),
    datasource.dialect.grammar,
  );
  const covered =
    state.approved && context.now() < state.approved.until && isWithin(scope, state.approved.scope, rules);
  if (covered) return { edge: 'go' };
  if (reasons.length === 0) return { edge: 'go', approved: undefined };

  const byRule = reasons.some((reason) => reason !== 'asked');
  return {
    edge: 'wait',
    mustApprove: reasons,
    approved: undefined,
    outcome: {
      kind: 'approval',
      question: state.question,
      reasons,
      steps: [work],
      scope,
      decider: byRule && rules.approvers.length > 0 ? 'approvers' : 'asker',
      revisable: context.hasModel('sql') && state.revisions.length < budget.revisions,
    },
  };
}
