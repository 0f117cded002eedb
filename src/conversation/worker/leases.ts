import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '../../base/log.js';
import { Problem } from '../../base/problem.js';
import { runPeriodically } from '../../base/run-periodically.js';
import { LeaseLostError } from '../../store/turns.js';
import type { ConversationStore } from '../conversation-store.js';
import type { Turn } from '../turn.js';

/** The turns that this process holds. */
export interface TurnLeases {
  /** Keeps a claimed turn's lease alive during `work`, and gives it up if that fails. */
  withLease(turn: Turn, work: (turn: Turn, signal: AbortSignal) => Promise<void>): Promise<void>;
  stop(turnIds: readonly string[]): void;
  count(): number;
  /** False just after a store outage, when leases may have expired although their workers are still running. */
  isStable(): boolean;
  /** Waits for the turns under way, and gives up those that take longer. */
  finish(timeoutMs: number): Promise<void>;
  close(): Promise<void>;
}

/** Short enough that a killed process's work is taken up within 15 s, and many heartbeats long. */
export const leaseMs = 10_000;
const heartbeatMs = 1000;
const graceMs = 3 * heartbeatMs;
/** A turn that is in the middle of a send cannot be interrupted. Its lease is left to run out. */
const handOverMs = 2000;

interface LeaseServices {
  readonly store: ConversationStore;
  readonly now: () => number;
  readonly log: Log;
}

export function startLeaseRenewal({ store, now, log }: LeaseServices): TurnLeases {
  const held = new Map<Turn, { readonly cancel: AbortController; renewedAt: number }>();
  const stopped = (): Problem => new Problem('stopped_by_asker');
  let storeReachedAt = performance.now();
  let stableFrom = 0;
  const isRecent = (at: number): boolean => performance.now() - at < leaseMs / 2;

  async function heartbeat(): Promise<void> {
    const [mine, askedAt] = [[...held], performance.now()];
    if (mine.length === 0) await store.entries.get('heartbeat');
    const renewed = mine.length > 0 ? await store.turns.renew([...held.keys()], leaseMs) : [];
    if (!isRecent(storeReachedAt)) stableFrom = performance.now() + graceMs;
    storeReachedAt = performance.now();
    const leases = new Map(renewed.map((lease) => [lease.id, lease]));
    for (const [{ id }, hold] of mine) {
      if (leases.has(id)) hold.renewedAt = askedAt;
      else hold.cancel.abort(new LeaseLostError(`Turn ${id} has passed to another worker.`));
      if (leases.get(id)?.stopped) hold.cancel.abort(stopped());
    }
  }

  async function waitUntilIdle(timeoutMs: number): Promise<void> {
    for (const until = performance.now() + timeoutMs; held.size > 0 && performance.now() < until; ) await sleep(10);
  }

  return {
    async withLease(turn, work) {
      const cancel = new AbortController();
      if (turn.stopped) cancel.abort(stopped());
      const hold = { cancel, renewedAt: performance.now() };
      held.set(turn, hold);
      try {
        await work({ ...turn, held: () => isRecent(hold.renewedAt) }, cancel.signal);
      } catch (error) {
        // If this fails too, the lease has gone already or will run out.
        await store.turns.update(turn, { releaseUntil: now() }).catch(() => {});
        throw error;
      } finally {
        held.delete(turn);
      }
    },
    stop(turnIds) {
      for (const [{ id }, { cancel }] of held) if (turnIds.includes(id)) cancel.abort(stopped());
    },
    count: () => held.size,
    isStable: () => isRecent(storeReachedAt) && performance.now() > stableFrom,
    async finish(timeoutMs) {
      await waitUntilIdle(timeoutMs);
      for (const [{ id }, { cancel }] of held)
        cancel.abort(new LeaseLostError(`Turn ${id} is handed over at shutdown.`));
      await waitUntilIdle(handOverMs);
    },
    close: runPeriodically(heartbeatMs, heartbeat, log),
  };
}
