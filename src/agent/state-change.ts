import { emptyHistory } from './history.js';
import { unknownProvenance } from './provenance/provenance.js';
import type { AgentState } from './state.js';

type StateGroup = 'request' | 'thread' | 'generation' | 'interpretation' | 'approval' | 'result';

/** New values for some fields of some groups. An optional field that is set to undefined is cleared. */
export type StateChange = Partial<Pick<AgentState, 'step'>> & {
  readonly [Group in StateGroup]?: Partial<AgentState[Group]>;
};

/** What a turn starts with. Every other field has a default. */
export type InitialState = StateChange & { readonly request: Pick<AgentState['request'], 'question' | 'asOf'> };

export function createAgentState(
  initial: InitialState,
  language: AgentState['request']['language'],
  thread: StateChange['thread'],
): AgentState {
  const { question, asOf } = initial.request;
  // A turn that starts from an earlier one's words must bring their record along.
  const continuesEarlierTurn = initial.interpretation ?? initial.request.clarifications ?? initial.request.revisions;
  const defaults: AgentState = {
    step: 'screen',
    request: {
      question,
      language,
      asOf,
      intent: { kind: 'answer' },
      directOnly: false,
      clarifications: [],
      revisions: [],
    },
    thread: { history: emptyHistory, preferences: [] },
    generation: {
      modelWritten: false,
      attempts: [],
      failed: [],
      repairRequested: [],
      repairCount: 0,
      extensionCount: 0,
    },
    interpretation: {
      route: 'direct',
      followUp: false,
      widened: false,
      findings: [],
      provenance: continuesEarlierTurn ? unknownProvenance : [],
      appliedPreferences: [],
      cited: [],
    },
    approval: { requiredReasons: [] },
    result: { fresh: false },
    usage: { modelCalls: 0, promptTokens: 0, completionTokens: 0 },
  };
  return applyStateChange(applyStateChange(defaults, initial), { request: { language }, thread });
}

/** Works on a whole state, or on an earlier change. */
export function applyStateChange<State extends StateChange>(state: State, change: StateChange): State {
  return {
    ...state,
    ...(change.step && { step: change.step }),
    request: { ...state.request, ...change.request },
    thread: { ...state.thread, ...change.thread },
    generation: { ...state.generation, ...change.generation },
    interpretation: { ...state.interpretation, ...change.interpretation },
    approval: { ...state.approval, ...change.approval },
    result: { ...state.result, ...change.result },
  };
}

/** How a later turn starts, to show the answer of an earlier turn again or to go on with its query. */
export function reuseTurnState(turnId: string, { request, interpretation }: AgentState): InitialState {
  return {
    request: { question: request.question, asOf: request.asOf },
    interpretation,
    result: { reuseTurnId: turnId },
  };
}
