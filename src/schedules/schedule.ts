import type { Query } from '../agent/outcome.js';
import type { State } from '../agent/state.js';
import type { ChatPlace } from '../conversation/letter.js';
import type { Language } from '../language.js';
import type { QueryDescription } from '../semantic/direct/describe-query.js';
import type { Records } from '../store/records.js';
import type { Store } from '../store/store.js';
import type { Period } from '../time/period.js';
import type { Recurrence } from './recurrence.js';

export interface Threshold {
  readonly side: 'below' | 'above';
  /** Whether the value itself is past it. */
  readonly inclusive: boolean;
  readonly value: number;
}

/** What someone asked to have repeated. With a threshold it is an alert, which speaks only when that is crossed. */
export interface Wish {
  readonly recurrence: Recurrence;
  readonly threshold?: Threshold;
}

export interface Schedule extends Wish {
  /** That of the turn that made it. */
  readonly id: string;
  readonly agent: string;
  readonly bot: string;
  readonly owner: { readonly id: string; readonly name: string };
  readonly place: ChatPlace;
  readonly homeChat: string;
  readonly language: Language;
  readonly title: string;
  readonly query: Query;
  readonly description?: QueryDescription;
  /** The words that named the query's period, which are read again each time, and what they meant at first. */
  readonly moving?: { readonly phrase: string; readonly period: Period };
  readonly carried: Pick<State, 'route' | 'assumption' | 'sources' | 'approved'>;
  readonly createdAt: number;
}

export const mostSchedules = 20;

export function schedulesIn(store: Store): Records<Schedule> {
  return store.records('schedule');
}

/** Which of an alert's rows were past its threshold when a turn looked, and before that. */
export function crossingsIn(
  store: Store,
): Records<{ turnId: string; now: readonly string[]; before: readonly string[] }> {
  return store.records('crossing');
}

/** Its next firing finds it gone and does nothing. */
export async function cancelSchedule(store: Store, id: string): Promise<boolean> {
  await crossingsIn(store).remove(id);
  return schedulesIn(store).remove(id);
}
