import { questionWords } from '../../agent/request-texts.js';
import type { ModelUsage } from '../../agent/state.js';
import { Problem } from '../../base/problem.js';
import type { AnswerRequest } from '../answer-request.js';
import type { ConversationConfig } from '../conversation-config.js';
import { endWithFailure, type TurnContext, type TurnResult } from '../turn-context.js';

/** What a person has written for this request and no earlier turn has screened. Empty if there is nothing. */
export function listNewWords({ turn }: TurnContext, { start, action }: AnswerRequest): string {
  // Words that were probably meant for colleagues go to no model.
  if (turn.state || start.request.directOnly || action === 'ask_agent') return '';
  const { query, plan, parts } = start.interpretation ?? {};
  return (query ?? plan ?? parts) || start.step === 'look' ? '' : questionWords(start);
}

/** It leaves no memory, so that "answer that anyway" has nothing to follow up. */
export function endWithRefusal(
  getConfig: () => ConversationConfig,
  context: TurnContext,
  { start, overheard }: AnswerRequest,
  usage: ModelUsage,
): TurnResult {
  const { outboxItems, audit } = endWithFailure(getConfig, context, new Problem('question_refused'));
  return {
    outboxItems: overheard ? [] : outboxItems,
    audit: audit && { ...audit, question: start.request.question, usage },
  };
}
