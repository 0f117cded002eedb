import type { AuditRecord } from '../access/audit-record.js';
import type { AnswerRoute } from '../agent/query/agent-query.js';
import type { ProblemCategory } from '../base/problems/category.js';
import type { ChatCommand } from '../matcher/commands.js';
import type { ApprovalDecision } from './approvals/approval.js';
import type { NoticeTopic, Reply, ReplyAction } from './reply.js';

export type TurnAction =
  ReplyAction['kind'] | ChatCommand | 'alert' | 'join' | 'open_in_full' | 'resume' | 'review' | 'upload';

export type AuditOutcome =
  | Exclude<Reply['content']['kind'], 'failure' | 'notice'>
  | ProblemCategory
  | NoticeTopic
  | ApprovalDecision['verdict']
  | 'too_late'
  | 'good'
  | 'bad'
  | 'verified'
  | 'dismissed'
  | 'done';

export type AuditRoute = AnswerRoute | 'analysis';

/** What a turn writes to the audit log. The names are typed here so that each one must have a wording. */
export interface TurnAuditFields extends Partial<AuditRecord> {
  readonly action: TurnAction;
  readonly outcome?: AuditOutcome;
  readonly route?: AuditRoute;
}
