import { LRUCache } from 'lru-cache';
import { digest } from '../../base/digest.js';
import { createKeyedLock } from '../../base/lock.js';
import type { Log } from '../../base/log.js';
import { Problem } from '../../base/problem.js';
import { parseChatCommand } from '../../matcher/commands.js';
import type { ChatRef } from '../../store/turn-history.js';
import type { BotChannels } from '../bot-channel.js';
import type { ChatEvent, ChatMessageEvent, ClickEvent, ReceiveEvent } from '../chat-event.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ConversationStore } from '../conversation-store.js';
import { failTurn } from '../delivery/failure-reply.js';
import { followUpWindowMs } from '../memory/thread-context.js';
import { parseActionValue, progressReplyId } from '../reply.js';
import type { NewTurn, Turn } from '../turn.js';
import { maxQuestionLength } from '../turn.js';
import { leaseMs } from '../worker/leases.js';
import { saveTurnResult } from '../worker/save-turn-result.js';
import type { TurnWorker } from '../worker/worker.js';
import { backgroundThreadOf, mainThreadOf } from './background-thread.js';

/** For fairness between chats, each waiting turn moves the same chat's next turn this much later in the queue. */
const fairnessDelayMs = 30_000;
/** How far back in a thread an edited message is looked for. */
const maxTurnsSearched = 200;

interface InboxServices {
  readonly getConfig: () => ConversationConfig;
  readonly store: ConversationStore;
  readonly channels: BotChannels;
  readonly wake: (thread: string) => void;
  readonly now: () => number;
  readonly log: Log;
}

/** Stores a bot's events, each in its thread, and wakes the worker. */
export function openInbox(services: InboxServices, worker: TurnWorker, bot: string): ReceiveEvent {
  const { store } = services;
  // Finding a thread takes look-ups, during which a later event of the chat must not overtake.
  const runExclusive = createKeyedLock();
  const recent = new LRUCache<string, Promise<void>>({ max: 2000 });

  async function enqueueEvent(event: ChatEvent): Promise<void> {
    const placed = await assignThread(event);
    if (!placed) return;
    const stopping = event.kind === 'message' && parseChatCommand(event.text) === 'stop';
    const { all, inChat } = await store.turnQueue.countWaiting([...services.channels.keys()], event.chatId);
    const turn = {
      bot,
      ...placed,
      lineAt: services.now() + inChat * fairnessDelayMs,
    };
    // A click is sent only once and may be an approval, so it is accepted even when the queue is full.
    if (event.kind === 'message' && !stopping && all >= services.getConfig().limits.queued)
      return rejectOverloaded(turn);
    if (!(await store.turns.add(turn))) return;
    if (stopping) await worker.stop(placed.thread, event.senderId);
    services.wake(placed.thread);
  }

  /** The refusal is stored like any answer, and sent at once, since no worker is free. */
  async function rejectOverloaded(turn: NewTurn): Promise<void> {
    const refused = await store.transaction(async (transaction) => {
      const added = await transaction.turns.add(turn, leaseMs);
      const problem = new Problem('queue_full');
      if (added)
        await saveTurnResult({ ...services, store: transaction }, added, failTurn(services.getConfig, added, problem));
      return added;
    });
    if (!refused) return;
    worker
      .run({ ...refused, status: 'sending' })
      .catch((error: unknown) =>
        services.log.warn({ err: error, traceId: refused.id }, 'A refusal will be sent later'),
      );
  }

  async function assignThread(event: ChatEvent): Promise<Omit<NewTurn, 'bot'> | undefined> {
    if (event.kind === 'click') return assignClickThread(event);
    if (event.kind === 'join') return { thread: digest(bot, event.key), event };
    const earlier = await findPreviousTurn(services, { bot, chatId: event.chatId }, event);
    if (!earlier && !event.addressed) return undefined;
    const key = event.edited && (await wasIgnored(services.store, bot, event)) ? `${event.key} edited` : event.key;
    return {
      thread: earlier ? mainThreadOf(earlier.thread) : digest(bot, event.key),
      rootId: event.rootId ?? event.messageId,
      event: { ...event, key, text: event.text.slice(0, maxQuestionLength + 1) },
    };
  }

  /** A click waits behind the turn that made its card, which by then has recorded what the card offers. */
  async function assignClickThread(event: ClickEvent): Promise<Omit<NewTurn, 'bot'> | undefined> {
    const value = parseActionValue(event.value);
    const author = value && (await store.turns.get(value.turnId));
    if (!author) return undefined;
    if (value.replyId === progressReplyId(author.id))
      return void (await worker.stop(author.thread, event.senderId, author.id));
    const card = await store.messages.find(bot, event);
    const runsLong = card?.replyId === value.replyId && card.actions[value.index]?.kind === 'run_in_background';
    return {
      thread: runsLong ? backgroundThreadOf(author.thread) : mainThreadOf(author.thread),
      rootId: author.event.chatId === event.chatId ? author.rootId : undefined,
      event: { ...event, input: event.input?.slice(0, maxQuestionLength + 1) },
    };
  }

  function enqueueInOrder(event: ChatEvent): Promise<void> {
    // A click's thread is that of its card, so it waits only for clicks on the same one.
    const lane = event.kind === 'click' ? `${event.chatId} ${event.messageId}` : event.chatId;
    return worker.giveWayTo(runExclusive(lane, () => enqueueEvent(event)));
  }

  // When the store is slow, the platform resends events. Duplicates share the first promise; otherwise a chat would
  // never catch up.
  return (event) => {
    const key = `${event.key} ${event.kind === 'message' && event.addressed}`;
    const admitted = recent.get(key) ?? enqueueInOrder(event);
    recent.set(key, admitted);
    admitted.catch(() => recent.delete(key));
    return admitted;
  };
}

/** Whether a message has been stored with no mention of the bot, and got no reply. */
async function wasIgnored(
  store: ConversationStore,
  bot: string,
  { key, chatId, rootId }: ChatMessageEvent,
): Promise<boolean> {
  const turns = rootId ? await store.history.inThread({ bot, chatId }, rootId, maxTurnsSearched) : [];
  const first = turns.find(({ event }) => event.key === key);
  if (first?.event.kind !== 'message' || first.event.addressed || first.status !== 'done') return false;
  return (await store.messages.listForTurn(first.id)).length === 0;
}

/** The turn whose thread a message continues. */
async function findPreviousTurn(
  { store, now }: { store: ConversationStore; now: () => number },
  where: ChatRef,
  event: ChatMessageEvent,
): Promise<Turn | undefined> {
  if (!event.rootId) return store.history.lastBySender(where, event.senderId, now() - followUpWindowMs);
  const [sibling] = await store.history.inThread(where, event.rootId, 1);
  if (sibling) return sibling;
  const card = await store.messages.find(where.bot, { chatId: where.chatId, messageId: event.rootId });
  return card && store.turns.get(card.turnId);
}
