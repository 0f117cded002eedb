import { describeRequestNames } from '../../semantic/built-in-request.js';
import { buildApprovalScope, findApprovalReasons, isWithinApprovedScope } from '../approval-rules.js';
import { budget } from '../budget.js';
import type { ApprovalStep } from '../outcome.js';
import { isBuiltIn, isSingleBuiltIn } from '../plan/plan.js';
import { stepQueries } from '../plan/step-queries.js';
import type { AgentQuery } from '../query/agent-query.js';
import { buildQueryRun, prepareQuery } from '../query/prepare-query.js';
import type { AgentState } from '../state.js';
import type { StepContext, StepResult } from '../step-context.js';

type ApprovalEdge = 'query' | 'plan' | 'wait';

/** Holds a query or a plan back until someone has approved it, where the rules ask for that. */
export async function requireApproval(state: AgentState, context: StepContext): Promise<StepResult<ApprovalEdge>> {
  const { config, datasource } = context.agent;
  const { plan, errand } = state;
  const rules = config.approval;
  const nextEdge = plan ? 'plan' : 'query';
  const queries = (plan?.flatMap((step) => stepQueries(step, context)) ?? [state.query as AgentQuery]).map((query) => ({
    query,
    guarded: prepareQuery({ query }, context).guarded,
  }));
  const estimateAll = async (): Promise<number> => {
    // The database cannot plan a query that still has placeholders. It counts as 0; the step that supplies its values
    // is counted.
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
    analysis: plan !== undefined && !isSingleBuiltIn(plan),
  };
  const reasons = [...new Set([...state.mustApprove, ...findApprovalReasons(rules, facts)])];
  if (reasons.length === 0) return { edge: nextEdge, approved: undefined };

  const scope = buildApprovalScope(queries, estimate ?? (await estimateAll()), datasource.dialect.grammar);
  const byRule = reasons.some((reason) => reason !== 'asked');
  const decider = byRule && rules.approvers.length > 0 ? 'approvers' : 'asker';
  const approved = decider === 'approvers' && state.approved?.own ? undefined : state.approved;
  // A schedule's approval is valid for any period. This run gets an approval only for what it reads.
  if (approved?.standing && isWithinApprovedScope(scope, { ...approved.scope, bounds: scope.bounds }, rules)) {
    return {
      edge: nextEdge,
      approved: { scope, by: approved.by, own: approved.own, until: context.now() + budget.approvalMs },
    };
  }
  if (approved && context.now() < approved.until && isWithinApprovedScope(scope, approved.scope, rules))
    return { edge: nextEdge };

  return {
    edge: 'wait',
    mustApprove: reasons,
    approved: undefined,
    outcome: {
      kind: 'approval',
      question: state.title ?? state.question,
      reasons,
      steps: describeApprovalSteps(state, context),
      scope,
      recurrence: errand.kind === 'schedule' ? errand.wish.recurrence : undefined,
      decider,
      revisable: context.hasModel('sql') && state.revisions.length < budget.revisions,
    },
  };
}

function describeApprovalSteps(state: AgentState, context: StepContext): ApprovalStep[] {
  if (!state.plan) return [{ works: [buildQueryRun(state, context)] }];
  return state.plan.map((step) => ({
    title: step.title,
    builtIn: isBuiltIn(step.do)
      ? { request: step.do, names: describeRequestNames(step.do, context.reader.model) }
      : undefined,
    code: step.do.kind === 'python' ? step.do.code : undefined,
    works: stepQueries(step, context).map((query) =>
      buildQueryRun({ ...state, query, title: step.title, widened: true }, context),
    ),
  }));
}
