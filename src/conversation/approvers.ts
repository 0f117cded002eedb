import { budget } from '../agent/budget.js';
import type { ApprovalRequest } from '../agent/outcome.js';
import { digest } from '../digest.js';
import type { Agent } from '../workspace/agent.js';
import type { Approval, Decision } from './approval.js';
import type { Desk } from './desk.js';
import { findApprovers } from './find-people.js';
import type { Letter } from './letter.js';
import { decisions } from './offers.js';
import type { Reply } from './reply.js';
import { type ApprovalEvent, anyBot, nobody, type Turn } from './turn.js';
import { type Ending, nameOf, replyOf, type Visit } from './visit.js';

export interface Request {
  readonly approval: Approval;
  readonly decision?: Decision;
}

const reminderMs = 4 * 3_600_000;

/** Records a request, and returns the letters that start its life: asking the approvers, the reminder, the expiry. */
export async function openApproval(visit: Visit, agent: Agent, request: ApprovalRequest): Promise<Letter[]> {
  const { desk, turn, place, language, identity } = visit;
  const approval: Approval = {
    id: turn.id,
    bot: turn.bot,
    agent: agent.name,
    asker: { id: turn.event.senderId, name: nameOf(visit), email: identity.email },
    place,
    language,
    request,
    fetched: turn.event.kind === 'call',
    expiresAt: desk.now() + budget.approvalMs,
  };
  await desk.store.approvals.open(approval);
  const toApprovers =
    request.decider === 'approvers'
      ? [stage(desk, approval, 'canvass'), stage(desk, approval, 'remind', desk.now() + reminderMs)]
      : [];
  return [...toApprovers, stage(desk, approval, 'expire', approval.expiresAt)];
}

/** A turn for later in a request's life. Those that touch the approvers' cards share a thread, so none is missed. */
function stage(desk: Desk, approval: Approval, kind: Exclude<ApprovalEvent['kind'], 'resume'>, dueAt?: number): Letter {
  const event = {
    kind,
    approvalId: approval.id,
    key: `${kind} ${approval.id}`,
    chatId: nobody,
    senderId: nobody,
    at: desk.now(),
  };
  return { kind: 'enqueue', turn: { bot: anyBot, thread: digest(approval.id, dueAt && kind), event, dueAt } };
}

export async function onApprovalEvent(
  desk: Desk,
  turn: Turn,
  kind: Exclude<ApprovalEvent['kind'], 'resume'>,
  { approval, decision }: Request,
): Promise<Ending> {
  const { id: about, request, asker, language } = approval;
  const card = (more: Partial<Reply>): Reply => ({
    ...replyOf({ turn, language }, request),
    by: asker.name,
    restricted: true,
    ...more,
  });

  if (kind === 'announce') {
    const copies = (await desk.store.messages.about(about)).filter(
      ({ content, bot }) => content === 'approval' && desk.channels.has(bot),
    );
    return {
      letters: copies.map((message) => ({
        kind: 'update',
        bot: message.bot,
        about,
        message,
        reply: card({ decision, restricted: message.restricted }),
      })),
    };
  }
  if (kind === 'expire') {
    const standing = await desk.store.approvals.decide(about, { verdict: 'expired', turnId: turn.id });
    if (standing.turnId !== turn.id) return { letters: await afterDecision(desk, approval, standing) };
    const audit = {
      traceId: turn.id,
      action: 'decide',
      outcome: 'expired',
      about,
      agent: approval.agent,
      person: asker.id,
      bot: approval.bot,
      chatId: approval.place.chatId,
    };
    return { letters: await afterDecision(desk, approval, standing), audit };
  }
  // A process may have died between a decision and what follows it. Those turns have fixed keys, so none runs twice.
  if (decision) return { letters: await afterDecision(desk, approval, decision) };

  const { contacts: approvers } = await findApprovers(desk, approval);
  if (approvers.length === 0 && kind === 'canvass' && !approval.fetched) {
    return {
      letters: [
        {
          kind: 'send',
          bot: approval.bot,
          about,
          place: approval.place,
          reply: replyOf({ turn, language }, { kind: 'notice', topic: 'no_approver' }),
        },
      ],
    };
  }
  return {
    letters: approvers.map(({ bot, personId }) => {
      const reply = card({ actions: decisions(request), reminder: kind === 'remind' });
      return { kind: 'send', bot, about, place: { kind: 'person', personId }, reply };
    }),
  };
}

/** Every copy of the card shows the decision, and the asker's question goes on in its own thread. */
export async function afterDecision(desk: Desk, approval: Approval, { verdict }: Decision): Promise<Letter[]> {
  const asking = await desk.store.turns.get(approval.id);
  const announce = stage(desk, approval, 'announce');
  if (!asking || approval.fetched || verdict === 'withdrawn') return [announce];
  const event = {
    kind: 'resume',
    approvalId: approval.id,
    key: `resume ${approval.id}`,
    chatId: asking.event.chatId,
    senderId: approval.asker.id,
    at: desk.now(),
  } as const;
  return [
    announce,
    { kind: 'enqueue', turn: { bot: approval.bot, thread: asking.thread, rootId: asking.rootId, event } },
  ];
}
