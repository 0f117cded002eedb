import type { Log } from '../../base/log.js';
import { internalProblem } from '../../base/problem.js';
import type { OutboxEntry } from '../../store/outbox.js';
import type { MessageRef } from '../../store/payloads.js';
import { LeaseLostError } from '../../store/turns.js';
import type { BotChannels } from '../bot-channel.js';
import { requireChannel } from '../bot-channel.js';
import type { ConversationStore } from '../conversation-store.js';
import type { ChatDestination } from '../destination.js';
import { UndeliverableError } from '../destination.js';
import { recordRunDelivery } from '../schedules/run-delivery.js';
import type { Turn } from '../turn.js';
import { failureReplyItem, type ReplyTarget } from './failure-reply.js';
import type { OutboxItem, PrivateReplyItem, SendItem, UpdateItem } from './outbox-item.js';

/** The fault is in the reply or in our own code, so the same reply would fail again. */
export class UnrenderableReplyError extends Error {
  override readonly name = 'UnrenderableReplyError';
}

/** With waits doubling from one second to five minutes, about a day of trying. */
const maxTries = 300;
const maxBackoffMs = 300_000;
/**
 * After this many tries (about a minute), each failure also tries a failure reply. If that arrives, the item itself is
 * the problem.
 */
const triesBeforeFailureReply = 6;
/** Stop retrying an outbox item after this many worker crashes. */
const maxWorkerCrashes = 12;

interface DeliveryServices {
  readonly store: ConversationStore;
  readonly channels: BotChannels;
  readonly wake: (thread: string) => void;
  readonly now: () => number;
  readonly log: Log;
}

/**
 * Sends a turn's outbox items in order. After a failure the turn keeps its position in the thread and is retried later.
 * Resolves to true if every item arrived.
 */
export async function deliverOutbox(
  services: DeliveryServices,
  turn: Turn,
  entries: readonly OutboxEntry<OutboxItem>[],
  signal: AbortSignal,
): Promise<boolean> {
  const { store } = services;
  let allArrived = true;
  for (const entry of entries) {
    if (signal.reason instanceof LeaseLostError) throw signal.reason;
    const attempt = await tryDeliver(services, turn, entry);
    if (attempt === 'retry') {
      await store.outbox.recordFailure(turn.id, entry);
      await store.turns.update(turn, {
        releaseUntil: services.now() + Math.min(1000 * 2 ** entry.tries, maxBackoffMs),
      });
      return false;
    }
    const arrived = attempt === 'arrived';
    allArrived &&= arrived;
    const run = 'scheduledRun' in entry.item ? entry.item.scheduledRun : undefined;
    if (run)
      await store.transaction(async (transaction) => {
        // This fails once the lease is lost, so only one worker writes the record.
        await transaction.turns.update(turn, { status: 'sending' });
        await recordRunDelivery(transaction, run, arrived, services.now());
        await transaction.outbox.remove(turn.id, entry);
      });
    else await store.outbox.remove(turn.id, entry);
  }
  await store.turns.update(turn, { status: 'done' });
  return allArrived;
}

/** Sends an item, or a failure reply instead. */
async function tryDeliver(
  services: DeliveryServices,
  turn: Turn,
  { item, position, tries }: OutboxEntry<OutboxItem>,
): Promise<'arrived' | 'given_up' | 'retry'> {
  try {
    if (position === 0 && turn.attempts - tries > maxWorkerCrashes)
      throw new UnrenderableReplyError('No worker survives sending it.');
    if (item.kind === 'private_reply') return (await sendPrivateReply(services, turn, item)) ? 'arrived' : 'given_up';
    await dispatchItem(services, turn, item);
    return 'arrived';
  } catch (error) {
    if (error instanceof LeaseLostError) throw error;
    const target = (isPermanentFailure(error) || tries >= triesBeforeFailureReply) && findWaitingTarget(turn, item);
    const lastError = target
      ? await dispatchItem(services, turn, failureReplyItem(turn, target, internalProblem())).catch((next) => next)
      : error;
    const settled = lastError === undefined || isPermanentFailure(lastError) || tries >= maxTries;
    const status =
      lastError === undefined ? 'was replaced by an apology' : settled ? 'cannot be delivered' : 'will be tried again';
    services.log[settled ? 'error' : 'warn']({ err: error, traceId: turn.id }, `A message ${status}`);
    return settled ? 'given_up' : 'retry';
  }
}

function isPermanentFailure(error: unknown): boolean {
  return error instanceof UndeliverableError || error instanceof UnrenderableReplyError;
}

/** The chat where someone is waiting for this item, if any. */
function findWaitingTarget(turn: Turn, item: OutboxItem): ReplyTarget | undefined {
  if (item.kind === 'enqueue' || item.kind === 'notify') return undefined;
  if (item.kind === 'private_reply') return findWaitingTarget(turn, item.note);
  const place = item.kind === 'send' ? item.main && item.place : turn.event.kind === 'click' && item.message.place;
  return place && place.kind === 'chat' ? { place, language: item.reply.language } : undefined;
}

/** False if the person could not be reached. The note in the chat then says so. */
async function sendPrivateReply(services: DeliveryServices, turn: Turn, item: PrivateReplyItem): Promise<boolean> {
  const reached = await dispatchItem(services, turn, item.private).then(
    () => true,
    (error: unknown) => (error instanceof UndeliverableError ? false : Promise.reject(error)),
  );
  await dispatchItem(services, turn, reached ? item.note : { ...item.note, reply: item.ifUnreached });
  return reached;
}

async function dispatchItem(
  services: DeliveryServices,
  turn: Turn,
  item: Exclude<OutboxItem, PrivateReplyItem>,
): Promise<void> {
  if (item.kind === 'enqueue') {
    await services.store.turns.add(item.turn);
    return services.wake(item.turn.thread);
  }
  if (item.kind === 'notify') {
    const options = { key: `${turn.id}.notify`, uncertain: turn.attempts > 1, held: turn.held };
    return requireChannel(services.channels, turn.bot).notify?.(
      turn.event.senderId,
      item.language,
      item.place,
      options,
    );
  }
  if (item.kind === 'update') {
    const { bot, about, reply, message } = item;
    // Copies of a card that could be forwarded may follow its edits, so restricted data gets a new card.
    if (reply.restricted && !message.restricted)
      return dispatchItem(services, turn, { kind: 'send', bot, about, reply, place: message.place });
    // A card keeps showing the voice message that it first answered.
    const edited = { ...reply, heard: message.heard };
    await requireChannel(services.channels, bot).update(edited, message);
    return recordPostedCard(services.store, { ...item, reply: edited }, message, message.place);
  }

  const sent = await sendCardItem(services.channels, turn, item);
  if (!sent) return;
  const { place } = item;
  if (place.kind === 'person' && place.personId === turn.event.senderId)
    await services.store.turns.update(turn, { privateChat: sent.chatId });
  await recordPostedCard(
    services.store,
    item,
    sent,
    place.kind === 'chat' ? place : { kind: 'chat', chatId: sent.chatId, direct: true },
  );
}

/**
 * The main item has the same idempotency key as the progress card, so the chat gets only one message, whichever
 * arrived.
 */
async function sendCardItem(
  channels: BotChannels,
  turn: Turn,
  { bot, reply, place, main }: SendItem,
): Promise<MessageRef | undefined> {
  const channel = requireChannel(channels, bot);
  const sendWithKey = (key: string, uncertain: boolean = turn.attempts > 1): Promise<MessageRef | undefined> =>
    channel.send(reply, place, { key, uncertain, held: turn.held, sender: turn.event.senderId });
  if (!main || !turn.progress) return sendWithKey(main ? turn.id : reply.id);
  const sent = turn.progress === 'tried' ? await sendWithKey(turn.id, true) : turn.progress;
  try {
    if (sent) await channel.update(reply, sent);
    return sent;
  } catch (error) {
    if (!(error instanceof UndeliverableError)) throw error;
    // Someone deleted the progress card.
    return sendWithKey(reply.id);
  }
}

function recordPostedCard(
  store: ConversationStore,
  { bot, reply, about }: SendItem | UpdateItem,
  { chatId, messageId }: MessageRef,
  place: ChatDestination,
): Promise<void> {
  const { id: replyId, language, actions, content, restricted, heard } = reply;
  return store.messages.record({
    bot,
    chatId,
    messageId,
    replyId,
    turnId: about,
    content: content.kind,
    language,
    actions,
    restricted,
    heard,
    place,
  });
}
