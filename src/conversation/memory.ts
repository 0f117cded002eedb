import { noHistory, type Recollection, type ThreadHistory } from '../agent/history.js';
import type { State } from '../agent/state.js';
import type { Store } from '../store/store.js';
import type { Upload } from '../workspace/uploads.js';
import type { Turn } from './turn.js';

/** What one person's thread holds after a turn. */
export interface Memory extends ThreadHistory {
  readonly agent: string;
  /** The chat whose binding chose the agent: a group, when its answer is followed up in private. */
  readonly homeChat: string;
  readonly upload?: Upload;
}

/** The turns that a message follows. */
export interface Lineage {
  /** The sender's own last turn. */
  readonly own?: Turn;
  /** Other people's turns in the thread since then, oldest first. */
  readonly others: readonly Turn[];
}

/** For this long, a new top-level message can follow up on its sender's last turn in the chat. */
export const followUpMs = 30 * 60_000;
const turnsKept = 8;
const summaryCharacters = 600;

export async function lineageOf({ history, messages, turns }: Store, turn: Turn): Promise<Lineage> {
  const { event, bot, seq: before } = turn;
  const where = { bot, chatId: event.chatId };
  const rootId = event.kind === 'message' ? event.rootId : turn.rootId;
  if (!rootId)
    return { own: await history.lastBy(where, event.senderId, turn.createdAt - followUpMs, { before }), others: [] };

  const latest = await history.under(where, rootId, turnsKept, { before });
  const own =
    latest.find((earlier) => earlier.event.senderId === event.senderId) ??
    (await history.under(where, rootId, 1, { before, sender: event.senderId }))[0];
  if (own || latest.length > 0) return { own, others: latest.filter(({ seq }) => seq > (own?.seq ?? 0)).reverse() };
  // The thread hangs from one of the bot's own cards.
  const card = await messages.find(bot, { chatId: event.chatId, messageId: rootId });
  return lineageFrom(card && (await turns.get(card.turnId)), event.senderId);
}

export function lineageFrom(earlier: Turn | undefined, senderId: string): Lineage {
  return earlier?.event.senderId === senderId ? { own: earlier, others: [] } : { others: earlier ? [earlier] : [] };
}

/** The sender's last turn that ran something, or waits to. Chat and questions that failed since are passed over. */
export async function lastAnswered({ turns }: Store, { own }: Lineage): Promise<(Turn & { state: State }) | undefined> {
  const id = own?.memory?.recent.findLast(({ query, plan }) => query ?? plan)?.turnId;
  const turn = !id ? undefined : id === own?.id ? own : await turns.get(id);
  return turn?.state && turn.event.senderId === own?.event.senderId ? { ...turn, state: turn.state } : undefined;
}

/**
 * What may go into this person's prompt. Of another person's turn that is the query, if the whole chat could have
 * made it, or else only words typed in that chat. Their own turns under grants since lost keep only their words too.
 */
export function historyFor({ own, others }: Lineage, agent: string, fingerprint: string): ThreadHistory {
  const wordsOnly = ({ turnId, question, inGroup }: Recollection): Recollection => ({
    turnId,
    question,
    inGroup,
    fingerprint,
  });
  const base = own?.memory?.agent === agent ? own.memory : noHistory;
  let history: ThreadHistory = {
    earlier: base.earlier,
    recent: base.recent.map((each) => (each.fingerprint === fingerprint || each.shared ? each : wordsOnly(each))),
  };
  for (const { id, memory } of others) {
    const last = memory?.agent === agent ? memory.recent.at(-1) : undefined;
    if (last?.turnId === id && (last.shared || last.inGroup))
      history = remember(history, last.shared ? last : wordsOnly(last));
  }
  return history;
}

/** The last turns stay whole; of older ones only the questions stay, as far as they fit. */
export function remember({ recent, earlier }: ThreadHistory, recollection: Recollection): ThreadHistory {
  const all = [...recent, recollection];
  const summary = [...earlier, ...all.slice(0, -turnsKept).map(({ question }) => question.slice(0, 120))];
  while (summary.join().length > summaryCharacters) summary.shift();
  return { recent: all.slice(-turnsKept), earlier: summary };
}
