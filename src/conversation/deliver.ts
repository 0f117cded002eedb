import type { Outgoing } from '../store/outbox.js';
import { channelOf, type Desk } from './desk.js';
import type { ChatPlace, Letter, SendLetter, UpdateLetter } from './letter.js';
import { type Sent, Undeliverable } from './place.js';
import type { Turn } from './turn.js';

/** With waits doubling from one second to five minutes, about a day of trying. */
const mostTries = 300;
const longestWaitMs = 300_000;

/** Sends a turn's letters in order. After a failure the turn keeps its place in the thread and is tried again later. */
export async function deliver(desk: Desk, turn: Turn, letters: readonly Outgoing[]): Promise<void> {
  const { store, log } = desk;
  for (const outgoing of letters) {
    try {
      await post(desk, turn, outgoing.letter);
    } catch (error) {
      const final = error instanceof Undeliverable || outgoing.tries >= mostTries;
      log[final ? 'error' : 'warn'](
        { err: error, traceId: turn.id },
        final ? 'A message cannot be delivered' : 'A message will be tried again',
      );
      if (!final) {
        await store.outbox.failed(turn.id, outgoing);
        return store.turns.change(turn, {
          releaseUntil: desk.now() + Math.min(1000 * 2 ** outgoing.tries, longestWaitMs),
        });
      }
    }
    await store.outbox.remove(turn.id, outgoing);
  }
  await store.turns.change(turn, { status: 'done' });
}

async function post(desk: Desk, turn: Turn, letter: Letter): Promise<void> {
  if (letter.kind === 'enqueue') {
    await desk.store.turns.add(letter.turn);
    return desk.wake(letter.turn.thread);
  }
  if (letter.kind === 'update') {
    await channelOf(desk, letter.bot).update(letter.reply, letter.message);
    return record(desk, letter, letter.message, letter.message.place);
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
  const again = turn.attempts > 1;
  if (!main || !turn.progress) return channel.send(reply, place, { key: main ? turn.id : reply.id, uncertain: again });
  const sent =
    turn.progress === 'tried' ? await channel.send(reply, place, { key: turn.id, uncertain: true }) : turn.progress;
  try {
    if (sent) await channel.update(reply, sent);
    return sent;
  } catch (error) {
    if (!(error instanceof Undeliverable)) throw error;
    // Someone deleted the progress card.
    return channel.send(reply, place, { key: reply.id, uncertain: again });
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
