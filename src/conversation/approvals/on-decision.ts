import type { AuditRecord } from '../../access/audit-record.js';
import { isListedIn } from '../../access/people/person.js';
import type { GrantedApproval } from '../../agent/approval-rules.js';
import { budget } from '../../agent/budget.js';
import type { AgentState } from '../../agent/state.js';
import { applyStateChange, type StateChange } from '../../agent/state-change.js';
import type { TurnArtifacts } from '../../agent/step-context.js';
import { Problem, toFailure } from '../../base/problem.js';
import type { AnswerQuestion } from '../answer-request.js';
import type { ConversationStore } from '../conversation-store.js';
import { findApprovers } from '../delivery/find-recipients.js';
import type { OutboxItem } from '../delivery/outbox-item.js';
import { threadContextFromTurn } from '../memory/thread-context.js';
import {
  createAuditRecord,
  createReply,
  mainReplyItem,
  noReply,
  senderName,
  type TurnContext,
  type TurnResult,
} from '../turn-context.js';
import type { Approval, ApprovalDecision } from './approval.js';
import { type ApprovalServices, decisionOutboxItems, type StoredApproval } from './approval-lifecycle.js';

interface ResumeServices {
  readonly store: ConversationStore;
  readonly answerQuestion: AnswerQuestion;
  readonly now: () => number;
}

/**
 * Handles a decision on a request, by button or by text. Without a verdict, a caller is only polling for the status.
 */
export async function onApprovalDecision(
  services: ApprovalServices & ResumeServices,
  context: TurnContext,
  id: string,
  verdict: ApprovalDecision['verdict'] | undefined,
  text?: string,
): Promise<TurnResult> {
  const { turn } = context;
  const { approval, decision, outboxItems, audit } = await recordDecision(services, context, id, verdict, text);
  if (turn.event.kind === 'call') {
    if (decision?.turnId === turn.id) await services.store.audit.append(audit);
    const waiting = { ...createReply(context, approval.request), pending: id, by: approval.asker.name };
    const turnResult = decision
      ? await onResume(services, context, { approval, decision })
      : { outboxItems: [mainReplyItem(context, waiting)] };
    return { ...turnResult, outboxItems: [...turnResult.outboxItems, ...outboxItems] };
  }
  if (decision) return { outboxItems, audit };
  const refusal = createReply(context, {
    kind: 'failure',
    ...toFailure(new Problem('approval_for_someone_else')),
  });
  return { outboxItems: [mainReplyItem(context, refusal)], audit };
}

/** Stores the verdict if the sender may decide and nobody has yet. Returns the decision that stands, if any. */
export async function recordDecision(
  services: ApprovalServices,
  context: TurnContext,
  id: string,
  verdict: ApprovalDecision['verdict'] | undefined,
  text: string = '',
): Promise<StoredApproval & { outboxItems: OutboxItem[]; audit: AuditRecord }> {
  const { turn } = context;
  const request = await services.store.approvals.get(id);
  if (!request) throw new Problem('approval_gone');
  const { approval } = request;
  const comment = text.trim().slice(0, 1000);
  if (verdict === 'changes' && !(comment && approval.request.revisable)) throw new Problem('change_not_described');

  const overdue = services.now() >= approval.expiresAt;
  const allowed = verdict !== undefined && !request.decision && (await mayDecide(services, context, approval, verdict));
  const by = { id: turn.event.senderId, name: senderName(context) };
  const proposed = overdue
    ? { verdict: 'expired' as const }
    : allowed && { verdict, by, comment: verdict === 'changes' ? comment : undefined };
  const decision = proposed
    ? await services.store.approvals.decide(id, { ...proposed, turnId: turn.id })
    : request.decision;
  const decidedNow = decision?.turnId === turn.id;
  const outboxItems = decidedNow ? await decisionOutboxItems(services, approval, decision) : [];
  const audit = createAuditRecord(context, {
    action: 'decide',
    about: id,
    agent: approval.agent,
    outcome: decidedNow ? decision.verdict : decision ? 'too_late' : 'not_approver',
  });
  return { approval, decision, outboxItems, audit };
}

/** Goes on with a decided request, as the asker and under their grants as they are now. */
export async function onResume(
  services: ResumeServices,
  context: TurnContext,
  { approval, decision }: StoredApproval,
): Promise<TurnResult> {
  const { store, now } = services;
  const askingTurn = await store.turns.get(approval.id);
  if (!decision || !askingTurn?.state) return noReply;
  if (decision.verdict === 'expired') throw new Problem('approval_timed_out');
  if (decision.verdict === 'rejected' || decision.verdict === 'withdrawn')
    throw new Problem('approval_refused', { verdict: decision.verdict, name: decision.by?.name });
  const until = approval.expiresAt + budget.approvalMs;
  if (now() > until || !(await store.approvals.use(approval.id, context.turn.id))) throw new Problem('approval_used');

  const { request } = approval;
  const first = await store.entries.get<TurnArtifacts['first']>(`first:${approval.id}`);
  const { state } = askingTurn;
  const resumed = applyStateChange(state, first ? { request: { intent: { kind: 'double_check', first } } } : {});
  const granted = { scope: request.scope, by: decision.by?.id ?? '', until, selfApproved: request.decider === 'asker' };
  const steps = state.interpretation.plan ?? state.interpretation.parts;
  const revision = {
    sql: steps ? JSON.stringify(steps) : (request.steps[0]?.queryRuns[0]?.sql ?? ''),
    comment: decision.comment ?? '',
  };
  const change: StateChange =
    decision.verdict === 'approved'
      ? applyApproval(state, approval, granted)
      : {
          step: 'screen',
          request: { revisions: [...state.request.revisions, revision] },
          interpretation: { query: undefined, plan: undefined, parts: undefined },
        };
  return services.answerQuestion(context, {
    start: applyStateChange(resumed, change),
    threadContext: threadContextFromTurn(askingTurn, approval.asker.id),
    homeChat: askingTurn.memory?.homeChat,
    madeFor: askingTurn.memory?.agent,
    upload: askingTurn.memory?.upload,
    action: 'resume',
    about: approval.id,
  });
}

function applyApproval({ approval }: AgentState, { id, request }: Approval, granted: GrantedApproval): StateChange {
  if (request.toolCalls) {
    const approved = request.toolCalls.map((call) => [call, { approvalId: id, by: granted.by }]);
    return { step: 'look', approval: { toolCalls: { ...approval.toolCalls, ...Object.fromEntries(approved) } } };
  }
  return {
    step: 'approve',
    approval: request.agent
      ? { grantedBySource: { ...approval.grantedBySource, [request.agent]: granted } }
      : { granted },
  };
}

async function mayDecide(
  services: ApprovalServices,
  { identity, turn }: TurnContext,
  approval: Approval,
  verdict: ApprovalDecision['verdict'],
): Promise<boolean> {
  const { asker, request, agent } = approval;
  const isAsker =
    turn.event.senderId === asker.id ||
    (asker.email !== undefined && identity.email?.toLowerCase() === asker.email.toLowerCase());
  if (verdict === 'withdrawn' || request.decider === 'asker') return isAsker;
  if (!isListedIn(identity, services.getConfig().agents[agent]?.approval.approvers ?? [])) return false;
  return !isAsker || (await findApprovers(services, approval)).alone;
}
