import type { Stage } from '../agent/outcome.js';
import type { Language } from '../language.js';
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

/** A faster answer is posted directly, and a shorter stage is never shown. */
const patienceMs = 1500;

export function startProgress(desk: Desk, turn: Turn): Progress {
  let card = turn.progress;
  let latest: Parameters<Progress['report']> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let showing = Promise.resolve();
  let ended = false;

  async function show(): Promise<void> {
    if (!latest || ended) return;
    const before = card;
    // If it fails, the card may be there all the same.
    card ??= 'tried';
    card = await showProgress(desk, { ...turn, progress: before }, ...latest);
  }

  return {
    report(...report) {
      if (ended || JSON.stringify(report[0]) === JSON.stringify(latest?.[0])) return;
      latest = report;
      timer ??= setTimeout(() => {
        timer = undefined;
        showing = showing
          .then(show)
          .catch((error: unknown) => desk.log.warn({ err: error, traceId: turn.id }, 'Progress was not shown'));
      }, patienceMs);
    },
    end() {
      ended = true;
      clearTimeout(timer);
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
    // An analysis shows its results as they come.
    restricted: typeof stage === 'object',
  };
  if (typeof card === 'object') return channel.update(reply, card).then(() => card);
  await desk.store.turns.change(turn, { progress: 'tried' });
  // A card that was dropped near a rate limit must not cost the answer a look-up and an edit.
  const sent = (await channel.send(reply, place, { key: id, uncertain: card === 'tried', held })) ?? card;
  await desk.store.turns.change(turn, { progress: sent ?? null });
  return sent;
}
