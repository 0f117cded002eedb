import type { DataExposure } from '../../access/data-exposure.js';
import type { PeopleService } from '../../access/people/people.js';
import type { Agent } from '../../agent/agent.js';
import type { ProgressStage } from '../../agent/outcome.js';
import { type GroupReaders, provenanceOf } from '../../agent/provenance/provenance.js';
import { type GraphRun, runGraph } from '../../agent/run-graph.js';
import type { ResultTables } from '../../agent/sources/result-tables.js';
import type { AgentState } from '../../agent/state.js';
import type { ToolServers } from '../../agent/tools/tool-servers.js';
import type { Analysis } from '../../analysis/analysis.js';
import type { PythonService } from '../../analysis/python-service.js';
import { createLock } from '../../base/lock.js';
import type { Log } from '../../base/log.js';
import { Problem } from '../../base/problem.js';
import type { Models } from '../../llm/models.js';
import type { PromptRenderer } from '../../llm/prompt-renderer.js';
import { dayMs } from '../../text/periods/wall-clock-time.js';
import type { AnswerRequest } from '../answer-request.js';
import { type BotChannels, botDirectorySource } from '../bot-channel.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ConversationStore } from '../conversation-store.js';
import { resolveAudienceAccess, resolveGroupReaders } from '../delivery/audience.js';
import { revealsPersonalData } from '../delivery/outcome-exposure.js';
import { chatAudience } from '../delivery/route-outcome.js';
import type { TurnContext } from '../turn-context.js';

export interface AgentRunServices {
  readonly getConfig: () => ConversationConfig;
  readonly getModels: () => Models;
  readonly getPython: () => PythonService;
  readonly resultTables: ResultTables;
  readonly toolServers: ToolServers;
  readonly store: ConversationStore;
  readonly people: PeopleService;
  readonly prompts: PromptRenderer;
  readonly channels: BotChannels;
  readonly now: () => number;
  readonly log: Log;
}

/** Runs the graph with the turn's checkpoints, progress card and token budget. */
export function runAgentForTurn(
  services: AgentRunServices,
  context: TurnContext,
  agent: Agent,
  state: AgentState,
  ask: AnswerRequest,
): Promise<GraphRun> {
  const { turn, identity, signal, place, language } = context;
  const { store, getConfig, getModels, getPython, prompts, now } = services;
  const quiet =
    ask.inPlace || ask.schedule || state.request.intent.kind === 'export' || state.request.intent.kind === 'report';
  const runExclusive = createLock();

  function progress(stage: ProgressStage): void {
    // The answer will need the chat's members, so they are read while the query runs. `people` logs a failure.
    if (stage === 'querying' && !place.direct && !ask.isNews)
      services.people.chat(botDirectorySource(services.channels, turn.bot), place.chatId).catch(() => {});
    if (!quiet && !(ask.overheard && stage === 'thinking')) context.progress.report(stage, place, language);
  }

  /** A group in which not everyone may see the results sees only how far the work has come. */
  async function showAnalysisProgress(analysis: Analysis, data: DataExposure, at: AgentState): Promise<void> {
    const open =
      place.direct ||
      (ask.upload?.inGroup !== false &&
        !revealsPersonalData(agent, at) &&
        (await resolveAudienceAccess(
          { data, provenance: provenanceOf(at.interpretation) },
          chatAudience(services, context, agent),
        )));
    const steps = analysis.steps.map(({ state }, index) => ({
      id: String(index),
      title: `${index + 1} / ${analysis.steps.length}`,
      state,
      sql: [],
      tables: [],
    }));
    progress(open ? analysis : { question: '', steps, findings: [], recommendations: [] });
  }

  let group: Promise<GroupReaders | undefined> | undefined;
  async function resolveGroup(): Promise<GroupReaders | undefined> {
    if (place.direct || ask.upload?.inGroup === false) return undefined;
    const isThreadReply = turn.event.kind === 'message' && turn.event.rootId !== undefined;
    return resolveGroupReaders(chatAudience(services, context, agent), isThreadReply);
  }

  function getGroup(): Promise<GroupReaders | undefined> {
    group ??= resolveGroup();
    return group;
  }

  return runGraph(state, {
    agent,
    identity,
    config: getConfig(),
    models: getModels(),
    python: getPython(),
    resultTables: services.resultTables,
    toolServers: services.toolServers,
    prompts,
    signal,
    now,
    progress,
    getGroup,
    async showLooks(looking, sources) {
      if (place.direct || (await (await getGroup())?.maySee(sources))) progress({ looking });
    },
    onAnalysis(...shown) {
      runExclusive(() => showAnalysisProgress(...shown)).catch((error: unknown) =>
        services.log.warn({ err: error, traceId: turn.id }, 'Progress was not shown'),
      );
    },
    loadArtifact: (kind, turnId) => store.entries.get(`${kind}:${turnId}`),
    checkpoint: (checkpoint) => store.turns.update(turn, { state: checkpoint }),
    async mayCallModel() {
      const { dailyTokens } = agent.config;
      if ((await store.audit.tokensSince(agent.name, now() - dayMs)) < dailyTokens) return;
      throw new Problem('daily_tokens_used_up', { tokens: dailyTokens });
    },
  });
}
