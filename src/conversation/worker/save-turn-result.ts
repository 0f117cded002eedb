import type { ConversationConfig } from '../conversation-config.js';
import type { ConversationStore } from '../conversation-store.js';
import { saveFullAnswer } from '../full-answers/full-answer.js';
import type { Turn } from '../turn.js';
import type { TurnResult } from '../turn-context.js';

/** Saves the whole result in one transaction, and only while the turn's lease is held. */
export function saveTurnResult(
  services: { getConfig: () => ConversationConfig; store: ConversationStore },
  turn: Turn,
  { outboxItems, state, memory, audit, isAuditedLater, artifacts, fullAnswers = [] }: TurnResult,
): Promise<void> {
  return services.store.transaction(async (store) => {
    await store.turns.update(turn, { status: 'sending', state, memory });
    await store.outbox.put(turn.id, outboxItems);
    if (audit && !isAuditedLater) await store.audit.append(audit);
    for (const answer of fullAnswers) await saveFullAnswer(store.entries, answer, services.getConfig().keep.results);
    for (const [kind, value] of Object.entries(artifacts ?? {})) {
      if (value) await store.entries.set(`${kind}:${turn.id}`, value, services.getConfig().keep.results);
    }
  });
}
