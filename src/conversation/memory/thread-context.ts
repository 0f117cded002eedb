import { emptyHistory, type HistoryEntry, type ThreadHistory, withoutReply } from '../../agent/history.js';
import type { AgentState } from '../../agent/state.js';
import type { ConversationStore } from '../conversation-store.js';
import type { Turn } from '../turn.js';

/** The turns that a message follows. */
export interface ThreadContext {
  /** The sender's own last turn. */
  readonly own?: Turn;
  /** Other people's turns in the thread since then, oldest first. */
  readonly others: readonly Turn[];
}

/** For this long, a new top-level message can follow up on its sender's last turn in the chat. A file has no such limit. */
export const followUpWindowMs = 30 * 60_000;
const maxRecentTurns = 8;
const maxSummaryLength = 600;

export async function loadThreadContext(
  { history, messages, turns }: ConversationStore,
  turn: Turn,
): Promise<ThreadContext> {
  const { event, bot, seq } = turn;
  const where = { bot, chatId: event.chatId };
  const rootId = event.kind === 'message' ? event.rootId : turn.rootId;
  if (!rootId) {
    const recent = await history.lastBySender(where, event.senderId, turn.createdAt - followUpWindowMs, {
      before: seq,
    });
    if (recent?.event.kind === 'message') return { own: recent, others: [] };
    const typed = await history.lastBySender(where, event.senderId, 0, { before: seq, eventKind: 'message' });
    return { own: wouldLeaveFile(typed, recent) ? typed : recent, others: [] };
  }

  let before = seq;
  let latest = await history.inThread(where, rootId, maxRecentTurns, { before });
  if (latest[0] && latest[0].event.kind !== 'message') {
    const [typed] = await history.inThread(where, rootId, 1, { before, eventKind: 'message' });
    if (typed && wouldLeaveFile(typed, latest[0])) {
      before = typed.seq + 1;
      latest = await history.inThread(where, rootId, maxRecentTurns, { before });
    }
  }
  const own =
    latest.find((earlier) => earlier.event.senderId === event.senderId) ??
    (await history.inThread(where, rootId, 1, { before, sender: event.senderId }))[0];
  if (own || latest.length > 0) return { own, others: latest.filter(({ seq }) => seq > (own?.seq ?? 0)).reverse() };
  // The thread starts at one of the bot's own cards.
  const card = await messages.find(bot, { chatId: event.chatId, messageId: rootId });
  return threadContextFromTurn(card && (await turns.get(card.turnId)), event.senderId);
}

/** Only a message takes a thread off its file. Time does not, nor a click on an older card, nor a schedule's run. */
function wouldLeaveFile(lastMessage: Turn | undefined, next: Turn | undefined): boolean {
  const upload = lastMessage?.memory?.upload;
  return upload !== undefined && upload.id !== next?.memory?.upload?.id;
}

export function threadContextFromTurn(earlier: Turn | undefined, senderId: string): ThreadContext {
  return earlier?.event.senderId === senderId ? { own: earlier, others: [] } : { others: earlier ? [earlier] : [] };
}

/** The sender's last turn that ran something, or waits to. Chat and questions that failed since are passed over. */
export async function findLastAnsweredTurn(
  { turns }: ConversationStore,
  { own }: ThreadContext,
): Promise<(Turn & { state: AgentState }) | undefined> {
  const id = own?.memory?.recent.findLast(({ query, plan, parts }) => query ?? plan ?? parts)?.turnId;
  const turn = !id ? undefined : id === own?.id ? own : await turns.get(id);
  return turn?.state && turn.event.senderId === own?.event.senderId ? { ...turn, state: turn.state } : undefined;
}

/**
 * The history that may go into this person's prompt. Another person's turn gives its query if everyone in the chat
 * could have run it; otherwise only the question, if it was typed in that chat. The person's own turns also keep only
 * the question if their grants have changed since.
 */
export function visibleHistory({ own, others }: ThreadContext, agent: string, fingerprint: string): ThreadHistory {
  const questionOnly = (entry: HistoryEntry): HistoryEntry => ({ ...withoutReply(entry), fingerprint });
  const base = own?.memory?.agent === agent ? own.memory : emptyHistory;
  let history: ThreadHistory = {
    earlier: base.earlier,
    earlierInGroup: base.earlierInGroup,
    recent: base.recent.map((each) =>
      each.fingerprint === fingerprint || each.shared ? each : { ...questionOnly(each), outdated: true },
    ),
  };
  for (const { id, memory } of others) {
    const last = memory?.agent === agent ? memory.recent.at(-1) : undefined;
    if (last?.turnId === id && (last.shared || last.inGroup))
      history = appendToHistory(history, last.shared ? last : questionOnly(last));
  }
  return history;
}

/** The last turns stay whole; of older ones only the questions stay, as far as they fit. */
export function appendToHistory(
  { recent, earlier, earlierInGroup }: ThreadHistory,
  entry: HistoryEntry,
): ThreadHistory {
  const all = [...recent, entry];
  const older = all.slice(0, -maxRecentTurns);
  const summary = [...earlier, ...older.map(({ question }) => question.slice(0, 120))];
  while (summary.join().length > maxSummaryLength) summary.shift();
  return {
    recent: all.slice(-maxRecentTurns),
    earlier: summary,
    earlierInGroup: (earlier.length === 0 || earlierInGroup) && older.every(({ inGroup }) => inGroup),
  };
}
