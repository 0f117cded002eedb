import { runPeriodically } from '../../base/run-periodically.js';
import type { ClusterResources } from '../../queue/cluster-resources.js';
import { createLocalQueue, type LocalQueue } from '../../queue/local-queue.js';
import type { WakeQueue } from '../../queue/wake-queue.js';
import type { TurnClaimant } from '../../store/turn-queue.js';
import type { Services } from '../services.js';
import type { Turn } from '../turn.js';
import { anyBot } from '../turn.js';
import { leaseMs, startLeaseRenewal } from './leases.js';
import { processTurn } from './process-turn.js';
import { createQueuedCardSender } from './queued-cards.js';

export interface TurnWorker {
  /** Starts taking turns from the inbox, once the channels are open. A single `ask` never does. */
  begin(): Promise<void>;
  wake(thread: string): void;
  /** Counts an event until it is stored. While too many are, no turn is started here, and a later sweep finds them. */
  giveWayTo(storing: Promise<void>): Promise<void>;
  /** Cancels the sender's unfinished turns in a thread, wherever they run. */
  stop(thread: string, sender: string, turnId?: string): Promise<void>;
  /** Works on a turn that is already claimed. */
  run(turn: Turn, services?: Services): Promise<void>;
  runningCount(): number;
  /** It has begun, and is not shutting down. */
  isWorking(): boolean;
  /** Takes no more turns. Turns still running after `timeoutMs` are handed to other processes. */
  drain(timeoutMs?: number): Promise<void>;
  close(): Promise<void>;
}

/** Keeps the whole shutdown within the 30 s that orchestrators allow. */
export const drainTimeoutMs = 20_000;
const sweepIntervalMs = 1000;
/** A platform waits only 3 s for an event to be acknowledged, and a turn can wait longer. */
const maxUnstoredEvents = 16;

/** Claims turns by lease. The queue only says where to look, and a sweep finds whatever it has lost. */
export function startWorker(services: Services, { redis }: ClusterResources): TurnWorker {
  const { store, log } = services;
  const { turnsAtOnce } = services.getConfig().limits;
  const claimant = (): TurnClaimant => ({ bots: [...services.channels.keys(), anyBot] });
  const leases = startLeaseRenewal(services);
  const local: LocalQueue = createLocalQueue(turnsAtOnce, takeNext);
  const showQueued = createQueuedCardSender(services, leases);
  let queue: WakeQueue | undefined;
  let begun: Promise<() => Promise<void>> | undefined;
  let drained: Promise<void> | undefined;
  let unstoredEvents = 0;
  const isInboxBehind = (): boolean => unstoredEvents > maxUnstoredEvents;

  const run = (turn: Turn, at: Services = services): Promise<void> =>
    leases.withLease(turn, (held, signal) => processTurn(at, held, signal));

  async function takeNext(thread: string): Promise<void> {
    if (isInboxBehind()) return;
    let turn: Turn | undefined;
    try {
      turn = await store.turnQueue.claim(claimant(), thread, leaseMs);
      if (!turn) return;
      await run(turn);
      // The thread's next turn goes through the queue like any other.
      wake(thread);
    } catch (error) {
      log.warn({ err: error, traceId: turn?.id }, 'A turn was interrupted and will be taken up again');
    }
  }

  function wake(thread: string): void {
    // The platform's acknowledgement goes out first. If the store fails here, a sweep finds the turn.
    setImmediate(async () => {
      if (isInboxBehind()) return;
      // With a free worker and no other process, the queue position does not matter.
      if (begun && !redis && !local.full()) return void local.take(thread, services.now());
      const [due] = begun ? await store.turnQueue.due(claimant(), 1, thread).catch(() => []) : [];
      if (due && queue) queue.wake(thread, due.lineAt);
      else if (due) void local.take(thread, due.lineAt);
    });
  }

  async function sweep(): Promise<void> {
    if (drained || isInboxBehind() || !leases.isStable()) return;
    // Each turn wakes only its own thread, so this must cover as many as can be done before the next sweep.
    const due = await store.turnQueue.due(claimant(), local.full() ? turnsAtOnce : 16 * turnsAtOnce);
    for (const { thread, lineAt } of due) void local.take(thread, lineAt);
    if (due.length > 0 && local.full()) await showQueued(claimant());
  }

  async function begin(): Promise<() => Promise<void>> {
    queue = await redis?.openQueue(turnsAtOnce, local.take);
    return runPeriodically(sweepIntervalMs, sweep, log, 0);
  }

  async function drain(timeoutMs: number): Promise<void> {
    local.pause();
    await begun;
    queue?.pause();
    await leases.finish(timeoutMs);
  }

  return {
    run,
    wake,
    giveWayTo(storing) {
      unstoredEvents++;
      return storing.finally(() => unstoredEvents--);
    },
    runningCount: leases.count,
    isWorking: () => begun !== undefined && !drained,
    async begin() {
      begun ??= begin();
      await begun;
    },
    stop: async (thread, sender, turnId) => leases.stop(await store.turns.stop(thread, sender, turnId)),
    drain(timeoutMs = drainTimeoutMs) {
      drained ??= drain(timeoutMs);
      return drained;
    },
    async close() {
      await this.drain();
      await (await begun)?.();
      begun = undefined;
      queue?.close();
      await leases.close();
    },
  };
}
