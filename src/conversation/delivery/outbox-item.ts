import type { AuditRecord } from '../../access/audit-record.js';
import type { MessageRef } from '../../store/payloads.js';
import type { Language } from '../../text/language.js';
import type { ChatDestination, Destination } from '../destination.js';
import type { Reply, ReplyAction } from '../reply.js';
import type { NewTurn } from '../turn.js';

/** One thing that a finished turn leaves in the outbox. */
export type OutboxItem =
  SendItem | UpdateItem | PrivateReplyItem | NotifyItem | { readonly kind: 'enqueue'; readonly turn: NewTurn };

interface CardOutboxItem {
  readonly bot: string;
  readonly reply: Reply;
  /** The turn whose state the card's buttons work on. */
  readonly about: string;
}

export interface SendItem extends CardOutboxItem {
  readonly kind: 'send';
  readonly place: Destination;
  /** The turn's main reply in the chat where it was asked. It replaces the progress card. */
  readonly main?: boolean;
  readonly scheduledRun?: ScheduledRun;
}

/** The run of a schedule that a card comes from. */
export interface ScheduledRun {
  readonly scheduleId: string;
  readonly audit: AuditRecord;
}

/** A private message, then a note that says it was sent, or that it could not be. */
export interface PrivateReplyItem {
  readonly kind: 'private_reply';
  readonly private: SendItem;
  readonly note: SendItem;
  readonly ifUnreached: Reply;
  readonly scheduledRun?: ScheduledRun;
}

/** Tells the asker that their progress card has become the reply. */
interface NotifyItem {
  readonly kind: 'notify';
  readonly place: Destination;
  readonly language: Language;
}

export interface UpdateItem extends CardOutboxItem {
  readonly kind: 'update';
  readonly message: PostedCard;
}

/** The current state of a card that the bot has sent. */
export interface PostedCard extends MessageRef {
  readonly bot: string;
  readonly replyId: string;
  readonly turnId: string;
  readonly content: Reply['content']['kind'];
  readonly language: Language;
  readonly actions: readonly ReplyAction[];
  readonly restricted?: boolean;
  readonly heard?: string;
  /** Where the answers to its buttons go. */
  readonly place: ChatDestination;
}
