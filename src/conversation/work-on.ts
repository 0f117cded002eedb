import { LeaseLost } from '../store/turns.js';
import { deliver } from './deliver.js';
import type { Desk } from './desk.js';
import { startProgress } from './progress.js';
import { takeTurn } from './take-turn.js';
import type { Turn } from './turn.js';

/** Works out a claimed turn's ending, stores all of it at once, and sends its letters. Either half can be resumed. */
export async function workOn(desk: Desk, turn: Turn, signal: AbortSignal): Promise<void> {
  if (turn.status === 'sending') return deliver(desk, turn, await desk.store.outbox.of(turn.id));

  const progress = startProgress(desk, turn);
  const { letters, state, memory, audit, kept } = await takeTurn(desk, turn, { signal, progress }).finally(
    progress.end,
  );
  if (signal.reason instanceof LeaseLost) throw signal.reason;
  await desk.store.together(async (store) => {
    await store.turns.change(turn, { status: 'sending', state, memory });
    await store.outbox.put(turn.id, letters);
    if (audit) await store.audit.append(audit);
    for (const [kind, value] of Object.entries(kept ?? {})) {
      if (value) await store.entries.set(`${kind}:${turn.id}`, value, desk.workspace.config().keep.results);
    }
  });
  const outgoing = letters.map((letter, position) => ({ letter, position, tries: 0 }));
  await deliver(desk, { ...turn, progress: progress.card() }, outgoing);
}
