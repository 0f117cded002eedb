import type { PeopleService } from '../../access/people/people.js';
import type { Agent } from '../../agent/agent.js';
import { loadDataEnds } from '../../agent/load-data-ends.js';
import { buildQuestionPrompt } from '../../agent/prompt/question-prompt.js';
import { loadAskerRows } from '../../agent/query/asker-rows.js';
import { buildQueryRun } from '../../agent/query/prepare-query.js';
import { findQuestionPeriods } from '../../agent/query/question-periods.js';
import { createStepContext } from '../../agent/run-graph.js';
import { applyStateChange, createAgentState } from '../../agent/state-change.js';
import type { StepContext } from '../../agent/step-context.js';
import { matchWithoutModel } from '../../agent/steps/match-without-model.js';
import { screenQuestion } from '../../agent/steps/screen-question.js';
import type { PythonService } from '../../analysis/python-service.js';
import { estimateTokens } from '../../llm/estimate-tokens.js';
import type { Models } from '../../llm/models.js';
import type { PromptRenderer } from '../../llm/prompt-renderer.js';
import type { Unmatched } from '../../matcher/questions/no-match.js';
import { detectLanguage } from '../../text/language.js';
import type { Period } from '../../text/periods/period.js';
import type { BotChannels } from '../bot-channel.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ConversationStore } from '../conversation-store.js';
import { type CallRequest, callChatId, callerId, identifyCaller } from '../inbox/call.js';
import { visibleHistory } from '../memory/thread-context.js';

/** The public contract of `explain`. */
export interface QuestionExplanation {
  readonly route: 'direct' | 'model';
  /** Why it goes to the model. */
  readonly unmatched: Unmatched | null;
  readonly period: Pick<Period, 'start' | 'end'> | null;
  /** The tables that the model would be shown, best first. */
  readonly tables: readonly string[];
  readonly sql: string | null;
  /** An estimate. */
  readonly promptTokens: number;
}

export interface ExplainServices {
  readonly getConfig: () => ConversationConfig;
  readonly getAgent: (name: string) => Promise<Agent>;
  readonly getModels: () => Models;
  readonly getPython: () => PythonService;
  readonly store: ConversationStore;
  readonly people: PeopleService;
  readonly prompts: PromptRenderer;
  readonly channels: BotChannels;
  readonly hasLeftCompany: (email: string) => Promise<boolean>;
  readonly now: () => number;
}

/** What would happen to a question. No model is asked, no answer query runs, and the thread is left as it was. */
export async function explainQuestion(services: ExplainServices, request: CallRequest): Promise<QuestionExplanation> {
  const { getConfig, getAgent, getModels, getPython, store, prompts, now } = services;
  const config = getConfig();
  const agent = await getAgent(request.agent);
  const sender = callerId(request);
  const { identity } = await identifyCaller(services, request);
  const chatId = callChatId(request);
  const [own] = await store.history.inThread({ bot: request.via, chatId }, chatId, 1, {
    before: Number.MAX_SAFE_INTEGER,
    sender,
  });
  const history = visibleHistory({ own, others: [] }, agent.name, agent.getAccess(identity).fingerprint);
  const asked = createAgentState(
    { request: { question: request.text, asOf: request.now ?? now() } },
    detectLanguage(request.text, config.locale),
    { history },
  );

  const rejectCall = (): Promise<void> => Promise.reject(new Error('Explaining a question calls no model.'));
  const loadArtifact: StepContext['loadArtifact'] = (kind, turnId) => store.entries.get(`${kind}:${turnId}`);
  const dependencies = {
    agent,
    identity,
    config,
    models: getModels(),
    prompts,
    now,
    loadArtifact,
    signal: new AbortController().signal,
  };
  const context = await createStepContext(
    {
      ...dependencies,
      progress: () => {},
      showLooks: async () => {},
      onAnalysis: () => {},
      getGroup: async () => undefined,
      python: getPython(),
      mayCallModel: rejectCall,
      checkpoint: rejectCall,
    },
    asked.request.asOf,
    asked.usage,
  );

  const screening = await screenQuestion(asked, context);
  const screened = applyStateChange(asked, screening);
  const lastStep = screening.outcome ? screening : await matchWithoutModel(screened, context);
  const state = applyStateChange(screened, lastStep);
  await loadAskerRows(state, context);
  await loadDataEnds(state, context);
  const queryRun = state.interpretation.query && buildQueryRun(state, context);
  const { messages, recalled } = await buildQuestionPrompt(state, context);
  const direct = queryRun !== undefined || state.interpretation.parts !== undefined || lastStep.outcome !== undefined;
  const [period, other] = queryRun?.periods ?? findQuestionPeriods(state, context).periods.map((found) => found.period);
  return {
    route: direct ? 'direct' : 'model',
    unmatched: state.generation.unmatched ?? null,
    period: period && !other ? { start: period.start, end: period.end } : null,
    tables: recalled.tables.map(({ name }) => name),
    sql: queryRun?.sql ?? null,
    promptTokens: direct ? 0 : estimateTokens(messages.map(({ content }) => content).join('\n')),
  };
}
