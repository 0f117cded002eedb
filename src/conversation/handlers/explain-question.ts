import { buildQuestionPrompt } from '../../agent/prompt/question-prompt.js';
import { buildQueryRun } from '../../agent/query/prepare-query.js';
import { findQuestionPeriods } from '../../agent/query/question-periods.js';
import { createStepContext } from '../../agent/run-graph.js';
import { agentStateSchema } from '../../agent/state.js';
import type { StepContext } from '../../agent/step-context.js';
import { matchWithoutModel } from '../../agent/steps/match-without-model.js';
import { screenQuestion } from '../../agent/steps/screen-question.js';
import { estimateTokens } from '../../llm/estimate-tokens.js';
import { detectLanguage } from '../../text/language.js';
import type { Period } from '../../text/periods/period.js';
import { type CallRequest, callChatId, callerId, identifyCaller } from '../inbox/call.js';
import { visibleHistory } from '../memory/thread-context.js';
import type { Services } from '../services.js';

/** The public contract of `explain`. */
export interface QuestionExplanation {
  readonly route: 'direct' | 'model';
  readonly period: Pick<Period, 'start' | 'end'> | null;
  /** The tables that the model would be shown, best first. */
  readonly tables: readonly string[];
  readonly sql: string | null;
  /** An estimate. */
  readonly promptTokens: number;
}

/** What would happen to a question. No model is asked, no answer query runs, and the thread is left as it was. */
export async function explainQuestion(services: Services, request: CallRequest): Promise<QuestionExplanation> {
  const { workspace, store, prompts, now } = services;
  const config = workspace.config();
  const agent = await workspace.agent(request.agent);
  const sender = callerId(request);
  const { identity } = await identifyCaller(services, request);
  const chatId = callChatId(request);
  const [own] = await store.history.inThread({ bot: request.via, chatId }, chatId, 1, {
    before: Number.MAX_SAFE_INTEGER,
    sender,
  });
  const history = visibleHistory({ own, others: [] }, agent.name, agent.getAccess(identity).fingerprint);
  const asked = agentStateSchema.parse({
    question: request.text,
    language: detectLanguage(request.text, config.locale),
    asOf: request.now ?? now(),
    history,
  });

  const rejectCall = (): Promise<void> => Promise.reject(new Error('Foreseeing calls no model.'));
  const kept: StepContext['kept'] = (kind, turnId) => store.entries.get(`${kind}:${turnId}`);
  const dependencies = {
    agent,
    identity,
    config,
    models: workspace.models(),
    prompts,
    now,
    kept,
    signal: new AbortController().signal,
  };
  const context = createStepContext(
    {
      ...dependencies,
      progress: () => {},
      onAnalysis: () => {},
      python: workspace.python(),
      mayCallModel: rejectCall,
      checkpoint: rejectCall,
    },
    asked.asOf,
    asked.usage,
  );

  const screened = { ...asked, ...(await screenQuestion(asked, context)) };
  const state = screened.outcome ? screened : { ...screened, ...(await matchWithoutModel(screened, context)) };
  const work = state.query && buildQueryRun(state, context);
  const { messages, recalled } = await buildQuestionPrompt(state, context);
  const direct = work !== undefined || state.outcome !== undefined;
  const [period, other] = work?.periods ?? findQuestionPeriods(state, context).periods.map((found) => found.period);
  return {
    route: direct ? 'direct' : 'model',
    period: period && !other ? { start: period.start, end: period.end } : null,
    tables: recalled.tables.map(({ name }) => name),
    sql: work?.sql ?? null,
    promptTokens: direct ? 0 : estimateTokens(messages.map(({ content }) => content).join('\n')),
  };
}
