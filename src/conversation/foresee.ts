import { periodsIn } from '../agent/asked-periods.js';
import type { Context } from '../agent/context.js';
import { questionPrompt } from '../agent/question-prompt.js';
import { contextOf } from '../agent/run.js';
import { stateSchema } from '../agent/state.js';
import { workOf } from '../agent/statement.js';
import { match } from '../agent/steps/match.js';
import { screen } from '../agent/steps/screen.js';
import { languageOf } from '../language.js';
import { estimateTokens } from '../llm/estimate-tokens.js';
import type { Period } from '../time/period.js';
import { type Call, chatOf, identifyCaller, senderOf } from './call.js';
import type { Desk } from './desk.js';
import { historyFor } from './memory.js';

/** The public contract of `explain`. */
export interface Foresight {
  readonly route: 'direct' | 'model';
  readonly period: Pick<Period, 'start' | 'end'> | null;
  /** Those that the model would be shown, best first. */
  readonly tables: readonly string[];
  readonly sql: string | null;
  /** An estimate. */
  readonly promptTokens: number;
}

/** What would happen to a question. No model is asked, no answer query runs, and the thread is left as it was. */
export async function foresee(desk: Desk, request: Call): Promise<Foresight> {
  const { workspace, store, prompts, now } = desk;
  const config = workspace.config();
  const agent = await workspace.agent(request.agent);
  const sender = senderOf(request);
  const { identity } = await identifyCaller(desk, request);
  const chatId = chatOf(request);
  const [own] = await store.history.under({ bot: request.via, chatId }, chatId, 1, {
    before: Number.MAX_SAFE_INTEGER,
    sender,
  });
  const history = historyFor({ own, others: [] }, agent.name, agent.accessOf(identity).fingerprint);
  const asked = stateSchema.parse({
    question: request.text,
    language: languageOf(request.text, config.locale),
    asOf: request.now ?? now(),
    history,
  });

  const never = (): Promise<void> => Promise.reject(new Error('Foreseeing calls no model.'));
  const kept: Context['kept'] = (kind, turnId) => store.entries.get(`${kind}:${turnId}`);
  const parts = {
    agent,
    identity,
    config,
    models: workspace.models(),
    prompts,
    now,
    kept,
    signal: new AbortController().signal,
  };
  const context = contextOf(
    {
      ...parts,
      progress: () => {},
      onAnalysis: () => {},
      python: workspace.python(),
      mayCallModel: never,
      checkpoint: never,
    },
    asked.asOf,
    asked.usage,
  );

  const screened = { ...asked, ...(await screen(asked, context)) };
  const state = screened.outcome ? screened : { ...screened, ...(await match(screened, context)) };
  const work = state.query && workOf(state, context);
  const { messages, recalled } = await questionPrompt(state, context);
  const direct = work !== undefined || state.outcome !== undefined;
  const [period, other] = work?.periods ?? periodsIn(state, context).periods.map((found) => found.period);
  return {
    route: direct ? 'direct' : 'model',
    period: period && !other ? { start: period.start, end: period.end } : null,
    tables: recalled.tables.map(({ name }) => name),
    sql: work?.sql ?? null,
    promptTokens: direct ? 0 : estimateTokens(messages.map(({ content }) => content).join('\n')),
  };
}
