import type { PeopleService } from '../../access/people/people.js';
import type { Agent } from '../../agent/agent.js';
import { loadDataEnds } from '../../agent/load-data-ends.js';
import { buildQuestionPrompt } from '../../agent/prompt/question-prompt.js';
import { loadAskerRows } from '../../agent/query/asker-rows.js';
import { buildQueryRun } from '../../agent/query/prepare-query.js';
import { findQuestionPeriods } from '../../agent/query/question-periods.js';
import type { AgentState } from '../../agent/state.js';
import { createAgentState } from '../../agent/state-change.js';
import type { StepContext } from '../../agent/step-context.js';
import { estimateTokens } from '../../llm/estimate-tokens.js';
import type { Unmatched } from '../../matcher/questions/no-match.js';
import { detectLanguage } from '../../text/language.js';
import type { Period } from '../../text/periods/period.js';
import type { BotChannels } from '../bot-channel.js';
import { type CallRequest, callChatId, callerId, identifyCaller } from '../inbox/call.js';
import { visibleHistory } from '../memory/thread-context.js';
import { type DryRunServices, dryRunQuestion } from '../sources/dry-run.js';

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

export interface ExplainServices extends DryRunServices {
  readonly getAgent: (name: string) => Promise<Agent>;
  readonly people: PeopleService;
  readonly channels: BotChannels;
  readonly hasLeftCompany: (email: string) => Promise<boolean>;
}

/** What would happen to a question. No model is asked, no answer query runs, and the thread is left as it was. */
export async function explainQuestion(services: ExplainServices, request: CallRequest): Promise<QuestionExplanation> {
  return (await previewQuestion(services, request)).explanation;
}

/** The explanation, with the dry run that it was made from. */
export async function previewQuestion(
  services: ExplainServices,
  request: CallRequest,
): Promise<{ explanation: QuestionExplanation; state: AgentState; context: StepContext }> {
  const { getConfig, getAgent, store, now } = services;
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

  const { signal } = new AbortController();
  const { state, context, lastStep } = await dryRunQuestion(services, { agent, identity, signal }, asked);
  await loadAskerRows(state, context);
  await loadDataEnds(state, context);
  const queryRun = state.interpretation.query && buildQueryRun(state, context);
  const { messages, recalled } = await buildQuestionPrompt(state, context);
  const direct =
    (queryRun ?? state.interpretation.parts ?? state.interpretation.plan ?? lastStep.outcome) !== undefined;
  const [period, other] = queryRun?.periods ?? findQuestionPeriods(state, context).periods.map((found) => found.period);
  const explanation: QuestionExplanation = {
    route: direct ? 'direct' : 'model',
    unmatched: state.generation.unmatched ?? null,
    period: period && !other ? { start: period.start, end: period.end } : null,
    tables: recalled.tables.map(({ name }) => name),
    sql: queryRun?.sql ?? null,
    promptTokens: direct ? 0 : estimateTokens(messages.map(({ content }) => content).join('\n')),
  };
  return { explanation, state, context };
}
