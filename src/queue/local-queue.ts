import type { RunNextTurn } from './wake-queue.js';

export interface LocalQueue {
  readonly take: RunNextTurn;
  /** Whether a thread that is woken now has to wait. */
  full(): boolean;
  /** Drops what is waiting, and takes no more. */
  pause(): void;
}

interface WaitingThread {
  readonly lineAt: number;
  readonly resolve: () => void;
}

/**
 * Runs at most `concurrency` threads at once in this process, one turn per thread, in queue order. `work` never
 * rejects.
 */
export function createLocalQueue(concurrency: number, work: (thread: string) => Promise<void>): LocalQueue {
  const waiting = new Map<string, WaitingThread>();
  const active = new Set<string>();
  let paused = false;

  function startWaiting(): void {
    while (active.size < concurrency) {
      let first: [string, WaitingThread] | undefined;
      for (const each of waiting) {
        if ((!first || each[1].lineAt < first[1].lineAt) && !active.has(each[0])) first = each;
      }
      if (!first) return;
      void start(...first);
    }
  }

  async function start(thread: string, { resolve }: WaitingThread): Promise<void> {
    waiting.delete(thread);
    active.add(thread);
    await work(thread);
    active.delete(thread);
    resolve();
    startWaiting();
  }

  return {
    take: (thread, lineAt) =>
      new Promise((resolve) => {
        // A thread that is already waiting is not queued twice.
        if (paused || waiting.has(thread)) return resolve();
        waiting.set(thread, { lineAt, resolve });
        startWaiting();
      }),
    full: () => active.size >= concurrency,
    pause() {
      paused = true;
      for (const { resolve } of waiting.values()) resolve();
      waiting.clear();
    },
  };
}
