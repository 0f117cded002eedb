import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '../problem.js';
import { repeat } from '../repeat.js';
import { LeaseLost, type StoredTurn } from '../store/turns.js';
import type { Desk } from './desk.js';
import type { Turn } from './turn.js';

/** The turns that this process holds. */
export interface Leases {
  /** Keeps a claimed turn's lease alive during `work`, and gives it up if that fails. */
  holding(turn: StoredTurn, work: (turn: StoredTurn, signal: AbortSignal) => Promise<void>): Promise<void>;
  stop(turnIds: readonly string[]): void;
  count(): number;
  /** False just after the store was out of reach, when leases have run out whose holders are still at work. */
  steady(): boolean;
  /** Waits for the turns under way, and gives up those that take longer. */
  finish(patienceMs: number): Promise<void>;
  close(): Promise<void>;
}

/** Short enough that a killed process's work is taken up within 15 s, and many heartbeats long. */
export const leaseMs = 10_000;
const heartbeatMs = 1000;
const graceMs = 3 * heartbeatMs;
/** A turn that is in the middle of a send cannot be interrupted. Its lease is left to run out. */
const handOverMs = 2000;

export function keepLeases({ store, now, log }: Desk): Leases {
  const held = new Map<Turn, { readonly cancel: AbortController; renewedAt: number }>();
  const stopped = (): Problem => new Problem('stopped', 'Stopped by the person who asked.');
  let reachedAt = performance.now();
  let steadyFrom = 0;
  const isRecent = (at: number): boolean => performance.now() - at < leaseMs / 2;

  async function heartbeat(): Promise<void> {
    const [mine, askedAt] = [[...held], performance.now()];
    if (mine.length === 0) await store.entries.get('heartbeat');
    const renewed = mine.length > 0 ? await store.turns.renew([...held.keys()], leaseMs) : [];
    if (!isRecent(reachedAt)) steadyFrom = performance.now() + graceMs;
    reachedAt = performance.now();
    const leases = new Map(renewed.map((lease) => [lease.id, lease]));
    for (const [{ id }, hold] of mine) {
      if (leases.has(id)) hold.renewedAt = askedAt;
      else hold.cancel.abort(new LeaseLost(`Turn ${id} has passed to another worker.`));
      if (leases.get(id)?.stopped) hold.cancel.abort(stopped());
    }
  }

  async function untilIdle(patienceMs: number): Promise<void> {
    for (const until = performance.now() + patienceMs; held.size > 0 && performance.now() < until; ) await sleep(10);
  }

  return {
    async holding(turn, work) {
      const cancel = new AbortController();
      if (turn.stopped) cancel.abort(stopped());
      const hold = { cancel, renewedAt: performance.now() };
      held.set(turn, hold);
      try {
        await work({ ...turn, held: () => isRecent(hold.renewedAt) }, cancel.signal);
      } catch (error) {
        // If this fails too, the lease has gone already or will run out.
        await store.turns.change(turn, { releaseUntil: now() }).catch(() => {});
        throw error;
      } finally {
        held.delete(turn);
      }
    },
    stop(turnIds) {
      for (const [{ id }, { cancel }] of held) if (turnIds.includes(id)) cancel.abort(stopped());
    },
    count: () => held.size,
    steady: () => isRecent(reachedAt) && performance.now() > steadyFrom,
    async finish(patienceMs) {
      await untilIdle(patienceMs);
      for (const [{ id }, { cancel }] of held) cancel.abort(new LeaseLost(`Turn ${id} is handed over at shutdown.`));
      await untilIdle(handOverMs);
    },
    close: repeat(heartbeatMs, heartbeat, log),
  };
}
