import { isWithin, reasonsFor, scopeOf } from '../../access/approval-rules.js';
import { namesIn } from '../../analysis/built-in/request.js';
import { budget } from '../budget.js';
import type { Context, Move } from '../context.js';
import type { PlannedStep, Query } from '../outcome.js';
import { isBuiltIn, isSingle } from '../plan/plan.js';
import { queriesIn } from '../plan/queries.js';
import type { State } from '../state.js';
import { prepare, workOf } from '../statement.js';

type Edge = 'query' | 'plan' | 'wait';

/** Holds a query or a plan back until someone has approved it, where the rules ask for that. */
export async function approve(state: State, context: Context): Promise<Move<Edge>> {
  const { config, datasource } = context.agent;
  const { plan, errand } = state;
  const rules = config.approval;
  const go = plan ? 'plan' : 'query';
  const queries = (plan?.flatMap((step) => queriesIn(step, context)) ?? [state.query as Query]).map((query) => ({
    query,
    guarded: prepare({ query }, context).guarded,
  }));
  const estimateAll = async (): Promise<number> => {
    // A query that takes values from another step is not yet one that the engine can plan; the step it takes them from counts.
    const estimates = await Promise.all(
      queries.map(({ guarded }) =>
        datasource
          .estimate(guarded)
          .catch((error: unknown) =>
            plan && (error as { code?: string }).code === 'query_failed' ? 0 : Promise.reject(error),
          ),
      ),
    );
    return estimates.reduce((sum, each) => sum + each, 0);
  };
  const estimate = rules.when.includes('costly') ? await estimateAll() : undefined;
  const facts = {
    statements: queries.map(({ guarded }) => guarded),
    estimate,
    analysis: plan !== undefined && !isSingle(plan),
  };
  const reasons = [...new Set([...state.mustApprove, ...reasonsFor(rules, facts)])];
  if (reasons.length === 0) return { edge: go, approved: undefined };

  const scope = scopeOf(queries, estimate ?? (await estimateAll()), datasource.dialect.grammar);
  const byRule = reasons.some((reason) => reason !== 'asked');
  const decider = byRule && rules.approvers.length > 0 ? 'approvers' : 'asker';
  const approved = decider === 'approvers' && state.approved?.own ? undefined : state.approved;
  // A schedule's approval holds for whatever period its query has moved to, and gives this one run no more than it reads.
  if (approved?.standing && isWithin(scope, { ...approved.scope, bounds: scope.bounds }, rules)) {
    return {
      edge: go,
      approved: { scope, by: approved.by, own: approved.own, until: context.now() + budget.approvalMs },
    };
  }
  if (approved && context.now() < approved.until && isWithin(scope, approved.scope, rules)) return { edge: go };

  return {
    edge: 'wait',
    mustApprove: reasons,
    approved: undefined,
    outcome: {
      kind: 'approval',
      question: state.title ?? state.question,
      reasons,
      steps: stepsOf(state, context),
      scope,
      recurrence: errand.kind === 'schedule' ? errand.wish.recurrence : undefined,
      decider,
      revisable: context.hasModel('sql') && state.revisions.length < budget.revisions,
    },
  };
}

function stepsOf(state: State, context: Context): PlannedStep[] {
  if (!state.plan) return [{ works: [workOf(state, context)] }];
  return state.plan.map((step) => ({
    title: step.title,
    builtIn: isBuiltIn(step.do) ? { request: step.do, names: namesIn(step.do, context.reader.model) } : undefined,
    code: step.do.kind === 'python' ? step.do.code : undefined,
    works: queriesIn(step, context).map((query) =>
      workOf({ ...state, query, title: step.title, widened: true }, context),
    ),
  }));
}
