import { isAmong } from '../access/person.js';
import { budget } from '../agent/budget.js';
import type { Keepsakes } from '../agent/context.js';
import type { State } from '../agent/state.js';
import { Problem } from '../problem.js';
import { answer } from './answer.js';
import type { Approval, Decision } from './approval.js';
import { afterDecision, type Request } from './approvers.js';
import { findApprovers } from './find-people.js';
import { lineageFrom } from './memory.js';
import { auditOf, type Ending, mainLetter, nameOf, replyOf, silence, type Visit } from './visit.js';

/** Someone's verdict on a request, by button or in words. With none, a caller only asks how it stands. */
export async function onVerdict(
  visit: Visit,
  id: string,
  verdict: Decision['verdict'] | undefined,
  text: string = '',
): Promise<Ending> {
  const { desk, turn } = visit;
  const request = await desk.store.approvals.get(id);
  if (!request) throw new Problem('expired', 'That request is no longer stored.');
  const { approval } = request;
  const comment = text.trim().slice(0, 1000);
  if (verdict === 'changes' && !(comment && approval.request.revisable))
    throw new Problem('bad_request', 'Say what should change.');

  const overdue = desk.now() >= approval.expiresAt;
  const allowed = verdict !== undefined && !request.decision && (await mayDecide(visit, approval, verdict));
  const by = { id: turn.event.senderId, name: nameOf(visit) };
  const wanted = overdue
    ? { verdict: 'expired' as const }
    : allowed && { verdict, by, comment: verdict === 'changes' ? comment : undefined };
  const decision = wanted ? await desk.store.approvals.decide(id, { ...wanted, turnId: turn.id }) : request.decision;
  const mine = decision?.turnId === turn.id;
  const letters = mine ? await afterDecision(desk, approval, decision) : [];
  const audit = auditOf(visit, {
    action: 'decide',
    about: id,
    agent: approval.agent,
    outcome: mine ? decision.verdict : decision ? 'too_late' : 'not_approver',
  });

  if (turn.event.kind === 'call') {
    if (mine) await desk.store.audit.append(audit);
    const waiting = { ...replyOf(visit, approval.request), pending: id, by: approval.asker.name };
    const ending = decision ? await onResume(visit, { approval, decision }) : { letters: [mainLetter(visit, waiting)] };
    return { ...ending, letters: [...ending.letters, ...letters] };
  }
  if (decision) return { letters, audit };
  const refusal = replyOf(visit, {
    kind: 'failure',
    code: 'not_approver',
    message: 'This request is for someone else to decide.',
  });
  return { letters: [mainLetter(visit, refusal)], audit };
}

/** Goes on with a decided request, as the asker and under their grants as they are now. */
export async function onResume(visit: Visit, { approval, decision }: Request): Promise<Ending> {
  const { store, now } = visit.desk;
  const asking = await store.turns.get(approval.id);
  if (!decision || !asking?.state) return silence;
  if (decision.verdict === 'expired') throw new Problem('expired', 'Nobody decided on the request within 24 hours.');
  if (decision.verdict === 'rejected' || decision.verdict === 'withdrawn')
    throw new Problem('rejected', `The request was ${decision.verdict} by ${decision.by?.name}.`);
  const until = approval.expiresAt + budget.approvalMs;
  if (now() > until || !(await store.approvals.use(approval.id, visit.turn.id)))
    throw new Problem('expired', 'That approval has been used or has run out.');

  const { request } = approval;
  const first = await store.entries.get<Keepsakes['first']>(`first:${approval.id}`);
  const errand = first ? ({ kind: 'double_check', first } as const) : asking.state.errand;
  const afresh = { ...asking.state, errand, outcome: undefined, usage: undefined };
  const start: Partial<State> =
    decision.verdict === 'approved'
      ? {
          step: 'approve',
          approved: { scope: request.scope, by: decision.by?.id ?? '', until, own: request.decider === 'asker' },
        }
      : {
          step: 'screen',
          query: undefined,
          plan: undefined,
          revisions: [
            ...afresh.revisions,
            {
              sql: afresh.plan ? JSON.stringify(afresh.plan) : (request.steps[0]?.works[0]?.sql ?? ''),
              comment: decision.comment ?? '',
            },
          ],
        };
  return answer(visit, {
    start: { ...afresh, ...start },
    lineage: lineageFrom(asking, approval.asker.id),
    homeChat: asking.memory?.homeChat,
    madeFor: asking.memory?.agent,
    action: 'resume',
    about: approval.id,
  });
}

async function mayDecide(
  { desk, identity, turn }: Visit,
  approval: Approval,
  verdict: Decision['verdict'],
): Promise<boolean> {
  const { asker, request, agent } = approval;
  const own =
    turn.event.senderId === asker.id ||
    (asker.email !== undefined && identity.email?.toLowerCase() === asker.email.toLowerCase());
  if (verdict === 'withdrawn' || request.decider === 'asker') return own;
  if (!isAmong(identity, desk.workspace.config().agents[agent]?.approval.approvers ?? [])) return false;
  return !own || (await findApprovers(desk, approval)).alone;
}
