import type { DataExposure } from '../../access/data-exposure.js';
import type { Agent } from '../../agent/agent.js';
import type { ProgressStage } from '../../agent/outcome.js';
import { type GraphRun, runGraph } from '../../agent/run-graph.js';
import type { AgentState } from '../../agent/state.js';
import type { Analysis } from '../../analysis/analysis.js';
import { createLock } from '../../base/lock.js';
import { Problem } from '../../base/problem.js';
import type { AnswerRequest } from '../answer-request.js';
import { resolveAudienceAccess } from '../delivery/audience.js';
import { chatAudience, revealsPersonalData } from '../delivery/route-outcome.js';
import { botDirectorySource } from '../services.js';
import type { TurnContext } from '../turn-context.js';

const dayMs = 24 * 3_600_000;

/** Runs the graph with the turn's checkpoints, progress card and token budget. */
export function runAgentForTurn(
  context: TurnContext,
  agent: Agent,
  state: AgentState,
  ask: AnswerRequest,
): Promise<GraphRun> {
  const { desk: services, turn, identity, signal, place, language } = context;
  const { store, workspace, prompts, now } = services;
  const quiet = ask.inPlace || ask.schedule || state.errand.kind === 'export' || state.errand.kind === 'report';
  const runExclusive = createLock();

  function progress(stage: ProgressStage): void {
    // The answer will need the chat's members, so they are read while the query runs. `people` logs a failure.
    if (stage === 'querying' && !place.direct && !ask.isNews)
      services.people.chat(botDirectorySource(services, turn.bot), place.chatId).catch(() => {});
    if (!quiet && !(ask.overheard && stage === 'thinking')) context.progress.report(stage, place, language);
  }

  /** A group in which not everyone may see the results sees only how far the work has come. */
  async function showAnalysisProgress(analysis: Analysis, exposure: DataExposure, at: AgentState): Promise<void> {
    const open =
      place.direct ||
      (!revealsPersonalData(agent, at) && (await resolveAudienceAccess(exposure, chatAudience(context, agent))));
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
      runExclusive(() => showAnalysisProgress(...shown)).catch((error: unknown) =>
        services.log.warn({ err: error, traceId: turn.id }, 'Progress was not shown'),
      );
    },
    kept: (kind, turnId) => store.entries.get(`${kind}:${turnId}`),
    checkpoint: (checkpoint) => store.turns.update(turn, { state: checkpoint }),
    async mayCallModel() {
      const { dailyTokens } = agent.config;
      if ((await store.audit.tokensSince(agent.name, now() - dayMs)) < dailyTokens) return;
      throw new Problem('token_budget', `The agent has used its ${dailyTokens} model tokens for these 24 hours.`);
    },
  });
}
