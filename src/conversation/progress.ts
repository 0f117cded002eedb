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
    const [stage, place, language] = latest;
    const channel = channelOf(desk, turn.bot);
    const reply: Reply = {
      id: progressId(turn.id),
      traceId: turn.id,
      language,
      content: { kind: 'progress', stage },
      actions: [{ kind: 'stop' }],
      // An analysis shows its results as they come.
      restricted: typeof stage === 'object',
    };
    if (typeof card === 'object') return channel.update(reply, card);
    const uncertain = card === 'tried';
    card = 'tried';
    await desk.store.turns.change(turn, { progress: card });
    card = (await channel.send(reply, place, { key: turn.id, uncertain })) ?? card;
    await desk.store.turns.change(turn, { progress: card });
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
