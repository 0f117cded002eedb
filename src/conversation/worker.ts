import { Problem } from '../problem.js';
import type { Queue } from '../queue/queue.js';
import { repeat } from '../repeat.js';
import { LeaseLost } from '../store/turns.js';
import type { Desk } from './desk.js';
import { anyBot, type Turn } from './turn.js';
import { workOn } from './work-on.js';

export interface Worker {
  /** Cancels the sender's unfinished turns in a thread, wherever they run. */
  stop(thread: string, sender: string, turnId?: string): Promise<void>;
  /** Works on a turn that is already claimed. */
  run(turn: Turn, desk?: Desk): Promise<void>;
  /** Lets running turns finish and takes no more. */
  close(): Promise<void>;
}

/** Short enough that a killed process's work is taken up within 15 s, and many heartbeats long. */
export const leaseMs = 10_000;
const heartbeatMs = 1000;

/** Claims turns by lease and keeps the leases alive. The queue only says where to look. */
export function startWorker(desk: Desk, queue: Queue): Worker {
  const { turns } = desk.store;
  const running = new Map<string, { turn: Turn; cancel: AbortController }>();
  const stopped = (): Problem => new Problem('stopped', 'Stopped by the person who asked.');
  const bots = (): string[] => [...desk.channels.keys(), anyBot];
  let closing = false;

  async function run(turn: Turn, at: Desk = desk): Promise<void> {
    const cancel = new AbortController();
    if (turn.stopped) cancel.abort(stopped());
    running.set(turn.lease, { turn, cancel });
    try {
      await workOn(at, turn, cancel.signal);
    } finally {
      running.delete(turn.lease);
    }
  }

  async function drain(thread: string): Promise<void> {
    try {
      // A process with no bots, such as a single `ask`, leaves the inbox to those that have some.
      while (!closing && desk.channels.size > 0) {
        const turn = await turns.claim(thread, bots(), leaseMs);
        if (!turn) return;
        await run(turn);
      }
    } catch (error) {
      desk.log.error({ err: error }, 'A turn was interrupted; it is taken up again when its lease ends');
    }
  }

  async function heartbeat(): Promise<void> {
    const mine = [...running.values()];
    const held =
      mine.length > 0
        ? await turns.renew(
            mine.map(({ turn }) => turn),
            leaseMs,
          )
        : [];
    for (const { turn, cancel } of mine) {
      const lease = held.find(({ id }) => id === turn.id);
      if (!lease) cancel.abort(new LeaseLost(`Turn ${turn.id} has passed to another worker.`));
      else if (lease.stopped) cancel.abort(stopped());
    }
    if (closing || desk.channels.size === 0) return;
    for (const thread of await turns.dueThreads(bots())) queue.wake(thread);
  }

  const stopHeartbeat = repeat(heartbeatMs, heartbeat, desk.log);
  queue.consume(drain);

  return {
    run,
    async stop(thread, sender, turnId) {
      const ids = await turns.stop(thread, sender, turnId);
      for (const { turn, cancel } of running.values()) if (ids.includes(turn.id)) cancel.abort(stopped());
    },
    async close() {
      closing = true;
      await queue.close();
      await stopHeartbeat();
    },
  };
}
