import type { TurnOutcome } from '../agent/outcome.js';
import type { InitialState } from '../agent/state-change.js';
import type { FileReadings } from '../datasources/file/readings.js';
import type { Preference } from '../matcher/preferences.js';
import type { TurnAction } from './audit-names.js';
import type { PostedCard } from './delivery/outbox-item.js';
import type { ChatDestination } from './destination.js';
import type { ThreadContext } from './memory/thread-context.js';
import type { Schedule } from './schedules/schedule.js';
import type { TurnContext, TurnResult } from './turn-context.js';
import type { Upload } from './uploads.js';

/** A pick or a correction as a preference, and the turn that it answered. */
export interface HabitSighting {
  readonly preference: Preference;
  readonly about: string;
}

export interface AnswerRequest {
  readonly start: InitialState;
  readonly threadContext: ThreadContext;
  /** The chat whose binding applies, and the files to ask about, when they are not the thread's. */
  readonly homeChat?: string;
  readonly upload?: Upload;
  /** What the person has just said about how to read a file. */
  readonly readings?: FileReadings;
  /** The option of a clarification that the person has just picked. */
  readonly picked?: HabitSighting;
  /** The key of the agent that the query in `start` was made for. */
  readonly madeFor?: string;
  /** A reply in the thread that did not mention the bot. If it turns out not to be a question, nothing is said. */
  readonly overheard?: boolean;
  /** The card to change, rather than send a new one. */
  readonly inPlace?: PostedCard;
  /** Where the asker wants their private answer shown. */
  readonly shareTo?: ChatDestination;
  readonly rated?: boolean;
  /** The schedule that is firing, and whether its outcome is worth a message. */
  readonly schedule?: Schedule;
  readonly isNews?: (outcome: TurnOutcome) => Promise<boolean>;
  /** For the audit record. */
  readonly action?: TurnAction;
  readonly about?: string;
}

export type AnswerQuestion = (context: TurnContext, request: AnswerRequest) => Promise<TurnResult>;
