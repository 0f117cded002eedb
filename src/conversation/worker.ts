import { randomId } from '../digest.js';
import { type LocalQueue, localQueue } from '../queue/local-queue.js';
import type { Queue } from '../queue/queue.js';
import type { Shared } from '../queue/shared.js';
import { repeat } from '../repeat.js';
import type { Claimant } from '../store/line.js';
import type { StoredTurn } from '../store/turns.js';
import type { Desk } from './desk.js';
import { keepLeases, leaseMs } from './leases.js';
import { queuedCards } from './queued-cards.js';
import { anyBot } from './turn.js';
import { workOn } from './work-on.js';

export interface Worker {
  /** Starts taking turns from the inbox, once the channels are open. A single `ask` never does. */
  begin(): Promise<void>;
  wake(thread: string): void;
  /** Cancels the sender's unfinished turns in a thread, wherever they run. */
  stop(thread: string, sender: string, turnId?: string): Promise<void>;
  /** Works on a turn that is already claimed. */
  run(turn: StoredTurn, desk?: Desk): Promise<void>;
  /** What marks a turn as this process's alone. */
  home(): Promise<string>;
  running(): number;
  /** It has begun, and is not shutting down. */
  working(): boolean;
  /** Takes no more turns, and hands those that outlast `patienceMs` to other processes. */
  drain(patienceMs?: number): Promise<void>;
  close(): Promise<void>;
}

/** With the rest of a shutdown, inside the 30 s that orchestrators allow. */
export const drainMs = 20_000;
const sweepMs = 1000;

/** Claims turns by lease. The queue only says where to look, and a sweep finds whatever it has lost. */
export function startWorker(desk: Desk, { redis }: Shared): Worker {
  const { store, log } = desk;
  const { turnsAtOnce } = desk.workspace.config().limits;
  const home = `process:${randomId()}`;
  const me = (): Claimant => ({ bots: [...desk.channels.keys(), anyBot], home });
  const leases = keepLeases(desk);
  const local: LocalQueue = localQueue(turnsAtOnce, takeNext);
  const showQueued = queuedCards(desk, leases);
  let queue: Queue | undefined;
  let begun: Promise<() => Promise<void>> | undefined;
  let drained: Promise<void> | undefined;
  let isHome = false;

  const run = (turn: StoredTurn, at: Desk = desk): Promise<void> =>
    leases.holding(turn, (held, signal) => workOn(at, held, signal));

  async function takeNext(thread: string): Promise<void> {
    let turn: StoredTurn | undefined;
    try {
      turn = await store.line.claim(me(), thread, leaseMs);
      if (!turn) return;
      await run(turn);
      // The thread's next turn waits for its own place in the line.
      wake(thread);
    } catch (error) {
      log.warn({ err: error, traceId: turn?.id }, 'A turn was interrupted and will be taken up again');
    }
  }

  function wake(thread: string): void {
    // The platform's acknowledgement goes out first. If the store fails here, a sweep finds the turn.
    setImmediate(async () => {
      // With a worker free and no other process to tell, the turn's place in the line does not matter.
      if (begun && !redis && !local.full()) return void local.take(thread, desk.now());
      const [due] = begun ? await store.line.due(me(), 1, thread).catch(() => []) : [];
      if (due && queue && !due.local) queue.wake(thread, due.lineAt);
      else if (due) void local.take(thread, due.lineAt);
    });
  }

  async function sweep(): Promise<void> {
    if (isHome) await store.entries.set(home, true, leaseMs);
    if (drained || !leases.steady()) return;
    // Each turn wakes only its own thread, so this must cover as many as can be done before the next sweep.
    const due = await store.line.due(me(), local.full() ? turnsAtOnce : 16 * turnsAtOnce);
    for (const { thread, lineAt } of due) void local.take(thread, lineAt);
    if (due.length > 0 && local.full()) await showQueued(me());
  }

  async function begin(): Promise<() => Promise<void>> {
    queue = await redis?.openQueue(turnsAtOnce, local.take);
    return repeat(sweepMs, sweep, log, 0);
  }

  async function drain(patienceMs: number): Promise<void> {
    local.pause();
    await begun;
    queue?.pause();
    await leases.finish(patienceMs);
  }

  return {
    run,
    wake,
    running: leases.count,
    working: () => begun !== undefined && !drained,
    async begin() {
      begun ??= begin();
      await begun;
    },
    async home() {
      if (!isHome) await store.entries.set(home, true, leaseMs);
      isHome = true;
      return home;
    },
    stop: async (thread, sender, turnId) => leases.stop(await store.turns.stop(thread, sender, turnId)),
    drain(patienceMs = drainMs) {
      drained ??= drain(patienceMs);
      return drained;
    },
    async close() {
      await this.drain();
      await (await begun)?.();
      begun = undefined;
      queue?.close();
      await Promise.all([leases.close(), isHome && store.entries.set(home, true, 0).catch(() => {})]);
    },
  };
}
