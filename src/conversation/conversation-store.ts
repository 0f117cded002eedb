import type { AuditRecord } from '../access/audit-record.js';
import type { Store } from '../store/store.js';
import type { Approval, ApprovalDecision } from './approvals/approval.js';
import type { OutboxItem, PostedCard } from './delivery/outbox-item.js';
import type { TurnContents } from './turn.js';

/** What conversations keep in the store's JSON columns. */
export interface ConversationPayloads {
  readonly turn: TurnContents;
  readonly outboxItem: OutboxItem;
  readonly card: PostedCard;
  readonly approval: Approval;
  readonly decision: ApprovalDecision;
  readonly auditRecord: AuditRecord;
}

export type ConversationStore = Store<ConversationPayloads>;
