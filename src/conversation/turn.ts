import type { AgentState } from '../agent/state.js';
import type { MetricQuery } from '../semantic/queries/metric-query.js';
import type { NewStoredTurn, StoredTurn } from '../store/turns.js';
import type { ChatEvent } from './chat-event.js';
import type { ChatDestination } from './destination.js';
import type { ThreadMemory } from './memory/thread-memory.js';
import type { Reply } from './reply.js';

export type TurnEvent = ChatEvent | CallEvent | ApprovalEvent | ScheduleDueEvent | RetryEvent | PostEvent;

interface InternalEventBase {
  readonly key: string;
  readonly chatId: string;
  readonly senderId: string;
  readonly at: number;
}

/** A request from a caller that waits for its reply: the command line or the API. */
export interface CallEvent extends InternalEventBase {
  readonly kind: 'call';
  readonly text: string;
  /** The text is a statement to run. */
  readonly sql?: boolean;
  /** A metric query to run; the text only names it. */
  readonly query?: MetricQuery;
  /** Asks for the SQL that would run, and runs none. */
  readonly intent?: { readonly kind: 'sql' };
  /** The turn that is waiting for this reply. */
  readonly resume?: string;
  /** The name of the key that the caller showed. */
  readonly apiKey?: string;
}

/** One stage of an approval request. It is a turn, so it is stored, ordered and run once. */
export interface ApprovalEvent extends InternalEventBase {
  readonly kind: 'ask_approvers' | 'remind' | 'expire' | 'update_cards' | 'resume';
  readonly approvalId: string;
}

/** A schedule or an alert comes due. */
interface ScheduleDueEvent extends InternalEventBase {
  readonly kind: 'schedule_due';
  readonly scheduleId: string;
  /** An extra run of an alert, for a period that was not loaded when it came due. */
  readonly recheck?: boolean;
  /** A later try of a card whose data was not loaded when it came due, at this time. */
  readonly waitsSince?: number;
}

/** An admin retries a failed question as the person who asked it. */
export interface RetryEvent extends InternalEventBase {
  readonly kind: 'retry';
  readonly turnId: string;
  readonly place: ChatDestination;
}

/** Something to be sent that was decided outside any turn. */
export interface PostEvent extends InternalEventBase {
  readonly kind: 'post';
  readonly bot: string;
  readonly personId: string;
  readonly reply: Pick<Reply, 'content' | 'language' | 'actions'>;
}

/** The sender id or chat id of a turn that no person started, so that no message continues its thread. */
export const emptyId = '';

/** The bot of a turn that any process with bots may work on. */
export const anyBot = '*';

export interface TurnContents {
  readonly event: TurnEvent;
  readonly state: AgentState;
  readonly memory: ThreadMemory;
}

export type NewTurn = NewStoredTurn<TurnContents>;

export interface Turn extends StoredTurn<TurnContents> {
  /** While it is worked on: whether the lease is known to last for some seconds more. */
  readonly held?: () => boolean;
}

/** Longer questions are refused. At most one character over the limit is stored. */
export const maxQuestionLength = 4000;
