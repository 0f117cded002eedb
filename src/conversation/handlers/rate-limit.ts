import { Problem } from '../../base/problem.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ConversationStore } from '../conversation-store.js';
import type { TurnContext } from '../turn-context.js';

/** No limit for the command line, whose user controls the config, or for turns that no person started just now. */
export async function enforceRateLimit(
  services: { getConfig: () => ConversationConfig; store: ConversationStore },
  { turn }: TurnContext,
): Promise<void> {
  const maxPerMinute = services.getConfig().limits.questionsPerMinute;
  if (
    turn.bot === 'cli' ||
    !['message', 'click', 'call'].includes(turn.event.kind) ||
    (await services.store.history.countInLastMinute(turn)) <= maxPerMinute
  )
    return;
  throw new Problem('too_many_questions', { max: maxPerMinute });
}
