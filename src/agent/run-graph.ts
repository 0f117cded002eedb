import { setMaxListeners } from 'node:events';
import type { DataExposure } from '../access/data-exposure.js';
import type { Identity } from '../access/people/person.js';
import type { Analysis } from '../analysis/analysis.js';
import { Problem } from '../base/problem.js';
import { tracedStep } from '../base/telemetry/traced.js';
import type { ModelsConfig } from '../llm/model-config.js';
import type { Models } from '../llm/models.js';
import type { PromptRenderer } from '../llm/prompt-renderer.js';
import type { CalendarConfig } from '../text/periods/calendar-config.js';
import { budget, modelWaitMs, questionContextTokens } from './budget.js';
import { graph } from './graph.js';
import { loadDataEnds } from './load-data-ends.js';
import type { ModelTrace } from './model-trace.js';
import type { TurnOutcome } from './outcome.js';
import { stepQueries } from './plan/step-queries.js';
import { mergeProvenance, type Provenance, provenanceOf } from './provenance/provenance.js';
import { loadAskerRows } from './query/asker-rows.js';
import { prepareQuery } from './query/prepare-query.js';
import { approvalHoldsBack, noValues } from './query/value-visibility.js';
import { recoverFromProblem } from './recover.js';
import { keepReading } from './reuse/keep-reading.js';
import { listPlanSources, stateForSource, stepsOfSource } from './sources/step-source.js';
import type { AgentState } from './state.js';
import { applyStateChange, type StateChange } from './state-change.js';
import type { StepContext } from './step-context.js';
import type { StepName } from './step-name.js';

export interface GraphDependencies
  extends Pick<
    StepContext,
    | 'agent'
    | 'signal'
    | 'now'
    | 'loadArtifact'
    | 'progress'
    | 'showLooks'
    | 'python'
    | 'getGroup'
    | 'resultTables'
    | 'toolServers'
    | 'lane'
  > {
  readonly identity: Identity;
  readonly config: CalendarConfig & { readonly models: ModelsConfig };
  readonly models: Models;
  readonly prompts: PromptRenderer;
  /** Throws a `Problem` if the agent may make no more model calls today. */
  mayCallModel(): Promise<void>;
  /** Receives the progress of an analysis, and what showing it would reveal. */
  onAnalysis(analysis: Analysis, exposure: DataExposure, state: AgentState): void;
  checkpoint(state: AgentState): Promise<void>;
}

export interface GraphRun {
  readonly state: AgentState & { readonly outcome: TurnOutcome };
  readonly trace: ModelTrace;
  readonly steps: readonly { readonly step: StepName; readonly ms: number }[];
}

/** Walks the graph from the state's step to an outcome, within the budget. */
export async function runGraph(start: AgentState, dependencies: GraphDependencies): Promise<GraphRun> {
  const deadline = new AbortController();
  const startedAt = performance.now();
  let timer: NodeJS.Timeout | undefined;
  const setDeadline = (ms: number): void => {
    clearTimeout(timer);
    timer = setTimeout(
      () => deadline.abort(new Problem('turn_timed_out', { seconds: ms / 1000 })),
      startedAt + ms - performance.now(),
    );
  };
  const usage = { ...start.usage };
  const trace: Required<ModelTrace> = { calls: [], repairs: [] };
  const signal = AbortSignal.any([dependencies.signal, deadline.signal]);
  // An analysis has dozens of queries listening at once, so turn off Node's listener leak warning.
  setMaxListeners(0, signal);
  const sent: Provenance[] = [];
  const lane = start.result.inBackground ? 'background' : undefined;
  const context = await createStepContext({ ...dependencies, signal, lane }, start.request.asOf, usage, trace, sent);
  const steps: GraphRun['steps'][number][] = [];
  try {
    for (let state = start; ; ) {
      setDeadline(
        (state.interpretation.plan ? budget.planDeadlineMs : budget.deadlineMs) +
          modelWaitMs(dependencies.config.models) +
          (lane ? dependencies.agent.datasource.backgroundMs : 0),
      );
      const from = performance.now();
      const { next, outcome, ...change } = await tracedStep(state.step, () => runGraphStep(state, context));
      steps.push({ step: state.step, ms: Math.round(performance.now() - from) });
      const calledModel = usage.modelCalls > state.usage.modelCalls;
      const changed = withProvenance(applyStateChange(state, change), sent.splice(0));
      const { query } = state.interpretation;
      for (const { error } of changed.generation.attempts.slice(state.generation.attempts.length))
        trace.repairs.push({ sql: query?.kind === 'sql' ? query.sql : undefined, error });
      state = { ...changed, usage: { ...usage }, step: next === 'end' ? state.step : next };
      if (next === 'end') {
        const kept = applyStateChange(state, await keepReading(state, outcome as TurnOutcome, context));
        return { state: { ...kept, outcome: outcome as TurnOutcome }, steps, trace };
      }
      if (calledModel) await dependencies.checkpoint(state);
    }
  } finally {
    clearTimeout(timer);
  }
}

async function runGraphStep(
  state: AgentState,
  context: StepContext,
): Promise<StateChange & { next: StepName | 'end'; outcome?: TurnOutcome }> {
  const { run, edges } = graph[state.step];
  try {
    context.signal.throwIfAborted();
    for (const source of [context, ...listPlanSources(state.interpretation.plan, context).values()]) {
      const own = stateForSource(state, source, context);
      await loadAskerRows(own, source);
      await loadDataEnds(own, source);
    }
    const { edge, ...change } = await run(state, context);
    return { ...change, next: edges[edge] ?? 'end' };
  } catch (error) {
    const cause: unknown = context.signal.aborted ? context.signal.reason : error;
    if (!(cause instanceof Problem)) throw cause;
    const change = await recoverFromProblem(cause, state, context);
    return { ...change, next: change.outcome ? 'end' : 'generate' };
  }
}

function withProvenance(state: AgentState, sent: readonly Provenance[]): AgentState {
  if (sent.length === 0) return state;
  const provenance = mergeProvenance(provenanceOf(state.interpretation), ...sent);
  return applyStateChange(state, { interpretation: { provenance } });
}

/** `usage` and `sent` are added to as calls are made, so that one that fails still counts. */
export async function createStepContext(
  dependencies: GraphDependencies,
  asOf: number,
  usage: AgentState['usage'],
  trace?: ModelTrace,
  sent: Provenance[] = [],
): Promise<StepContext> {
  const { agent, identity, models, signal } = dependencies;
  const reader = await agent.getReader(identity);
  const values = agent.catalog.valuesFor(agent.getValueSampler(identity));
  const otherSources = new Map<string, StepContext>();
  for (const [name, other] of agent.otherSources ?? []) {
    try {
      otherSources.set(name, await createStepContext({ ...dependencies, agent: other }, asOf, usage, trace, sent));
    } catch (error) {
      // Only a plan that names this source needs it, and that plan is refused.
      if (!(error instanceof Problem)) throw error;
    }
  }
  const context: StepContext = {
    ...dependencies,
    reader,
    otherSources,
    showAnalysis(analysis, state) {
      // What other sources' steps read is in the state's provenance.
      const statements = stepsOfSource(state.interpretation.plan ?? [], context, context)
        .flatMap((step) => stepQueries(step, context))
        .map((query) => prepareQuery({ query }, context));
      dependencies.onAnalysis(analysis, statements, withProvenance(state, sent));
    },
    values: approvalHoldsBack(agent) ? noValues : values,
    valuesAfterApproval: values,
    calendar: await agent.getCalendar(asOf, dependencies.config),
    asOf,
    contextTokens: questionContextTokens(dependencies.config.models),
    hasModel: models.has,
    async prompt(task, ...parts) {
      const variables = Object.assign({}, ...parts.map((part) => part.variables));
      return {
        messages: await dependencies.prompts(task, variables, agent.config.prompts),
        provenance: mergeProvenance(...parts.map((part) => part.provenance)),
      };
    },
    async complete(role, { messages, provenance }, options) {
      if (usage.modelCalls >= budget.modelCalls) throw new Problem('model_calls_used_up', { max: budget.modelCalls });
      await dependencies.mayCallModel();
      usage.modelCalls += 1;
      sent.push(provenance);
      const startedAt = performance.now();
      const completion = await models.complete(role, { ...options, messages, signal });
      usage.promptTokens += completion.promptTokens;
      usage.completionTokens += completion.completionTokens;
      trace?.calls.push({ messages, completion, ms: Math.round(performance.now() - startedAt) });
      return completion;
    },
  };
  return context;
}
