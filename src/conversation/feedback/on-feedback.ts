import type { PeopleService } from '../../access/people/people.js';
import { provenanceOf } from '../../agent/provenance/provenance.js';
import { dropReading } from '../../agent/reuse/reading.js';
import type { AgentState } from '../../agent/state.js';
import { digest } from '../../base/digest.js';
import type { AnswerQuestion } from '../answer-request.js';
import type { BotChannels } from '../bot-channel.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ConversationStore } from '../conversation-store.js';
import { findRecipients } from '../delivery/find-recipients.js';
import type { OutboxItem, PostedCard } from '../delivery/outbox-item.js';
import type { ChatDestination } from '../destination.js';
import { threadContextFromTurn } from '../memory/thread-context.js';
import type { RetryEvent, Turn } from '../turn.js';
import {
  createReply,
  endWithMessage,
  mainReplyItem,
  noReply,
  requireAdmin,
  senderName,
  type TurnContext,
  type TurnResult,
} from '../turn-context.js';
import { addReviewReport } from './reviews.js';

interface EscalationServices {
  readonly getConfig: () => ConversationConfig;
  readonly store: ConversationStore;
  readonly people: PeopleService;
  readonly channels: BotChannels;
  readonly now: () => number;
}

/** A 👎 drops the reading behind the answer, opens a review item at once, and asks what was wrong. */
export async function askWhatWasWrong(
  services: { store: ConversationStore; now: () => number },
  context: TurnContext,
  subjectTurn: Turn,
): Promise<OutboxItem> {
  const reading = subjectTurn.state?.interpretation.reading;
  if (reading) await dropReading(services.store.entries, reading.key);
  await reportTurnForReview(services, context, subjectTurn);
  return {
    ...mainReplyItem(context, createReply(context, { kind: 'notice', topic: 'what_was_wrong' }, [{ kind: 'comment' }])),
    about: subjectTurn.id,
  };
}

export async function onComment(
  services: { store: ConversationStore; now: () => number },
  context: TurnContext,
  subjectTurn: Turn,
  comment: string,
  card: PostedCard,
): Promise<TurnResult> {
  if (!comment) return noReply;
  const kept = comment.slice(0, 1000);
  await reportTurnForReview(services, context, subjectTurn, kept);
  const notice = { kind: 'notice', topic: 'reported' } as const;
  const { audit } = endWithMessage(context, notice, { action: 'comment', about: subjectTurn.id, comment: kept });
  return {
    audit,
    outboxItems: [
      { kind: 'update', bot: card.bot, about: subjectTurn.id, message: card, reply: createReply(context, notice) },
    ],
  };
}

/** Sends each admin the question, its error and its trace id, with a button that tries it again. */
export async function escalateToAdmins(
  services: EscalationServices,
  context: TurnContext,
  subjectTurn: Turn,
): Promise<TurnResult> {
  const { turn, place } = context;
  if (subjectTurn.event.senderId !== turn.event.senderId) return noReply;
  await reportTurnForReview(services, context, subjectTurn);
  const [record] = await services.store.audit.search({ traceId: subjectTurn.id, limit: 1 });
  const { found } = await findRecipients(services, services.getConfig().admins, turn.bot, turn.event.senderId);
  const {
    request: { question },
    generation: { problem },
  } = subjectTurn.state as AgentState;
  const content = {
    kind: 'hand_off',
    asker: senderName(context),
    question,
    outcome: record?.outcome ?? '',
    error: problem?.message,
    detail: problem?.detail,
    sql: record?.sql?.[0],
    steps: record?.steps ?? [],
    traceId: subjectTurn.id,
  } as const;
  const adminMessages = found.map(({ bot, personId }): OutboxItem => {
    const reply = { ...createReply(context, content, [{ kind: 'retry_for', place }]), restricted: true };
    return { kind: 'send', bot, about: subjectTurn.id, place: { kind: 'person', personId }, reply };
  });
  const turnResult = endWithMessage(
    context,
    { kind: 'notice', topic: found.length > 0 ? 'handed_off' : 'reported' },
    { action: 'hand_off', about: subjectTurn.id },
  );
  return { ...turnResult, outboxItems: [...turnResult.outboxItems, ...adminMessages] };
}

/** The answer goes to the asker, under the asker's grants; the admin sees none of it. */
export function retryAsAsker(
  services: { getConfig: () => ConversationConfig; now: () => number },
  context: TurnContext,
  subjectTurn: Turn,
  place: ChatDestination,
): TurnResult {
  requireAdmin(services.getConfig, context);
  const { turn } = context;
  const { bot, thread, rootId, event: asked } = subjectTurn;
  const event = {
    kind: 'retry',
    key: digest('retry', turn.id),
    chatId: asked.chatId,
    senderId: asked.senderId,
    at: services.now(),
    turnId: subjectTurn.id,
    place,
  } as const;
  const turnResult = endWithMessage(
    context,
    { kind: 'notice', topic: 'retrying' },
    { action: 'retry_for', about: subjectTurn.id },
  );
  return {
    ...turnResult,
    outboxItems: [{ kind: 'enqueue', turn: { bot, thread, rootId, event } }, ...turnResult.outboxItems],
  };
}

export function onRetry(
  answerQuestion: AnswerQuestion,
  context: TurnContext,
  event: RetryEvent,
  subjectTurn: Turn & { state: AgentState },
): Promise<TurnResult> {
  const { question, asOf, clarifications, revisions } = subjectTurn.state.request;
  const { requiredReasons } = subjectTurn.state.approval;
  return answerQuestion(context, {
    start: {
      request: { question, asOf, clarifications, revisions },
      interpretation: { provenance: provenanceOf(subjectTurn.state.interpretation) },
      approval: { requiredReasons },
    },
    threadContext: threadContextFromTurn(subjectTurn, event.senderId),
    madeFor: subjectTurn.memory?.agent,
    action: 'retry',
    about: subjectTurn.id,
  });
}

async function reportTurnForReview(
  services: { store: ConversationStore; now: () => number },
  context: TurnContext,
  subjectTurn: Turn,
  comment?: string,
): Promise<void> {
  const { turn, identity } = context;
  const [record] = await services.store.audit.search({ traceId: subjectTurn.id, limit: 1 });
  if (!subjectTurn.state || !record?.agent || identity.outsider) return;
  const { question, asOf } = subjectTurn.state.request;
  const { title, followUp } = subjectTurn.state.interpretation;
  const review = {
    id: subjectTurn.id,
    agent: record.agent,
    question: title ?? question,
    followUp,
    sql: record.sql?.[0],
    asOf,
    at: services.now(),
  };
  await addReviewReport(services.store, review, {
    bot: turn.bot,
    personId: turn.event.senderId,
    name: senderName(context),
    comment,
  });
}
