import type { Desk } from './desk.js';
import type { Turn } from './turn.js';
import type { Ending } from './visit.js';

/** All of an ending lands at once or not at all, and only under the turn's lease. */
export function storeEnding(desk: Desk, turn: Turn, { letters, state, memory, audit, kept }: Ending): Promise<void> {
  return desk.store.together(async (store) => {
    await store.turns.change(turn, { status: 'sending', state, memory });
    await store.outbox.put(turn.id, letters);
    if (audit) await store.audit.append(audit);
    for (const [kind, value] of Object.entries(kept ?? {})) {
      if (value) await store.entries.set(`${kind}:${turn.id}`, value, desk.workspace.config().keep.results);
    }
  });
}
