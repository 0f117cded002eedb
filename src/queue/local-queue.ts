import type { Take } from './queue.js';

export interface LocalQueue {
  readonly take: Take;
  /** Whether a thread that is woken now has to wait. */
  full(): boolean;
  /** Drops what is waiting, and takes no more. */
  pause(): void;
}

interface Waiting {
  readonly lineAt: number;
  readonly tell: () => void;
}

/** This process's workers: so many at once, one to a thread, and the first in line first. `work` never rejects. */
export function localQueue(concurrency: number, work: (thread: string) => Promise<void>): LocalQueue {
  const waiting = new Map<string, Waiting>();
  const active = new Set<string>();
  let paused = false;

  function startWaiting(): void {
    while (active.size < concurrency) {
      let first: [string, Waiting] | undefined;
      for (const each of waiting) {
        if ((!first || each[1].lineAt < first[1].lineAt) && !active.has(each[0])) first = each;
      }
      if (!first) return;
      void start(...first);
    }
  }

  async function start(thread: string, { tell }: Waiting): Promise<void> {
    waiting.delete(thread);
    active.add(thread);
    await work(thread);
    active.delete(thread);
    tell();
    startWaiting();
  }

  return {
    take: (thread, lineAt) =>
      new Promise((tell) => {
        // A thread that is waiting already needs no second place in the line.
        if (paused || waiting.has(thread)) return tell();
        waiting.set(thread, { lineAt, tell });
        startWaiting();
      }),
    full: () => active.size >= concurrency,
    pause() {
      paused = true;
      for (const { tell } of waiting.values()) tell();
      waiting.clear();
    },
  };
}
