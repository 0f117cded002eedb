import type { Period } from '../time/period.js';
import type { Query } from './outcome.js';
import type { Plan } from './plan/plan.js';
import type { Source } from './sources.js';
import type { State } from './state.js';

/** An earlier turn, without its rows. */
export interface Recollection {
  readonly turnId: string;
  readonly question: string;
  readonly query?: Query;
  readonly period?: Period;
  /** How the query's answer was headed and qualified. */
  readonly shown?: Pick<State, 'route' | 'title' | 'assumption' | 'findings' | 'phrase'>;
  /** Without its Python. */
  readonly plan?: Plan;
  readonly failed?: boolean;
  /** What the model said, when it wrote no query. */
  readonly said?: string;
  readonly sources?: readonly Source[];
  /** Of the access it was made under. */
  readonly fingerprint: string;
  /** The question was typed where the group could read it. */
  readonly inGroup: boolean;
  /** The query tells the group nothing that they could not know. */
  readonly shared?: boolean;
}

export interface ThreadHistory {
  readonly recent: readonly Recollection[];
  /** Older questions. */
  readonly earlier: readonly string[];
}

export const noHistory: ThreadHistory = { recent: [], earlier: [] };

/** The turn that a follow-up builds on. A failure or a bit of talk in between does not change the subject. */
export function subjectOf({ recent }: ThreadHistory): Recollection | undefined {
  return recent.findLast(({ failed, said }) => !failed && !said);
}
