import type { Reader } from '../access/access.js';
import type { Identity } from '../access/person.js';
import type { Analysis } from '../analysis/analysis.js';
import type { Python } from '../analysis/python.js';
import type { Values } from '../catalog/values.js';
import type { Completion, Message, ModelRequest } from '../llm/chat-model.js';
import type { Role } from '../llm/models.js';
import type { Fetched } from '../results/result-cache.js';
import type { Calendar } from '../time/period.js';
import type { Agent } from '../workspace/agent.js';
import type { Answer, Findings, Stage } from './outcome.js';
import type { State } from './state.js';
import type { Trace } from './trace.js';

/** A turn's rows, under the digest of the guarded SQL that made them. */
export interface Kept extends Fetched {
  readonly key: string;
}

/** What holds values from the data, and so expires sooner than its turn. */
export interface Keepsakes {
  readonly result: Kept;
  readonly analysis: Findings;
  /** The answer being double-checked, while its second query waits for approval. */
  readonly first: Answer;
  readonly trace: Trace;
}

/** What the steps work with. All data comes through `reader`, as the person who asks. */
export interface Context {
  readonly agent: Agent;
  readonly identity: Identity;
  readonly reader: Reader;
  readonly values: Values;
  readonly calendar: Calendar;
  readonly python: Python;
  readonly signal: AbortSignal;
  readonly now: () => number;
  hasModel(role: Role): boolean;
  prompt(task: string, variables: object): Promise<Message[]>;
  /** Counts against the budget. */
  complete(
    role: Role,
    messages: readonly Message[],
    options?: Pick<ModelRequest, 'schema' | 'thinking' | 'onText'>,
  ): Promise<Completion>;
  kept<Kind extends keyof Keepsakes>(kind: Kind, turnId: string): Promise<Keepsakes[Kind] | undefined>;
  progress(stage: Stage): void;
  showAnalysis(analysis: Analysis, state: State): void;
}

/** A step says which of its edges to take, and what it has changed. */
export type Step<Edge extends string> = (state: State, context: Context) => Promise<Move<Edge>>;
export type Move<Edge extends string> = Partial<State> & { readonly edge: Edge };
