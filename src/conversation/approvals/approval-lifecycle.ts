import type { PeopleService } from '../../access/people/people.js';
import type { Agent } from '../../agent/agent.js';
import { budget } from '../../agent/budget.js';
import type { ApprovalRequest } from '../../agent/outcome.js';
import { digest } from '../../base/digest.js';
import type { BotChannels } from '../bot-channel.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ConversationStore } from '../conversation-store.js';
import { findApprovers } from '../delivery/find-recipients.js';
import type { OutboxItem } from '../delivery/outbox-item.js';
import { approvalActions } from '../delivery/reply-actions.js';
import type { Reply } from '../reply.js';
import { type ApprovalEvent, anyBot, emptyId, type Turn } from '../turn.js';
import { createReply, senderName, type TurnContext, type TurnResult } from '../turn-context.js';
import type { Approval, ApprovalDecision } from './approval.js';

export interface StoredApproval {
  readonly approval: Approval;
  readonly decision?: ApprovalDecision;
}

const reminderMs = 4 * 3_600_000;

export interface ApprovalServices {
  readonly getConfig: () => ConversationConfig;
  readonly store: ConversationStore;
  readonly people: PeopleService;
  readonly channels: BotChannels;
  readonly now: () => number;
}

/** Stores a request, and returns the outbox items that ask the approvers, remind them and expire the request. */
export async function openApproval(
  services: { store: ConversationStore; now: () => number },
  context: TurnContext,
  agent: Agent,
  request: ApprovalRequest,
): Promise<OutboxItem[]> {
  const { turn, place, language, identity } = context;
  const approval: Approval = {
    id: turn.id,
    bot: turn.bot,
    agent: request.agent ?? agent.name,
    asker: { id: turn.event.senderId, name: senderName(context), email: identity.email },
    place,
    language,
    request,
    polled: turn.event.kind === 'call',
    expiresAt: services.now() + budget.approvalMs,
  };
  await services.store.approvals.open(approval);
  const toApprovers =
    request.decider === 'approvers'
      ? [
          approvalEventItem(services.now, approval, 'ask_approvers'),
          approvalEventItem(services.now, approval, 'remind', services.now() + reminderMs),
        ]
      : [];
  return [...toApprovers, approvalEventItem(services.now, approval, 'expire', approval.expiresAt)];
}

/**
 * Enqueues a later turn for a request. Turns that change the approvers' cards share a thread, so that no card is
 * missed.
 */
function approvalEventItem(
  now: () => number,
  approval: Approval,
  kind: Exclude<ApprovalEvent['kind'], 'resume'>,
  dueAt?: number,
): OutboxItem {
  const event = {
    kind,
    approvalId: approval.id,
    key: `${kind} ${approval.id}`,
    chatId: emptyId,
    senderId: emptyId,
    at: now(),
  };
  return { kind: 'enqueue', turn: { bot: anyBot, thread: digest(approval.id, dueAt && kind), event, dueAt } };
}

export async function onApprovalEvent(
  services: ApprovalServices,
  turn: Turn,
  kind: Exclude<ApprovalEvent['kind'], 'resume'>,
  { approval, decision }: StoredApproval,
): Promise<TurnResult> {
  const { id: about, request, asker, language } = approval;
  const card = (more: Partial<Reply>): Reply => ({
    ...createReply({ turn, language }, request),
    by: asker.name,
    restricted: true,
    ...more,
  });

  if (kind === 'update_cards') {
    const copies = (await services.store.messages.listForTurn(about)).filter(
      ({ content, bot }) => content === 'approval' && services.channels.has(bot),
    );
    return {
      outboxItems: copies.map((message) => ({
        kind: 'update',
        bot: message.bot,
        about,
        message,
        reply: card({ decision, restricted: message.restricted }),
      })),
    };
  }
  if (kind === 'expire') {
    const finalDecision = await services.store.approvals.decide(about, { verdict: 'expired', turnId: turn.id });
    const outboxItems = await decisionOutboxItems(services, approval, finalDecision);
    if (finalDecision.turnId !== turn.id) return { outboxItems };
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
    return { outboxItems, audit };
  }
  // A process may have died between a decision and what follows it. Those turns have fixed keys, so none runs twice.
  if (decision) return { outboxItems: await decisionOutboxItems(services, approval, decision) };

  const { contacts: approvers } = await findApprovers(services, approval);
  if (approvers.length === 0 && kind === 'ask_approvers' && !approval.polled) {
    return {
      outboxItems: [
        {
          kind: 'send',
          bot: approval.bot,
          about,
          place: approval.place,
          reply: createReply({ turn, language }, { kind: 'notice', topic: 'no_approver' }),
        },
      ],
    };
  }
  return {
    outboxItems: approvers.map(({ bot, personId }) => {
      const reply = card({ actions: approvalActions(request), reminder: kind === 'remind' });
      return { kind: 'send', bot, about, place: { kind: 'person', personId }, reply };
    }),
  };
}

/** Every copy of the card shows the decision, and the asker's question goes on in its own thread. */
export async function decisionOutboxItems(
  services: { store: ConversationStore; now: () => number },
  approval: Approval,
  { verdict }: ApprovalDecision,
): Promise<OutboxItem[]> {
  const askingTurn = await services.store.turns.get(approval.id);
  const updateCards = approvalEventItem(services.now, approval, 'update_cards');
  if (!askingTurn || approval.polled || verdict === 'withdrawn') return [updateCards];
  const event = {
    kind: 'resume',
    approvalId: approval.id,
    key: `resume ${approval.id}`,
    chatId: askingTurn.event.chatId,
    senderId: approval.asker.id,
    at: services.now(),
  } as const;
  return [
    updateCards,
    { kind: 'enqueue', turn: { bot: approval.bot, thread: askingTurn.thread, rootId: askingTurn.rootId, event } },
  ];
}
