import { digest } from '../digest.js';
import type { Where } from '../store/history.js';
import type { ChatEvent, ClickEvent, MessageEvent, Receive } from './chat-event.js';
import { commandIn } from './command.js';
import type { Desk } from './desk.js';
import { followUpMs } from './memory.js';
import { progressId, readActionValue } from './reply.js';
import type { NewTurn, Turn } from './turn.js';
import type { Worker } from './worker.js';

/** Longer questions are refused, and only this much more than the limit is ever stored. */
export const questionLimit = 4000;

/** Stores a bot's events, each in its thread, and wakes the worker. */
export function openInbox(desk: Desk, worker: Worker, bot: string): Receive {
  // Finding a thread takes look-ups, during which a later event of the chat must not overtake.
  const lastOfChat = new Map<string, Promise<void>>();

  async function admit(event: ChatEvent): Promise<void> {
    const placed = await place(event);
    if (!placed || !(await desk.store.turns.add({ bot, ...placed }))) return;
    if (event.kind === 'message' && commandIn(event.text) === 'stop') await worker.stop(placed.thread, event.senderId);
    desk.wake(placed.thread);
  }

  async function place(event: ChatEvent): Promise<Omit<NewTurn, 'bot'> | undefined> {
    if (event.kind === 'click') return placeClick(event);
    if (event.kind === 'join') return { thread: digest(bot, event.key), event };
    const earlier = await turnBefore(desk, { bot, chatId: event.chatId }, event);
    if (!earlier && !event.addressed) return undefined;
    return {
      thread: earlier?.thread ?? digest(bot, event.key),
      rootId: event.rootId ?? event.messageId,
      event: { ...event, text: event.text.slice(0, questionLimit + 1) },
    };
  }

  /** A click waits behind the turn that made its card, which by then has recorded what the card offers. */
  async function placeClick(event: ClickEvent): Promise<Omit<NewTurn, 'bot'> | undefined> {
    const value = readActionValue(event.value);
    const author = value && (await desk.store.turns.get(value.turnId));
    if (!author) return undefined;
    if (value.replyId === progressId(author.id))
      return void (await worker.stop(author.thread, event.senderId, author.id));
    return {
      thread: author.thread,
      rootId: author.event.chatId === event.chatId ? author.rootId : undefined,
      event: { ...event, input: event.input?.slice(0, questionLimit + 1) },
    };
  }

  return (event) => {
    const run = (): Promise<void> => admit(event);
    const admitted = (lastOfChat.get(event.chatId) ?? Promise.resolve()).then(run, run);
    lastOfChat.set(event.chatId, admitted);
    return admitted.finally(() => {
      if (lastOfChat.get(event.chatId) === admitted) lastOfChat.delete(event.chatId);
    });
  };
}

/** The turn whose thread a message continues. */
async function turnBefore({ store, now }: Desk, where: Where, event: MessageEvent): Promise<Turn | undefined> {
  if (!event.rootId) return store.history.lastBy(where, event.senderId, now() - followUpMs);
  const [sibling] = await store.history.under(where, event.rootId, 1);
  if (sibling) return sibling;
  const card = await store.messages.find(where.bot, { chatId: where.chatId, messageId: event.rootId });
  return card && store.turns.get(card.turnId);
}
