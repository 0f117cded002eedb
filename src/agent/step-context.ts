import type { DataReader } from '../access/access.js';
import type { Identity } from '../access/people/person.js';
import type { Analysis } from '../analysis/analysis.js';
import type { PythonService } from '../analysis/python-service.js';
import type { ValueSource } from '../catalog/value-lookup.js';
import type { Completion } from '../llm/chat-model.js';
import type { ModelRequest } from '../llm/model-request.js';
import type { ModelRole } from '../llm/models.js';
import type { Calendar } from '../text/periods/period.js';
import type { Agent } from './agent.js';
import type { LookSubject } from './looks/look.js';
import type { ModelTrace } from './model-trace.js';
import type { AnalysisOutcome, Answer, ProgressStage, TurnOutcome } from './outcome.js';
import type { Prompt, PromptPart } from './prompt/prompt.js';
import type { GroupReaders, Provenance } from './provenance/provenance.js';
import type { StoredResult } from './query/stored-result.js';
import type { ResultTables } from './sources/result-tables.js';
import type { AgentState } from './state.js';
import type { StateChange } from './state-change.js';
import type { ToolServers } from './tools/tool-servers.js';

/** The parts of a turn that contain data values. They expire sooner than the turn. */
export interface TurnArtifacts {
  readonly result: StoredResult;
  readonly analysis: AnalysisOutcome;
  /** The answer being double-checked, while its second query waits for approval. */
  readonly first: Answer;
  readonly trace: ModelTrace;
}

/** What the steps work with. All data comes through `reader`, as the person who asks. */
export interface StepContext {
  readonly agent: Agent;
  readonly identity: Identity;
  readonly reader: DataReader;
  /** Empty if every query needs approval. */
  readonly values: ValueSource;
  readonly valuesAfterApproval: ValueSource;
  readonly calendar: Calendar;
  /** The moment that "now" stands for, in SQL too. */
  readonly asOf: number;
  /** The length of the context of the model that writes queries. */
  readonly contextTokens: number;
  /** Set if the turn's queries run with the longer time limit. */
  readonly lane?: 'background';
  readonly python: PythonService;
  /** The same context for each of the agent's `otherSources` that can be read now. */
  readonly otherSources: ReadonlyMap<string, StepContext>;
  readonly resultTables: ResultTables;
  readonly toolServers: ToolServers;
  readonly signal: AbortSignal;
  readonly now: () => number;
  hasModel(role: ModelRole): boolean;
  /** Undefined if the answer will be seen by the asker alone, whatever the prompt holds. */
  getGroup(): Promise<GroupReaders | undefined>;
  prompt(task: string, ...parts: readonly PromptPart[]): Promise<Prompt>;
  /** Counts against the budget, and adds the prompt's provenance to the state when the step ends, even in failure. */
  complete(
    role: ModelRole,
    prompt: Prompt,
    options?: Pick<ModelRequest, 'schema' | 'thinking' | 'onText'>,
  ): Promise<Completion>;
  loadArtifact<Kind extends keyof TurnArtifacts>(kind: Kind, turnId: string): Promise<TurnArtifacts[Kind] | undefined>;
  progress(stage: ProgressStage): void;
  /** The card names the subjects only where everyone may see the sources. */
  showLooks(subjects: readonly LookSubject[], sources: Provenance): Promise<void>;
  showAnalysis(analysis: Analysis, state: AgentState): void;
}

/** A step returns the edge to follow and its changes to the state. One that ends the turn adds the outcome. */
export type GraphStep<Edge extends string> = (state: AgentState, context: StepContext) => Promise<StepResult<Edge>>;
export type StepResult<Edge extends string> = StateChange & { readonly edge: Edge; readonly outcome?: TurnOutcome };
