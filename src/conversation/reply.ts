import type { AuditRecord } from '../access/audit-record.js';
import type { ProgressStage, TurnOutcome } from '../agent/outcome.js';
import type { AgentQuery } from '../agent/query/agent-query.js';
import type { ModelUsage } from '../agent/state.js';
import type { InitialState } from '../agent/state-change.js';
import type { ProblemDetail } from '../base/problems/definition.js';
import type { FileImportSummary, ImportNotes } from '../datasources/file/import-summary.js';
import type { Preference } from '../matcher/preferences.js';
import type { Recurrence, UpcomingRuns } from '../matcher/schedules/recurrence.js';
import type { BuiltInRequest } from '../semantic/queries/built-in-request.js';
import type { ChartKind } from '../semantic/queries/chart-kind.js';
import type { Language } from '../text/language.js';
import type { ApprovalDecision } from './approvals/approval.js';
import type { ChatDestination } from './destination.js';
import type { Schedule } from './schedules/schedule.js';

/** What the core has to say in one message. A channel turns it into a card. */
export interface Reply {
  /** The id of the turn that made it, a dot, and a suffix. */
  readonly id: string;
  readonly traceId: string;
  readonly language: Language;
  readonly content: TurnOutcome | Notice;
  readonly actions: readonly ReplyAction[];
  /** The transcript of the voice message that it answers. */
  readonly heard?: string;
  /** Not everyone may see it. */
  readonly restricted?: boolean;
  /** Who asks, on a request for approval; who shared it, on a shared answer. */
  readonly by?: string;
  readonly decision?: ApprovalDecision;
  /** A request for approval that has been sent before. */
  readonly reminder?: boolean;
  /** The asker has given it a 👍 or a 👎. */
  readonly rated?: boolean;
  /** The turn that waits for a reply or a decision. */
  readonly pending?: string;
  /** The schedule that it has just been put on, or that sent it. */
  readonly schedule?: Schedule & { readonly fired: boolean; readonly upcoming?: UpcomingRuns };
  /** A schedule was asked for, and has not been saved. */
  readonly unconfirmed?: Recurrence;
  /** The page that shows all its rows, or its whole report. */
  readonly fullUrl?: string;
  readonly usage?: ModelUsage;
  readonly source?: ReplySource;
  readonly importNotes?: readonly ImportNotes[];
}

/** Where a reply's data is from. */
export interface ReplySource {
  readonly files: readonly string[];
  readonly agents: readonly string[];
  /** Files that the asker has just sent, and that could not be read. */
  readonly unreadFiles: readonly string[];
}

/** A group sees only when a schedule runs. */
export type ShownSchedule = Schedule | Pick<Schedule, 'recurrence' | 'undelivered'>;

export type Notice =
  | { readonly kind: 'progress'; readonly stage: ProgressStage }
  | { readonly kind: 'sign_in'; readonly url: string; readonly toWeb?: boolean }
  | { readonly kind: 'upload'; readonly imported: FileImportSummary }
  | { readonly kind: 'schedules'; readonly schedules: readonly ShownSchedule[] }
  | {
      readonly kind: 'hand_off';
      readonly asker: string;
      readonly question: string;
      readonly outcome: string;
      readonly error?: string;
      readonly detail?: ProblemDetail;
      readonly sql?: string;
      readonly steps: NonNullable<AuditRecord['steps']>;
      readonly traceId: string;
    }
  | {
      readonly kind: 'notice';
      readonly topic: NoticeTopic;
      readonly subject?: string;
      readonly schedule?: ShownSchedule;
    }
  | {
      readonly kind: 'whoami';
      readonly id: string;
      readonly name?: string;
      readonly email?: string;
      readonly memberOf: readonly string[];
      readonly groups: readonly string[];
      readonly admin: boolean;
      readonly outsider: boolean;
      readonly uncertain: boolean;
    }
  | {
      readonly kind: 'status';
      readonly agent: string;
      readonly datasource: string;
      readonly bound: boolean;
      readonly hasModel: boolean;
    };

export type NoticeTopic =
  | 'sent_privately'
  | 'unreachable_privately'
  | 'started_over'
  | 'pick_agent'
  | 'pick_source'
  | 'bound'
  | 'unbound'
  | 'welcome'
  | 'welcome_unbound'
  | 'welcome_direct'
  | 'quota_exhausted'
  | 'no_approver'
  | 'remembered'
  | 'recalled'
  | 'forgotten'
  | 'nothing_running'
  | 'unscheduled'
  | 'undelivered'
  | 'what_was_wrong'
  | 'reported'
  | 'corrected'
  | 'handed_off'
  | 'retrying';

export type ReplyAction =
  | { readonly kind: 'ask'; readonly text: string }
  | { readonly kind: 'follow_up'; readonly label: string; readonly query: AgentQuery }
  | { readonly kind: 'widen'; readonly query: AgentQuery }
  | { readonly kind: 'chart'; readonly chart: ChartKind }
  | { readonly kind: 'export'; readonly format: 'xlsx' | 'csv' }
  | { readonly kind: 'rate'; readonly good: boolean }
  /** Answers a clarification: with this text, or else with what was typed. */
  | { readonly kind: 'reply'; readonly text?: string }
  | { readonly kind: 'decide'; readonly verdict: 'approved' | 'rejected' | 'changes' | 'withdrawn' }
  | { readonly kind: 'bind'; readonly agent: string; readonly datasource: string }
  /** Puts a question to one of the chat's agents. */
  | {
      readonly kind: 'ask_agent';
      readonly agent: string;
      readonly homeChat: string;
      readonly request: InitialState['request'];
    }
  | { readonly kind: 'share' | 'retry_for'; readonly place: ChatDestination }
  | { readonly kind: 'why'; readonly request: BuiltInRequest }
  | { readonly kind: 'report'; readonly format: 'html' | 'md' | 'xlsx' }
  | { readonly kind: 'schedule'; readonly recurrence: Recurrence }
  /** Saves a habit as a preference. */
  | { readonly kind: 'remember'; readonly agent: string; readonly preference: Preference }
  | { readonly kind: 'unschedule'; readonly id: string; readonly number?: number }
  /** Runs a query that a reviewer has corrected. */
  | {
      readonly kind: 'corrected';
      readonly agent: string;
      readonly homeChat: string;
      readonly question: string;
      readonly sql: string;
      readonly asOf: number;
    }
  /** Runs what ran out of time again, with the longer limit. */
  | { readonly kind: 'run_in_background' }
  /** Answers a message as if it came with no file and replied to none. */
  | { readonly kind: 'answer_without_file' }
  | { readonly kind: 'explain' | 'double_check' | 'refresh' | 'retry' | 'stop' | 'comment' | 'hand_off' };

/** A button carries only this. What it does is looked up in the store, so a made-up value does nothing. */
export function encodeActionValue(reply: Reply, index: number): string {
  return `${reply.id}.${index}`;
}

export function parseActionValue(value: string): { turnId: string; replyId: string; index: number } | undefined {
  const [, replyId, turnId, index] = /^(([0-9a-f]{32})\.\w+)\.(\d+)$/.exec(value) ?? [];
  return replyId && turnId ? { turnId, replyId, index: Number(index) } : undefined;
}

export function progressReplyId(turnId: string): string {
  return `${turnId}.progress`;
}
