import { audienceFor, type Exposure } from '../access/audience.js';
import type { Stage } from '../agent/outcome.js';
import { type Run, runGraph } from '../agent/run.js';
import type { State } from '../agent/state.js';
import type { Analysis } from '../analysis/analysis.js';
import { Problem } from '../problem.js';
import type { Agent } from '../workspace/agent.js';
import { gatheringOf, isPersonal } from './address.js';
import type { Ask } from './answer.js';
import { sourceOf } from './desk.js';
import type { Visit } from './visit.js';

const dayMs = 24 * 3_600_000;

/** Runs the graph with the turn's checkpoints, progress card and token budget. */
export function runAs(visit: Visit, agent: Agent, state: State, ask: Ask): Promise<Run> {
  const { desk, turn, identity, signal, place, language } = visit;
  const { store, workspace, prompts, now } = desk;
  const quiet = ask.inPlace || ask.schedule || state.errand.kind === 'export' || state.errand.kind === 'report';
  let showing = Promise.resolve();

  function progress(stage: Stage): void {
    // The answer will need the chat's members, so they are read while the query runs. `people` logs a failure.
    if (stage === 'querying' && !place.direct && !ask.isNews)
      desk.people.chat(sourceOf(desk, turn.bot), place.chatId).catch(() => {});
    if (!quiet && !(ask.overheard && stage === 'thinking')) visit.progress.report(stage, place, language);
  }

  /** A group in which not everyone may see the results sees only how far the work has come. */
  async function show(analysis: Analysis, exposure: Exposure, at: State): Promise<void> {
    const open = place.direct || (!isPersonal(agent, at) && (await audienceFor(exposure, gatheringOf(visit, agent))));
    const steps = analysis.steps.map(({ state }, index) => ({
      id: String(index),
      title: `${index + 1} / ${analysis.steps.length}`,
      state,
      sql: [],
      tables: [],
    }));
    progress(open ? analysis : { question: '', steps, findings: [], recommendations: [] });
  }

  return runGraph(state, {
    agent,
    identity,
    config: workspace.config(),
    models: workspace.models(),
    python: workspace.python(),
    prompts,
    signal,
    now,
    progress,
    onAnalysis(...shown) {
      showing = showing
        .then(() => show(...shown))
        .catch((error: unknown) => desk.log.warn({ err: error, traceId: turn.id }, 'Progress was not shown'));
    },
    kept: (kind, turnId) => store.entries.get(`${kind}:${turnId}`),
    checkpoint: (checkpoint) => store.turns.change(turn, { state: checkpoint }),
    async mayCallModel() {
      const { dailyTokens } = agent.config;
      if ((await store.audit.tokensSince(agent.name, now() - dayMs)) < dailyTokens) return;
      throw new Problem('token_budget', `The agent has used its ${dailyTokens} model tokens for these 24 hours.`);
    },
  });
}
