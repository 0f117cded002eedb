import type { AuditRecord } from '../access/audit-record.js';
import type { IdentityLookup } from '../access/people/people.js';
import { isListedIn } from '../access/people/person.js';
import { type AgentState, addUsage } from '../agent/state.js';
import type { TurnArtifacts } from '../agent/step-context.js';
import { randomId } from '../base/digest.js';
import { internalProblem, Problem, toFailure } from '../base/problem.js';
import type { ProblemCategory } from '../base/problems/category.js';
import type { Language } from '../text/language.js';
import type { AuditOutcome, TurnAuditFields } from './audit-names.js';
import type { ConversationConfig } from './conversation-config.js';
import type { OutboxItem, SendItem } from './delivery/outbox-item.js';
import type { ProgressReporter } from './delivery/progress.js';
import type { ChatDestination } from './destination.js';
import type { FullAnswer } from './full-answers/full-answer.js';
import type { ThreadMemory } from './memory/thread-memory.js';
import type { NoticeTopic, Reply, ReplyAction } from './reply.js';
import type { Turn } from './turn.js';

export interface TurnControls {
  readonly signal: AbortSignal;
  readonly progress: ProgressReporter;
}

/** A turn, with who it is for and where its answer belongs. */
export interface TurnContext extends IdentityLookup, TurnControls {
  readonly turn: Turn;
  readonly place: ChatDestination;
  readonly language: Language;
}

/** Everything that a turn produces. It is stored in one transaction, before anything is sent. */
export interface TurnResult {
  readonly outboxItems: readonly OutboxItem[];
  readonly state?: AgentState;
  readonly memory?: ThreadMemory;
  readonly artifacts?: Partial<TurnArtifacts>;
  readonly fullAnswers?: readonly FullAnswer[];
  readonly audit?: AuditRecord;
  /** An outbox item holds the audit record, and writes it after delivery. */
  readonly isAuditedLater?: boolean;
}

export const noReply: TurnResult = { outboxItems: [] };

export function createReply(
  { turn, language }: Pick<TurnContext, 'turn' | 'language'>,
  content: Reply['content'],
  actions: readonly ReplyAction[] = [],
): Reply {
  // The bot does not repeat words that it refuses.
  const isRefused = content.kind === 'failure' && content.code === 'blocked_topic';
  const heard = turn.event.kind === 'message' && !isRefused ? turn.event.heard?.text : undefined;
  return { id: `${turn.id}.${randomId().slice(0, 8)}`, traceId: turn.id, language, content, actions, heard };
}

/** The turn's main reply, sent to the chat where it was asked. */
export function mainReplyItem({ turn, place }: Pick<TurnContext, 'turn' | 'place'>, reply: Reply): SendItem {
  return { kind: 'send', bot: turn.bot, about: turn.id, place, reply, main: true };
}

/** Sends the reply only to the asker, and a notice without data to the chat where they asked. */
export function privateReplyItems(context: TurnContext, reply: Reply): OutboxItem[] {
  const { bot, id, event } = context.turn;
  const note = (topic: NoticeTopic): Reply => createReply(context, { kind: 'notice', topic });
  const item: SendItem = {
    kind: 'send',
    bot,
    about: id,
    place: { kind: 'person', personId: event.senderId },
    reply,
  };
  return [
    {
      kind: 'private_reply',
      private: item,
      note: mainReplyItem(context, note('sent_privately')),
      ifUnreached: note('unreachable_privately'),
    },
  ];
}

/** Ends a turn with one message that holds no data. */
export function endWithMessage(
  context: TurnContext,
  content: Reply['content'],
  audit: TurnAuditFields,
  actions?: readonly ReplyAction[],
): TurnResult {
  const outcome = content.kind === 'failure' ? content.code : content.kind === 'notice' ? content.topic : content.kind;
  return {
    outboxItems: [mainReplyItem(context, createReply(context, content, actions))],
    audit: createAuditRecord(context, { outcome, ...audit }),
  };
}

/** The same for a message that a group must not read. */
export function endWithPrivateMessage(
  context: TurnContext,
  content: Reply['content'],
  audit: TurnAuditFields,
): TurnResult {
  const result = endWithMessage(context, content, audit);
  return context.place.direct
    ? result
    : { ...result, outboxItems: privateReplyItems(context, createReply(context, content)) };
}

export function createAuditRecord(
  { turn, identity, place }: TurnContext,
  record: TurnAuditFields & { outcome: AuditOutcome },
): AuditRecord {
  const heard = turn.event.kind === 'message' ? turn.event.heard : undefined;
  return {
    traceId: turn.id,
    person: turn.event.senderId,
    email: identity.email,
    apiKey: turn.event.kind === 'call' ? turn.event.apiKey : undefined,
    bot: turn.bot,
    chatId: place.chatId,
    ...record,
    ...(heard && { voiceMs: heard.durationMs, usage: addUsage(heard.usage, record.usage) }),
  };
}

export function senderName({ identity, turn }: TurnContext): string {
  return identity.name ?? identity.email ?? turn.event.senderId;
}

export function isAdmin(getConfig: () => ConversationConfig, { identity }: TurnContext): boolean {
  return isListedIn(identity, getConfig().admins);
}

export function requireAdmin(getConfig: () => ConversationConfig, context: TurnContext): void {
  if (!isAdmin(getConfig, context)) throw new Problem('admins_only');
}

/** Ends a turn with a failure that was met before any data was touched. */
export function endWithFailure(
  getConfig: () => ConversationConfig,
  context: TurnContext,
  error: unknown,
  actions?: readonly ReplyAction[],
): TurnResult {
  const failure = toFailure(error instanceof Problem ? error : internalProblem());
  const { event } = context.turn;
  const question = 'text' in event ? event.text : undefined;
  return endWithMessage(
    context,
    { kind: 'failure', ...failure, contacts: adminContacts(getConfig, failure.code) },
    { action: 'ask', question },
    actions,
  );
}

const adminFixableProblems: readonly ProblemCategory[] = [
  'unbound',
  'no_grant',
  'forbidden',
  'metrics_only',
  'masked_column',
  'blocked_topic',
  'token_budget',
  'not_admin',
  'parent_hidden',
];

/** Whom to ask. A platform id means nothing to a reader, so only addresses and group names are given. */
export function adminContacts(getConfig: () => ConversationConfig, code: ProblemCategory): string[] | undefined {
  return adminFixableProblems.includes(code)
    ? getConfig()
        .admins.filter((admin) => !admin.includes(':'))
        .slice(0, 3)
    : undefined;
}
