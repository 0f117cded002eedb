import type { GrantedApproval } from '../../agent/approval-rules.js';
import type { Interpretation } from '../../agent/interpretation.js';
import type { PartsRequest } from '../../agent/parts/parts-request.js';
import type { AgentQuery } from '../../agent/query/agent-query.js';
import type { FileReadings } from '../../datasources/file/readings.js';
import type { ScheduleRequest } from '../../matcher/schedules/schedule-request.js';
import type { QueryDescription } from '../../semantic/queries/describe-query.js';
import type { RecordStore } from '../../store/records.js';
import type { Store } from '../../store/store.js';
import type { Language } from '../../text/language.js';
import type { Period } from '../../text/periods/period.js';
import type { ChatDestination } from '../destination.js';

export interface Schedule extends ScheduleRequest {
  /** The id of the turn that created it. */
  readonly id: string;
  readonly agent: string;
  readonly bot: string;
  readonly owner: { readonly id: string; readonly name: string };
  readonly place: ChatDestination;
  readonly homeChat: string;
  /** What its owner had said about how to read the agent's files. */
  readonly readings?: FileReadings;
  readonly language: Language;
  readonly title: string;
  /** For a card of several parts, that of its first part. */
  readonly query: AgentQuery;
  readonly parts?: PartsRequest;
  readonly overviewNames?: readonly string[];
  readonly description?: QueryDescription;
  /** The words that named the query's period, which are read again each time, and what they meant at first. */
  readonly relativePeriod?: { readonly phrase: string; readonly period: Period };
  /** The same for each period that it is compared with, as in "today vs last Monday". */
  readonly relativeBaselines?: readonly { readonly phrase: string; readonly period: Period }[];
  readonly savedState: Pick<Interpretation, 'route' | 'assumption' | 'provenance'> & {
    readonly approval?: GrantedApproval;
  };
  /** Its last message did not reach its chat. */
  readonly undelivered?: boolean;
  readonly createdAt: number;
}

export const maxSchedulesPerPerson = 20;

export function scheduleRecords(store: Store): RecordStore<Schedule> {
  return store.records('schedule');
}

interface AlertState {
  readonly turnId: string;
  /** The rows that were past the threshold at the last run, and at the run before. */
  readonly now: readonly string[];
  readonly before: readonly string[];
  /** When the last run's period came due, and when the oldest period that is still to be checked did. */
  readonly periodAt?: number;
  readonly uncheckedAt?: number;
}

export function alertStateRecords(store: Store): RecordStore<AlertState> {
  return store.records('crossing');
}

/** The run that is already queued finds no schedule and does nothing. */
export async function cancelSchedule(store: Store, id: string): Promise<boolean> {
  await alertStateRecords(store).remove(id);
  return scheduleRecords(store).remove(id);
}
