import type { Claimant } from '../store/line.js';
import { questionOf } from './apology.js';
import { commandIn, verdictIn } from './command.js';
import type { Desk } from './desk.js';
import { type Leases, leaseMs } from './leases.js';
import { showProgress } from './progress.js';
import type { Turn } from './turn.js';

const patienceMs = 3000;
/** The answer has to replace the card, and Slack allows a bot 50 edits a minute. */
const cardsPerMinute = 20;

/** Tells those who wait for a worker that their question is queued, beginning with those who will wait longest. */
export function queuedCards(desk: Desk, leases: Leases): (by: Claimant) => Promise<void> {
  const { store, now, log } = desk;
  const shownAt = new Map<string, number[]>();

  async function show(turn: Turn): Promise<void> {
    const question = questionOf(desk, turn.event);
    const claimed = question && (await store.line.hold(turn, leaseMs));
    if (!claimed) return;
    await leases.holding(claimed, async (held) => {
      await showProgress(desk, held, 'queued', question.place, question.language);
      await store.turns.change(held, { releaseUntil: now() });
    });
    desk.wake(turn.thread);
  }

  return async (by) => {
    for (const bot of desk.channels.keys()) {
      const recent = (shownAt.get(bot) ?? []).filter((at) => at > now() - 60_000);
      shownAt.set(bot, recent);
      if (recent.length >= cardsPerMinute) continue;
      const waiting = await store.line.unserved({ ...by, bots: [bot] }, now() - patienceMs, 2 * cardsPerMinute);
      for (const turn of waiting.filter(isAnswered).slice(0, cardsPerMinute - recent.length)) {
        recent.push(now());
        show(turn).catch((error: unknown) => log.warn({ err: error, traceId: turn.id }, 'Progress was not shown'));
      }
    }
  };
}

/** Some words end in no message of their own, which would leave the card standing. */
function isAnswered({ event }: Turn): boolean {
  return event.kind === 'message' && event.addressed && !verdictIn(event.text) && !commandIn(event.text);
}
