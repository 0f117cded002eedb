import { describeRequestNames } from '../../semantic/built-in-request.js';
import { buildApprovalScope, findApprovalReasons, isWithinApprovedScope } from '../approval-rules.js';
import { budget } from '../budget.js';
import type { ApprovalStep } from '../outcome.js';
import { isBuiltIn, isSingleBuiltIn } from '../plan/plan.js';
import { stepQueries } from '../plan/step-queries.js';
import type { AgentQuery } from '../query/agent-query.js';
import { buildQueryRun, prepareQuery } from '../query/prepare-query.js';
import type { AgentState } from '../state.js';
import { applyStateChange } from '../state-change.js';
import type { StepContext, StepResult } from '../step-context.js';

type ApprovalEdge = 'query' | 'plan' | 'wait';

/** Holds a query or a plan back until someone has approved it, where the rules ask for that. */
export async function requireApproval(state: AgentState, context: StepContext): Promise<StepResult<ApprovalEdge>> {
  const { config, datasource } = context.agent;
  const { plan } = state.interpretation;
  const { intent } = state.request;
  const rules = config.approval;
  const nextEdge = plan ? 'plan' : 'query';
  const queries = (
    plan?.flatMap((step) => stepQueries(step, context)) ?? [state.interpretation.query as AgentQuery]
  ).map((query) => ({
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
  const reasons = [...new Set([...state.approval.requiredReasons, ...findApprovalReasons(rules, facts)])];
  if (reasons.length === 0) return { edge: nextEdge, approval: { granted: undefined } };

  const scope = buildApprovalScope(queries, estimate ?? (await estimateAll()), datasource.dialect.grammar);
  const byRule = reasons.some((reason) => reason !== 'asked');
  const decider = byRule && rules.approvers.length > 0 ? 'approvers' : 'asker';
  const approved = decider === 'approvers' && state.approval.granted?.selfApproved ? undefined : state.approval.granted;
  // A schedule's approval is valid for any period. This run gets an approval only for what it reads.
  if (approved?.recurring && isWithinApprovedScope(scope, { ...approved.scope, bounds: scope.bounds }, rules)) {
    return {
      edge: nextEdge,
      approval: {
        granted: {
          scope,
          by: approved.by,
          selfApproved: approved.selfApproved,
          until: context.now() + budget.approvalMs,
        },
      },
    };
  }
  if (approved && context.now() < approved.until && isWithinApprovedScope(scope, approved.scope, rules))
    return { edge: nextEdge };

  return {
    edge: 'wait',
    approval: { requiredReasons: reasons, granted: undefined },
    outcome: {
      kind: 'approval',
      question: state.interpretation.title ?? state.request.question,
      reasons,
      steps: describeApprovalSteps(state, context),
      scope,
      recurrence: intent.kind === 'schedule' ? intent.request.recurrence : undefined,
      decider,
      revisable: context.hasModel('sql') && state.request.revisions.length < budget.revisions,
    },
  };
}

function describeApprovalSteps(state: AgentState, context: StepContext): ApprovalStep[] {
  if (!state.interpretation.plan) return [{ queryRuns: [buildQueryRun(state, context)] }];
  return state.interpretation.plan.map((step) => ({
    title: step.title,
    builtIn: isBuiltIn(step.do)
      ? { request: step.do, names: describeRequestNames(step.do, context.reader.model) }
      : undefined,
    code: step.do.kind === 'python' ? step.do.code : undefined,
    queryRuns: stepQueries(step, context).map((query) =>
      buildQueryRun(applyStateChange(state, { interpretation: { query, title: step.title, widened: true } }), context),
    ),
  }));
}
