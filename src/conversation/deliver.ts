import { ourFault } from '../problem.js';
import type { Outgoing } from '../store/outbox.js';
import { LeaseLost, type StoredTurn } from '../store/turns.js';
import { apology, type Question } from './apology.js';
import { channelOf, type Desk } from './desk.js';
import type { ChatPlace, Letter, SendLetter, UpdateLetter } from './letter.js';
import { type Sent, Undeliverable } from './place.js';
import type { Turn } from './turn.js';

/** The fault is in the reply or in our own code, so the same reply would fail again. */
export class Unshowable extends Error {
  override readonly name = 'Unshowable';
}

/** With waits doubling from one second to five minutes, about a day of trying. */
const mostTries = 300;
const longestWaitMs = 300_000;
/** From here on, after a minute, an apology is tried whenever the letter fails: if that arrives, the letter is to blame. */
const doubtfulTries = 6;
/** A letter that this many workers have died on is not tried again. */
const mostDeaths = 12;

/**
 * Sends a turn's letters in order. After a failure the turn keeps its place in the thread and is tried again later.
 * Resolves to whether it is done.
 */
export async function deliver(
  desk: Desk,
  turn: StoredTurn,
  letters: readonly Outgoing[],
  signal: AbortSignal,
): Promise<boolean> {
  const { store } = desk;
  for (const outgoing of letters) {
    if (signal.reason instanceof LeaseLost) throw signal.reason;
    if (!(await settle(desk, turn, outgoing))) {
      await store.outbox.failed(turn.id, outgoing);
      await store.turns.change(turn, {
        releaseUntil: desk.now() + Math.min(1000 * 2 ** outgoing.tries, longestWaitMs),
      });
      return false;
    }
    await store.outbox.remove(turn.id, outgoing);
  }
  await store.turns.change(turn, { status: 'done' });
  return true;
}

/** Sends a letter, or an apology in its place. False if it is to be tried again. */
async function settle(desk: Desk, turn: StoredTurn, { letter, position, tries }: Outgoing): Promise<boolean> {
  try {
    if (position === 0 && turn.attempts - tries > mostDeaths) throw new Unshowable('No worker survives sending it.');
    await post(desk, turn, letter);
    return true;
  } catch (error) {
    if (error instanceof LeaseLost) throw error;
    const question = (isFinal(error) || tries >= doubtfulTries) && askedIn(turn, letter);
    const last = question ? await post(desk, turn, apology(turn, question, ourFault())).catch((next) => next) : error;
    const settled = last === undefined || isFinal(last) || tries >= mostTries;
    const fate =
      last === undefined ? 'was replaced by an apology' : settled ? 'cannot be delivered' : 'will be tried again';
    desk.log[settled ? 'error' : 'warn']({ err: error, traceId: turn.id }, `A message ${fate}`);
    return settled;
  }
}

function isFinal(error: unknown): boolean {
  return error instanceof Undeliverable || error instanceof Unshowable;
}

/** Where someone is waiting for this very letter. */
function askedIn(turn: Turn, letter: Letter): Question | undefined {
  if (letter.kind === 'enqueue' || letter.kind === 'notify') return undefined;
  if (letter.kind === 'aside') return askedIn(turn, letter.note);
  const place =
    letter.kind === 'send' ? letter.main && letter.place : turn.event.kind === 'click' && letter.message.place;
  return place && place.kind === 'chat' ? { place, language: letter.reply.language } : undefined;
}

async function post(desk: Desk, turn: StoredTurn, letter: Letter): Promise<void> {
  if (letter.kind === 'enqueue') {
    // What follows from a chat that exists in one process only must happen in that process too.
    await desk.store.turns.add({ ...letter.turn, home: turn.home });
    return desk.wake(letter.turn.thread);
  }
  if (letter.kind === 'notify') {
    const options = { key: `${turn.id}.notify`, uncertain: turn.attempts > 1, held: turn.held };
    return channelOf(desk, turn.bot).notify?.(turn.event.senderId, letter.language, letter.place, options);
  }
  if (letter.kind === 'update') {
    const { bot, about, reply, message } = letter;
    // Copies of a card that could be forwarded may follow its edits, so restricted data gets a new card.
    if (reply.restricted && !message.restricted)
      return post(desk, turn, { kind: 'send', bot, about, reply, place: message.place });
    await channelOf(desk, bot).update(reply, message);
    return record(desk, letter, message, message.place);
  }

  if (letter.kind === 'aside') {
    const reached = await post(desk, turn, letter.private).then(
      () => true,
      (error: unknown) => (error instanceof Undeliverable ? false : Promise.reject(error)),
    );
    return post(desk, turn, reached ? letter.note : { ...letter.note, reply: letter.ifUnreached });
  }

  const sent = await send(desk, turn, letter);
  if (!sent) return;
  const { place } = letter;
  if (place.kind === 'person' && place.personId === turn.event.senderId)
    await desk.store.turns.change(turn, { privateChat: sent.chatId });
  await record(desk, letter, sent, place.kind === 'chat' ? place : { kind: 'chat', chatId: sent.chatId, direct: true });
}

/** The main letter shares its key with the progress card, so there is one message whichever of them arrived. */
async function send(desk: Desk, turn: Turn, { bot, reply, place, main }: SendLetter): Promise<Sent | undefined> {
  const channel = channelOf(desk, bot);
  const under = (key: string, uncertain: boolean = turn.attempts > 1): Promise<Sent | undefined> =>
    channel.send(reply, place, { key, uncertain, held: turn.held });
  if (!main || !turn.progress) return under(main ? turn.id : reply.id);
  const sent = turn.progress === 'tried' ? await under(turn.id, true) : turn.progress;
  try {
    if (sent) await channel.update(reply, sent);
    return sent;
  } catch (error) {
    if (!(error instanceof Undeliverable)) throw error;
    // Someone deleted the progress card.
    return under(reply.id);
  }
}

function record(
  desk: Desk,
  { bot, reply, about }: SendLetter | UpdateLetter,
  { chatId, messageId }: Sent,
  place: ChatPlace,
): Promise<void> {
  const { id: replyId, language, actions, content, restricted } = reply;
  return desk.store.messages.record({
    bot,
    chatId,
    messageId,
    replyId,
    turnId: about,
    content: content.kind,
    language,
    actions,
    restricted,
    place,
  });
}
