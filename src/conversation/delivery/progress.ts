import type { ProgressStage } from '../../agent/outcome.js';
import { createLock } from '../../base/lock.js';
import type { Log } from '../../base/log.js';
import type { Language } from '../../text/language.js';
import type { Acknowledgement, BotChannels } from '../bot-channel.js';
import { requireChannel } from '../bot-channel.js';
import type { ConversationStore } from '../conversation-store.js';
import type { ChatDestination } from '../destination.js';
import { progressReplyId, type Reply } from '../reply.js';
import type { Turn } from '../turn.js';

export interface ProgressReporter {
  /** Says what the turn is doing now. It shows only once the turn has proved slow. */
  report(stage: ProgressStage, place: ChatDestination, language: Language): void;
  /** Waits for pending updates, so that progress cannot overwrite the answer. */
  end(): Promise<void>;
  card(): Turn['progress'];
}

/** An answer that is faster than this needs no acknowledgement. */
const acknowledgeAfterMs = 400;
/** A faster answer is posted directly, and a shorter stage is never shown. */
const showAfterMs = 1500;
const maxIntervalMs = 120_000;

interface ProgressServices {
  readonly store: ConversationStore;
  readonly channels: BotChannels;
  readonly log: Log;
}

export function startProgress(services: ProgressServices, turn: Turn): ProgressReporter {
  const channel = services.channels.get(turn.bot);
  let card = turn.progress;
  let latest: Parameters<ProgressReporter['report']> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let acknowledgeTimer: NodeJS.Timeout | undefined;
  let acknowledgement: Promise<Acknowledgement | undefined> | undefined;
  let acknowledged = false;
  const runExclusive = createLock();
  let intervalMs = channel?.progressIntervalMs ?? 0;
  let shownAt = performance.now();
  let ended = false;
  const warn = (error: unknown): undefined =>
    void services.log.warn({ err: error, traceId: turn.id }, 'Progress was not shown');

  function acknowledge(place: ChatDestination): void {
    acknowledgement = channel?.acknowledge?.(place).catch(warn);
    void acknowledgement?.then((shown) => {
      acknowledged = shown !== undefined;
    });
  }

  /** The first card is not delayed if the question was not acknowledged, or if an analysis has results to show. */
  function isDue(stage: ProgressStage): boolean {
    if (!card && (!acknowledged || (typeof stage === 'object' && 'steps' in stage))) return true;
    return performance.now() - shownAt >= intervalMs;
  }

  function showSoon(): void {
    timer ??= setTimeout(() => {
      timer = undefined;
      runExclusive(show).catch(warn);
    }, showAfterMs);
  }

  async function show(): Promise<void> {
    if (!latest || ended) return;
    if (!isDue(latest[0])) return showSoon();
    const before = card;
    shownAt = performance.now();
    if (before) intervalMs = Math.min(2 * intervalMs, maxIntervalMs);
    // If it fails, the card may be there all the same.
    card ??= 'tried';
    card = await showProgress(services, { ...turn, progress: before }, ...latest);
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
      return runExclusive(async () => {});
    },
    card: () => card,
  };
}

/** Posts or edits the turn's progress card now, and says what is known of it. */
export async function showProgress(
  services: { store: ConversationStore; channels: BotChannels },
  turn: Turn,
  stage: ProgressStage,
  place: ChatDestination,
  language: Language,
): Promise<Turn['progress']> {
  const { progress: card, id, held } = turn;
  // Whoever has taken the turn over may have turned the card into the answer.
  if (held?.() === false) return card;
  const channel = requireChannel(services.channels, turn.bot);
  const reply: Reply = {
    id: progressReplyId(id),
    traceId: id,
    language,
    content: { kind: 'progress', stage },
    actions: [{ kind: 'stop' }],
    // It becomes the reply, and Feishu does not say that an edit can stop a card from being forwarded.
    restricted: true,
  };
  if (typeof card === 'object') return channel.update(reply, card).then(() => card);
  await services.store.turns.update(turn, { progress: 'tried' });
  // A card that was dropped near a rate limit must not cost the answer a look-up and an edit.
  const sent =
    (await channel.send(reply, place, { key: id, uncertain: card === 'tried', held, sender: turn.event.senderId })) ??
    card;
  await services.store.turns.update(turn, { progress: sent ?? null });
  return sent;
}
