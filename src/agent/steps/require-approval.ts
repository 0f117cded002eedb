import { Problem } from '../../base/problem.js';
import { describeRequestNames } from '../../semantic/queries/built-in-request.js';
import {
  type ApprovalReason,
  type ApprovalScope,
  buildApprovalScope,
  chooseDecider,
  findApprovalReasons,
  type GrantedApproval,
  isWithinApprovedScope,
} from '../approval-rules.js';
import { budget } from '../budget.js';
import type { ApprovalStep } from '../outcome.js';
import { partState, partsToApprove } from '../parts/planned-parts.js';
import { isBuiltIn, isSingleBuiltIn } from '../plan/plan.js';
import { firstStepStatements } from '../plan/step-fetcher.js';
import { planSources, stepQueries } from '../plan/step-queries.js';
import { mergeProvenance, provenanceOf } from '../provenance/provenance.js';
import type { AgentQuery } from '../query/agent-query.js';
import { askAboutReading } from '../query/ask-reading.js';
import { cannotBeCostly, estimateRows } from '../query/estimate-rows.js';
import { buildQueryRun, prepareQuery } from '../query/prepare-query.js';
import { approvalHoldsBack } from '../query/value-visibility.js';
import { listPlanSources, sourceOfStep, stepsOfSource } from '../sources/step-source.js';
import type { AgentState } from '../state.js';
import { applyStateChange } from '../state-change.js';
import type { StepContext, StepResult } from '../step-context.js';

type ApprovalEdge = 'query' | 'plan' | 'parts' | 'unchecked' | 'wait';

/**
 * Holds a query or a plan back until someone has approved it, where the rules ask for that. Each agent that a plan reads
 * applies its own rules, one after another.
 */
export async function requireApproval(state: AgentState, context: StepContext): Promise<StepResult<ApprovalEdge>> {
  const { plan } = state.interpretation;
  const others = listPlanSources(plan, context);
  const own = await checkSourceApproval(state, context, context);
  if (!plan || others.size === 0) return own;

  // Whatever is made from another agent's rows is only for people who may see them there.
  const read = planSources(plan, context).filter(({ kind }) => kind === 'agent');
  const interpretation = { provenance: mergeProvenance(provenanceOf(state.interpretation), read) };
  if (own.outcome) return { ...own, interpretation };
  for (const [agent, source] of others) {
    const approval = { requiredReasons: [], granted: state.approval.grantedBySource?.[agent] };
    const { outcome } = await checkSourceApproval({ ...state, approval }, source, context);
    if (outcome?.kind === 'clarify') return { ...own, edge: 'wait', interpretation, outcome };
    if (outcome?.kind === 'approval') return { ...own, edge: 'wait', interpretation, outcome: { ...outcome, agent } };
  }
  return { ...own, interpretation };
}

async function checkSourceApproval(
  state: AgentState,
  context: StepContext,
  turn: StepContext,
): Promise<StepResult<ApprovalEdge>> {
  const { config, datasource } = context.agent;
  const { plan, parts } = state.interpretation;
  const { intent } = state.request;
  const rules = config.approval;
  const hasUncheckedValues = state.generation.modelWritten && approvalHoldsBack(context.agent);
  const nextEdge = parts ? 'parts' : hasUncheckedValues ? 'unchecked' : plan ? 'plan' : 'query';
  const steps = plan && stepsOfSource(plan, context, turn);
  const queries = (
    steps?.flatMap((step) => stepQueries(step, context)) ??
    (parts && partsToApprove(parts, context).map(({ query }) => query)) ?? [state.interpretation.query as AgentQuery]
  ).map((query) => ({
    query,
    guarded: prepareQuery({ query }, context).guarded,
  }));
  const estimateAll = async (): Promise<number> => {
    // The database cannot plan a query that still has placeholders. It counts as 0; the step that supplies its values
    // is counted.
    const estimates = await Promise.all(
      (steps?.flatMap((step) => firstStepStatements(step, context)) ?? statements).map((guarded) =>
        estimateRows(guarded, context).catch((error: unknown) =>
          plan && error instanceof Problem && error.code === 'query_failed' ? 0 : Promise.reject(error),
        ),
      ),
    );
    return estimates.reduce((sum, each) => sum + each, 0);
  };
  const statements = queries.map(({ guarded }) => guarded);
  // With nobody else to ask, the click on the button is the asker's own approval.
  const needsApprovalToRunLong = context.lane === 'background' && rules.approvers.length > 0;
  const asked = plan || parts ? undefined : state.interpretation.query;
  const metricQuery = asked?.kind === 'metric' ? asked.query : undefined;
  const reading = askAboutReading(statements, context.agent, state.request.language, metricQuery);
  if (reading) return { edge: 'wait', outcome: reading };
  const findReasons = (estimate?: number): ApprovalReason[] => {
    const facts = {
      statements,
      estimate,
      analysis: plan !== undefined && !isSingleBuiltIn(plan),
      needsApprovalToRunLong,
    };
    return [...new Set([...state.approval.requiredReasons, ...findApprovalReasons(rules, facts)])];
  };
  const findCoveringApproval = (
    scope: ApprovalScope,
    reasons: readonly ApprovalReason[],
  ): GrantedApproval | undefined => {
    const { granted } = state.approval;
    if (!granted || (granted.selfApproved && chooseDecider(rules, reasons) === 'approvers')) return undefined;
    if (!granted.recurring)
      return context.now() < granted.until && isWithinApprovedScope(scope, granted.scope, rules) ? granted : undefined;
    // A schedule's approval is valid for any period. This run gets an approval only for what it reads.
    return isWithinApprovedScope(scope, { ...granted.scope, bounds: scope.bounds }, rules)
      ? { scope, by: granted.by, selfApproved: granted.selfApproved, until: context.now() + budget.approvalMs }
      : undefined;
  };
  const scopeWith = (estimate?: number): ApprovalScope =>
    buildApprovalScope(queries, estimate, datasource.dialect.grammar);

  // An estimate is made from the data and can tell whether a value exists, so it waits for approval too.
  const heldBack = approvalHoldsBack(context.agent, statements);
  const mayEstimate = !heldBack || findCoveringApproval(scopeWith(), findReasons()) !== undefined;
  const needsEstimate =
    mayEstimate &&
    rules.when.includes('costly') &&
    Boolean(heldBack || plan || !(await cannotBeCostly(queries, context)));
  const estimate = needsEstimate ? await estimateAll() : undefined;
  const reasons = findReasons(estimate);
  if (reasons.length === 0) return { edge: nextEdge, approval: { granted: undefined } };

  const scope = scopeWith(heldBack ? estimate : (estimate ?? (await estimateAll())));
  const granted = findCoveringApproval(scope, reasons);
  if (granted) return { edge: nextEdge, approval: { granted } };

  return {
    edge: 'wait',
    approval: { requiredReasons: reasons, granted: undefined },
    outcome: {
      kind: 'approval',
      question: state.interpretation.title ?? state.request.question,
      reasons,
      steps: describeApprovalSteps(state, turn),
      scope,
      recurrence: intent.kind === 'schedule' ? intent.request.recurrence : undefined,
      decider: chooseDecider(rules, reasons),
      revisable: context.hasModel('sql') && state.request.revisions.length < budget.revisions,
    },
  };
}

function describeApprovalSteps(state: AgentState, context: StepContext): ApprovalStep[] {
  const { parts } = state.interpretation;
  if (parts)
    return partsToApprove(parts, context).map((part) => ({
      queryRuns: [buildQueryRun(partState(state, part), context)],
    }));
  if (!state.interpretation.plan) return [{ queryRuns: [buildQueryRun(state, context)] }];
  return state.interpretation.plan.map((step) => {
    const source = sourceOfStep(step, context);
    const { title, do: task } = step;
    return {
      title,
      builtIn: isBuiltIn(task) ? { request: task, names: describeRequestNames(task, source.reader.model) } : undefined,
      code: task.kind === 'python' ? task.code : undefined,
      ...(task.kind === 'join' && { code: task.sql, runsIn: 'DuckDB' }),
      ...(source !== context && { source: source.agent.name }),
      queryRuns: stepQueries(step, source).map((query) =>
        buildQueryRun(applyStateChange(state, { interpretation: { query, title, widened: true } }), source),
      ),
    };
  });
}
