import { Problem } from '../../base/problem.js';
import { showPlanFirstPattern } from '../../matcher/show-plan-first.js';
import { smallTalkPatterns } from '../../matcher/small-talk.js';
import { normalizeMessage } from '../../text/language.js';
import type { AgentConfig } from '../agent-config.js';
import { buildHelp } from '../help.js';
import { createPhraseTest } from '../phrase-test.js';
import { listRequestTexts } from '../request-texts.js';
import type { AgentState } from '../state.js';
import type { StepContext, StepResult } from '../step-context.js';

/** Refuses questions that are not allowed, and answers those that need no data, before any model call. */
export async function screenQuestion(
  state: AgentState,
  context: StepContext,
): Promise<StepResult<'question' | 'reply' | 'query' | 'plan' | 'parts' | 'done'>> {
  const userTexts = listRequestTexts(state.request);
  assertTopicAllowed(userTexts.join(' '), context.agent.config);
  if (context.reader.grants.length === 0) throw new Problem('no_access');
  if (state.interpretation.query) return { edge: 'query' };
  if (state.interpretation.plan) return { edge: 'plan' };
  if (state.interpretation.parts) return { edge: 'parts' };
  if (userTexts.length > 1) return { edge: 'reply' };

  const text = normalizeMessage(state.request.question);
  if (text === '' || smallTalkPatterns.help.test(text)) {
    const outcome = await buildHelp(state, context);
    if (outcome.suggestions.length > 0 || text === '' || !context.hasModel('sql')) return { edge: 'done', outcome };
  }
  const topic = (['greeting', 'thanks'] as const).find((kind) => smallTalkPatterns[kind].test(text));
  if (topic) return { edge: 'done', outcome: { kind: 'small_talk', topic } };

  const question = state.request.question.replace(showPlanFirstPattern, ' ').trim();
  return question === state.request.question.trim() || !question
    ? { edge: 'question' }
    : { edge: 'question', request: { question }, approval: { requiredReasons: ['asked'] } };
}

export function isTopicBlocked(text: string, { blockedTopics }: AgentConfig): boolean {
  return blockedTopics.some(createPhraseTest(text));
}

export function assertTopicAllowed(text: string, config: AgentConfig): void {
  if (isTopicBlocked(text, config)) throw new Problem('topic_blocked');
}
