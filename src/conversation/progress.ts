import type { Stage } from '../agent/outcome.js';
import type { Language } from '../language.js';
import type { Acknowledgement } from './channel.js';
import { channelOf, type Desk } from './desk.js';
import type { ChatPlace } from './letter.js';
import { progressId, type Reply } from './reply.js';
import type { Turn } from './turn.js';

export interface Progress {
  /** Says what the turn is doing now. It shows only once the turn has proved slow. */
  report(stage: Stage, place: ChatPlace, language: Language): void;
  /** Waits for whatever is on its way, so that no progress can land on top of the answer. */
  end(): Promise<void>;
  card(): Turn['progress'];
}

/** A faster answer is its own acknowledgement. */
const acknowledgeAfterMs = 400;
/** A faster answer is posted directly, and a shorter stage is never shown. */
const patienceMs = 1500;
const longestIntervalMs = 120_000;

export function startProgress(desk: Desk, turn: Turn): Progress {
  const channel = desk.channels.get(turn.bot);
  let card = turn.progress;
  let latest: Parameters<Progress['report']> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let acknowledgeTimer: NodeJS.Timeout | undefined;
  let acknowledgement: Promise<Acknowledgement | undefined> | undefined;
  let acknowledged = false;
  let showing = Promise.resolve();
  let intervalMs = channel?.progressIntervalMs ?? 0;
  let shownAt = performance.now();
  let ended = false;
  const warn = (error: unknown): undefined =>
    void desk.log.warn({ err: error, traceId: turn.id }, 'Progress was not shown');

  function acknowledge(place: ChatPlace): void {
    acknowledgement = channel?.acknowledge?.(place).catch(warn);
    void acknowledgement?.then((shown) => {
      acknowledged = shown !== undefined;
    });
  }

  /** A first card is not put off if the person has had no sign of life, or if it is an analysis, with results to show. */
  function isDue(stage: Stage): boolean {
    if (!card && (!acknowledged || typeof stage === 'object')) return true;
    return performance.now() - shownAt >= intervalMs;
  }

  function showSoon(): void {
    timer ??= setTimeout(() => {
      timer = undefined;
      showing = showing.then(show).catch(warn);
    }, patienceMs);
  }

  async function show(): Promise<void> {
    if (!latest || ended) return;
    if (!isDue(latest[0])) return showSoon();
    const before = card;
    shownAt = performance.now();
    if (before) intervalMs = Math.min(2 * intervalMs, longestIntervalMs);
    // If it fails, the card may be there all the same.
    card ??= 'tried';
    card = await showProgress(desk, { ...turn, progress: before }, ...latest);
  }

  return {
    report(...report) {
      if (ended || JSON.stringify(report[0]) === JSON.stringify(latest?.[0])) return;
      latest = report;
      // A click has been acknowledged by the platform's own means.
      if (turn.event.kind === 'message') acknowledgeTimer ??= setTimeout(acknowledge, acknowledgeAfterMs, report[1]);
      showSoon();
    },
    end() {
      ended = true;
      clearTimeout(timer);
      clearTimeout(acknowledgeTimer);
      void acknowledgement?.then((shown) => shown?.end()).catch(warn);
      return showing;
    },
    card: () => card,
  };
}

/** Posts or edits the turn's progress card now, and says what is known of it. */
export async function showProgress(
  desk: Desk,
  turn: Turn,
  stage: Stage,
  place: ChatPlace,
  language: Language,
): Promise<Turn['progress']> {
  const { progress: card, id, held } = turn;
  // Whoever has taken the turn over may have turned the card into the answer.
  if (held?.() === false) return card;
  const channel = channelOf(desk, turn.bot);
  const reply: Reply = {
    id: progressId(id),
    traceId: id,
    language,
    content: { kind: 'progress', stage },
    actions: [{ kind: 'stop' }],
    // It becomes the reply, and Feishu does not say that an edit can stop a card from being forwarded.
    restricted: true,
  };
  if (typeof card === 'object') return channel.update(reply, card).then(() => card);
  await desk.store.turns.change(turn, { progress: 'tried' });
  // A card that was dropped near a rate limit must not cost the answer a look-up and an edit.
  const sent = (await channel.send(reply, place, { key: id, uncertain: card === 'tried', held })) ?? card;
  await desk.store.turns.change(turn, { progress: sent ?? null });
  return sent;
}
