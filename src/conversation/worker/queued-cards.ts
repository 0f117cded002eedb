import type { Log } from '../../base/log.js';
import { parseApprovalReply, parseChatCommand } from '../../matcher/commands.js';
import type { TurnClaimant } from '../../store/turn-queue.js';
import type { BotChannels } from '../bot-channel.js';
import type { ConversationConfig } from '../conversation-config.js';
import type { ConversationStore } from '../conversation-store.js';
import { findReplyTarget } from '../delivery/failure-reply.js';
import { showProgress } from '../delivery/progress.js';
import type { Turn } from '../turn.js';
import { leaseMs, type TurnLeases } from './leases.js';

const showAfterMs = 3000;
/** The answer has to replace the card, and Slack allows a bot 50 edits a minute. */
const maxCardsPerMinute = 20;

interface QueuedCardServices {
  readonly getConfig: () => ConversationConfig;
  readonly store: ConversationStore;
  readonly channels: BotChannels;
  readonly wake: (thread: string) => void;
  readonly now: () => number;
  readonly log: Log;
}

/** Tells those who wait for a worker that their question is queued, beginning with those who will wait longest. */
export function createQueuedCardSender(
  services: QueuedCardServices,
  leases: TurnLeases,
): (claimant: TurnClaimant) => Promise<void> {
  const { store, now, log } = services;
  const shownAt = new Map<string, number[]>();

  async function show(turn: Turn): Promise<void> {
    const target = findReplyTarget(services.getConfig, turn.event);
    const claimed = target && (await store.turnQueue.hold(turn, leaseMs));
    if (!claimed) return;
    await leases.withLease(claimed, async (held) => {
      await showProgress(services, held, 'queued', target.place, target.language);
      await store.turns.update(held, { releaseUntil: now() });
    });
    services.wake(turn.thread);
  }

  return async (claimant) => {
    for (const bot of services.channels.keys()) {
      const recent = (shownAt.get(bot) ?? []).filter((at) => at > now() - 60_000);
      shownAt.set(bot, recent);
      if (recent.length >= maxCardsPerMinute) continue;
      const waiting = await store.turnQueue.listUnstarted(
        { ...claimant, bots: [bot] },
        now() - showAfterMs,
        2 * maxCardsPerMinute,
      );
      for (const turn of waiting.filter(expectsReply).slice(0, maxCardsPerMinute - recent.length)) {
        recent.push(now());
        show(turn).catch((error: unknown) => log.warn({ err: error, traceId: turn.id }, 'Progress was not shown'));
      }
    }
  };
}

/** Commands and approval replies may get no message of their own, so nothing would replace the queued card. */
function expectsReply({ event }: Turn): boolean {
  return (
    event.kind === 'message' && event.addressed && !parseApprovalReply(event.text) && !parseChatCommand(event.text)
  );
}
