import { setMaxListeners } from 'node:events';
import type { Exposure } from '../access/audience.js';
import type { Identity } from '../access/person.js';
import type { Analysis } from '../analysis/analysis.js';
import type { Config } from '../config/config.js';
import type { Models } from '../llm/models.js';
import type { Prompts } from '../llm/prompts.js';
import { Problem } from '../problem.js';
import { tracedStep } from '../telemetry/traced.js';
import { calendarAt } from '../time/calendar.js';
import { budget, modelWaitMs } from './budget.js';
import type { Context } from './context.js';
import { graph, type StepName } from './graph.js';
import type { Outcome } from './outcome.js';
import { queriesIn } from './plan/queries.js';
import { recover } from './recover.js';
import type { State } from './state.js';
import { prepare } from './statement.js';
import type { Trace } from './trace.js';

export interface RunParts extends Pick<Context, 'agent' | 'signal' | 'now' | 'kept' | 'progress' | 'python'> {
  readonly identity: Identity;
  readonly config: Config;
  readonly models: Models;
  readonly prompts: Prompts;
  /** Throws a `Problem` if the agent may make no more model calls today. */
  mayCallModel(): Promise<void>;
  /** Hears how an analysis stands, and what showing that would give away. */
  onAnalysis(analysis: Analysis, exposure: Exposure, state: State): void;
  checkpoint(state: State): Promise<void>;
}

export interface Run {
  readonly state: State & { readonly outcome: Outcome };
  readonly trace: Trace;
  readonly steps: readonly { readonly step: StepName; readonly ms: number }[];
}

/** Walks the graph from the state's step to an outcome, within the budget. */
export async function runGraph(start: State, parts: RunParts): Promise<Run> {
  const deadline = new AbortController();
  const began = performance.now();
  let timer: NodeJS.Timeout | undefined;
  const allow = (ms: number): void => {
    clearTimeout(timer);
    timer = setTimeout(
      () => deadline.abort(new Problem('deadline', `No answer within ${ms / 1000} s.`)),
      began + ms - performance.now(),
    );
  };
  const usage = { ...start.usage };
  const trace: Trace = { calls: [] };
  const signal = AbortSignal.any([parts.signal, deadline.signal]);
  // An analysis has dozens of queries listening at once, which is no leak.
  setMaxListeners(0, signal);
  const context = contextOf({ ...parts, signal }, start.asOf, usage, trace);
  const steps: Run['steps'][number][] = [];
  try {
    for (let state = start; ; ) {
      allow((state.plan ? budget.planDeadlineMs : budget.deadlineMs) + modelWaitMs(parts.config.models));
      const from = performance.now();
      const { next, ...change } = await tracedStep(state.step, () => advance(state, context));
      steps.push({ step: state.step, ms: Math.round(performance.now() - from) });
      const paid = usage.modelCalls > state.usage.modelCalls;
      state = { ...state, ...change, usage: { ...usage }, step: next === 'end' ? state.step : next };
      if (next === 'end') return { state: state as Run['state'], steps, trace };
      if (paid) await parts.checkpoint(state);
    }
  } finally {
    clearTimeout(timer);
  }
}

async function advance(state: State, context: Context): Promise<Partial<State> & { next: StepName | 'end' }> {
  const { run, edges } = graph[state.step];
  try {
    context.signal.throwIfAborted();
    const { edge, ...change } = await run(state, context);
    return { ...change, next: edges[edge] ?? 'end' };
  } catch (error) {
    const cause: unknown = context.signal.aborted ? context.signal.reason : error;
    if (!(cause instanceof Problem)) throw cause;
    const change = await recover(cause, state, context);
    return { ...change, next: change.outcome ? 'end' : 'think' };
  }
}

/** `usage` is added to as calls are made, so that one that fails still counts. */
export function contextOf(parts: RunParts, asOf: number, usage: State['usage'], trace?: Trace): Context {
  const { agent, identity, models, signal } = parts;
  const reader = agent.readerOf(identity);
  const context: Context = {
    ...parts,
    reader,
    showAnalysis(analysis, state) {
      const statements = (state.plan ?? [])
        .flatMap((step) => queriesIn(step, context))
        .map((query) => prepare({ query }, context));
      parts.onAnalysis(analysis, [...statements, ...state.sources], state);
    },
    values: agent.catalog.valuesFor(agent.samplerOf(identity)),
    calendar: calendarAt(asOf, parts.config),
    hasModel: models.has,
    prompt: (task, variables) => parts.prompts(task, variables, agent.config.prompts),
    async complete(role, messages, options) {
      if (usage.modelCalls >= budget.modelCalls)
        throw new Problem('budget_spent', `All ${budget.modelCalls} model calls were used.`);
      await parts.mayCallModel();
      usage.modelCalls += 1;
      const began = performance.now();
      const completion = await models.complete(role, { ...options, messages, signal });
      usage.promptTokens += completion.promptTokens;
      usage.completionTokens += completion.completionTokens;
      trace?.calls.push({ messages, completion, ms: Math.round(performance.now() - began) });
      return completion;
    },
  };
  return context;
}
