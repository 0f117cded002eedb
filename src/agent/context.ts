import type { Reader } from '../access/access.js';
import type { Identity } from '../access/person.js';
import type { Values } from '../catalog/values.js';
import type { Completion, Message } from '../llm/chat-model.js';
import type { Role } from '../llm/models.js';
import type { Fetched } from '../results/result-cache.js';
import type { Calendar } from '../time/period.js';
import type { Agent } from '../workspace/agent.js';
import type { Stage } from './outcome.js';
import type { State } from './state.js';

/** A turn's rows, under the digest of the guarded SQL that made them. */
export interface Kept extends Fetched {
  readonly key: string;
}

/** What the steps work with. All data comes through `reader`, as the person who asks. */
export interface Context {
  readonly agent: Agent;
  readonly identity: Identity;
  readonly reader: Reader;
  readonly values: Values;
  readonly calendar: Calendar;
  readonly signal: AbortSignal;
  readonly now: () => number;
  hasModel(role: Role): boolean;
  prompt(task: string, variables: object): Promise<Message[]>;
  /** Counts against the budget. */
  complete(role: Role, messages: readonly Message[], schema?: Record<string, unknown>): Promise<Completion>;
  kept(turnId: string): Promise<Kept | undefined>;
  progress(stage: Stage): void;
}

/** A step says which of its edges to take, and what it has changed. */
export type Step<Edge extends string> = (state: State, context: Context) => Promise<Move<Edge>>;
export type Move<Edge extends string> = Partial<State> & { readonly edge: Edge };
