import { emptyHistory, findFollowUpBase, type HistoryEntry } from '../../agent/history.js';
import type { Look } from '../../agent/looks/look.js';
import type { AnalysisOutcome, QueryRun, TurnOutcome } from '../../agent/outcome.js';
import { provenanceOf } from '../../agent/provenance/provenance.js';
import type { GraphRun } from '../../agent/run-graph.js';
import type { AgentState } from '../../agent/state.js';
import { applyStateChange } from '../../agent/state-change.js';
import type { AuditOutcome, TurnAuditFields } from '../audit-names.js';
import type { TurnContext } from '../turn-context.js';

/** What the audit keeps of a run. */
export function runAuditFields({
  state,
  steps,
}: GraphRun): Omit<TurnAuditFields, 'action'> & { outcome: AuditOutcome } {
  const { outcome, request, approval, usage } = state;
  const { query, plan, parts, route } = state.interpretation;
  const findings = outcomeAnalysis(outcome);
  const queryRuns = outcomeQueryRuns(outcome);
  const sql = (findings?.statements ?? queryRuns).map((each) => each.sql);
  const results =
    findings?.analysis.steps.flatMap(({ tables }) => tables) ??
    queryRuns.flatMap((queryRun) => ('result' in queryRun ? [queryRun as { result: { rows: unknown[] } }] : []));
  const approvers = [approval.granted, ...Object.values({ ...approval.grantedBySource, ...approval.toolCalls })];
  const otherAgents = [...new Set(findings?.statements.flatMap(({ agent }) => agent ?? []))];
  return {
    ...(otherAgents.length > 0 && { otherAgents }),
    question: request.question,
    route: plan ? 'analysis' : (query ?? parts) && route,
    unmatched: state.generation.unmatched,
    sql: sql.length > 0 ? sql : query?.kind === 'sql' ? [query.sql] : undefined,
    modelReading: route === 'metric' && query?.kind === 'metric' ? query.query : undefined,
    looks: state.generation.lookRounds?.flatMap(({ looks }) => looks.map(withoutToolArguments)),
    approver: [...new Set(approvers.flatMap((each) => each?.by ?? []))].join(', ') || undefined,
    rows: results.length > 0 ? results.reduce((sum, { result }) => sum + result.rows.length, 0) : undefined,
    outcome: outcome.kind === 'failure' ? outcome.code : outcome.kind,
    usage,
    steps,
  };
}

/** They may hold values from rows, which the audit never does. */
function withoutToolArguments(look: Look): Look {
  return look.kind === 'tool' ? { ...look, arguments: undefined } : look;
}

export function outcomeAnalysis(outcome: TurnOutcome): AnalysisOutcome | undefined {
  return outcome.kind === 'analysis' ? outcome : outcome.kind === 'report' ? outcome.findings : undefined;
}

/** The queries that an outcome shows, other than those of an analysis. */
export function outcomeQueryRuns(outcome: TurnOutcome): readonly QueryRun[] {
  switch (outcome.kind) {
    case 'answer':
      return [outcome];
    case 'explanation':
    case 'file':
      return [outcome.answer];
    case 'double_check':
      return [outcome.first, outcome.second];
    case 'approval':
      return outcome.steps.flatMap(({ queryRuns }) => queryRuns);
    case 'sql':
      return [outcome.queryRun];
    default:
      return [];
  }
}

/** What the thread remembers of a run; nothing if it leaves the conversation where it was. */
export function toHistoryEntry(
  { turn, place }: TurnContext,
  state: GraphRun['state'],
  { fingerprint, open }: { fingerprint: string; open: boolean },
): HistoryEntry | undefined {
  const {
    outcome,
    request: { question },
    thread: { history },
  } = state;
  const { route, assumption, findings, periodPhrase, plan, parts, query, reading } = state.interpretation;
  const provenance = provenanceOf(state.interpretation);
  if (['small_talk', 'help', 'definition', 'file', 'report', 'explanation', 'double_check'].includes(outcome.kind))
    return undefined;
  // Keep a blocked question out of the history. Otherwise "answer that anyway" would send it to the model.
  if (outcome.kind === 'failure' && outcome.code === 'blocked_topic') return undefined;
  // Nobody typed the question of a schedule: it is the title of the owner's answer.
  const inGroup = !place.direct && (open || turn.event.kind !== 'schedule_due');
  // A direct match contains only words that the group has already read, even if its rows are private.
  const isPublicDirectMatch =
    route === 'direct' &&
    turn.event.kind === 'message' &&
    query !== undefined &&
    query.kind !== 'sql' &&
    state.request.clarifications.length === 0 &&
    !state.thread.preferences.some(
      ({ text, swap }) => !swap && state.interpretation.appliedPreferences.includes(text),
    ) &&
    (!(state.interpretation.followUp || state.result.reuseTurnId) || findFollowUpBase(history)?.shared === true);
  const [queryRun] = plan ? [] : outcomeQueryRuns(outcome);
  return {
    turnId: turn.id,
    question,
    fingerprint,
    inGroup,
    ...(queryRun && {
      query: queryRun.query,
      period: queryRun.periods[0],
      shown: { route, title: queryRun.title, assumption, findings, periodPhrase, reading },
      provenance,
      shared: inGroup && (open || isPublicDirectMatch),
    }),
    ...(outcome.kind === 'analysis' && { plan: plan?.filter((step) => step.do.kind !== 'python'), provenance }),
    ...(outcome.kind === 'analysis' &&
      parts && {
        parts,
        period: outcome.parts?.items[0]?.answer?.periods[0],
        shown: { route, findings, periodPhrase, reading },
      }),
    ...(outcome.kind === 'chat' && { said: outcome.text, provenance }),
    ...(isUnanswered(outcome) && { failed: true }),
  };
}

/** The asker got no answer, and did not stop the turn. */
export function isUnanswered(outcome: TurnOutcome): boolean {
  return outcome.kind === 'needs_model' || (outcome.kind === 'failure' && outcome.code !== 'stopped');
}

/** A finished turn's state holds no rows. One that waits keeps what it needs to go on. */
export function toStoredState({ outcome, ...state }: GraphRun['state']): AgentState {
  const { intent } = state.request;
  return {
    ...applyStateChange(state, {
      request: { intent: intent.kind === 'double_check' ? { kind: intent.kind } : intent },
      thread: { history: emptyHistory },
      generation: {
        attempts: [],
        lookRounds: outcome.kind === 'approval' && outcome.toolCalls ? state.generation.lookRounds : undefined,
        stoppedLooking: undefined,
        problem: outcome.kind === 'failure' ? { code: outcome.code, message: outcome.message } : undefined,
      },
      result: { fetched: undefined, answer: undefined },
    }),
    waitingFor: outcome.kind === 'clarify' || outcome.kind === 'approval' ? outcome : undefined,
  };
}
