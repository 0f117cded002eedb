import { LRUCache } from 'lru-cache';
import { digest } from '../digest.js';
import { Problem } from '../problem.js';
import type { Where } from '../store/history.js';
import { apologise } from './apology.js';
import type { ChatEvent, ClickEvent, MessageEvent, Receive } from './chat-event.js';
import { commandIn } from './command.js';
import type { Desk } from './desk.js';
import { leaseMs } from './leases.js';
import { followUpMs } from './memory.js';
import { progressId, readActionValue } from './reply.js';
import { storeEnding } from './store-ending.js';
import type { NewTurn, Turn } from './turn.js';
import type { Worker } from './worker.js';

/** Longer questions are refused, and only this much more than the limit is ever stored. */
export const questionLimit = 4000;

/** Each waiting turn of a chat puts the chat's next one this much further back in the line. */
const shareMs = 30_000;
/** How far back in a thread an edited message is looked for. */
const turnsSearched = 200;

/**
 * Stores a bot's events, each in its thread, and wakes the worker. With `local`, its chats exist only in this process,
 * so no other may answer them.
 */
export function openInbox(desk: Desk, worker: Worker, bot: string, local: boolean = false): Receive {
  const { store } = desk;
  // Finding a thread takes look-ups, during which a later event of the chat must not overtake.
  const lastOfChat = new Map<string, Promise<void>>();
  const recent = new LRUCache<string, Promise<void>>({ max: 2000 });

  async function admit(event: ChatEvent): Promise<void> {
    const placed = await place(event);
    if (!placed) return;
    const stopping = event.kind === 'message' && commandIn(event.text) === 'stop';
    const { all, inChat } = await store.line.waiting([...desk.channels.keys()], event.chatId);
    const turn = {
      bot,
      ...placed,
      lineAt: desk.now() + inChat * shareMs,
      home: local ? await worker.home() : undefined,
    };
    // A click is sent only once, and may be an approval, so it is taken however long the line is.
    if (event.kind === 'message' && !stopping && all >= desk.workspace.config().limits.queued) return turnAway(turn);
    if (!(await store.turns.add(turn))) return;
    if (stopping) await worker.stop(placed.thread, event.senderId);
    desk.wake(placed.thread);
  }

  /** The refusal is stored like any answer, and sent at once, since no worker is free. */
  async function turnAway(turn: NewTurn): Promise<void> {
    const refused = await store.together(async (inside) => {
      const added = await inside.turns.add(turn, leaseMs);
      const problem = new Problem('overloaded', 'Too many questions are waiting.');
      if (added) await storeEnding({ ...desk, store: inside }, added, apologise(desk, added, problem));
      return added;
    });
    if (!refused) return;
    worker
      .run({ ...refused, status: 'sending' })
      .catch((error: unknown) => desk.log.warn({ err: error, traceId: refused.id }, 'A refusal will be sent later'));
  }

  async function place(event: ChatEvent): Promise<Omit<NewTurn, 'bot'> | undefined> {
    if (event.kind === 'click') return placeClick(event);
    if (event.kind === 'join') return { thread: digest(bot, event.key), event };
    const earlier = await turnBefore(desk, { bot, chatId: event.chatId }, event);
    if (!earlier && !event.addressed) return undefined;
    const key = event.edited && (await wasIgnored(desk, bot, event)) ? `${event.key} edited` : event.key;
    return {
      thread: earlier?.thread ?? digest(bot, event.key),
      rootId: event.rootId ?? event.messageId,
      event: { ...event, key, text: event.text.slice(0, questionLimit + 1) },
    };
  }

  /** A click waits behind the turn that made its card, which by then has recorded what the card offers. */
  async function placeClick(event: ClickEvent): Promise<Omit<NewTurn, 'bot'> | undefined> {
    const value = readActionValue(event.value);
    const author = value && (await store.turns.get(value.turnId));
    if (!author) return undefined;
    if (value.replyId === progressId(author.id))
      return void (await worker.stop(author.thread, event.senderId, author.id));
    return {
      thread: author.thread,
      rootId: author.event.chatId === event.chatId ? author.rootId : undefined,
      event: { ...event, input: event.input?.slice(0, questionLimit + 1) },
    };
  }

  function inOrder(event: ChatEvent): Promise<void> {
    const run = (): Promise<void> => admit(event);
    // A click's thread is that of its card, so it waits only for clicks on the same one.
    const lane = event.kind === 'click' ? `${event.chatId} ${event.messageId}` : event.chatId;
    const admitted = (lastOfChat.get(lane) ?? Promise.resolve()).then(run, run);
    lastOfChat.set(lane, admitted);
    return admitted.finally(() => {
      if (lastOfChat.get(lane) === admitted) lastOfChat.delete(lane);
    });
  }

  // When the store is slow the platform sends events again. Were those to queue up too, a chat would never catch up.
  return (event) => {
    const key = `${event.key} ${event.kind === 'message' && event.addressed}`;
    const admitted = recent.get(key) ?? inOrder(event);
    recent.set(key, admitted);
    admitted.catch(() => recent.delete(key));
    return admitted;
  };
}

/** Whether a message has been stored with no mention of the bot, and got no reply. */
async function wasIgnored({ store }: Desk, bot: string, { key, chatId, rootId }: MessageEvent): Promise<boolean> {
  const turns = rootId ? await store.history.under({ bot, chatId }, rootId, turnsSearched) : [];
  const first = turns.find(({ event }) => event.key === key);
  if (first?.event.kind !== 'message' || first.event.addressed || first.status !== 'done') return false;
  return (await store.messages.about(first.id)).length === 0;
}

/** The turn whose thread a message continues. */
async function turnBefore({ store, now }: Desk, where: Where, event: MessageEvent): Promise<Turn | undefined> {
  if (!event.rootId) return store.history.lastBy(where, event.senderId, now() - followUpMs);
  const [sibling] = await store.history.under(where, event.rootId, 1);
  if (sibling) return sibling;
  const card = await store.messages.find(where.bot, { chatId: where.chatId, messageId: event.rootId });
  return card && store.turns.get(card.turnId);
}
