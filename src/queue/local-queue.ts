import type { Queue } from './queue.js';

/** The queue of a single process. */
export function localQueue(concurrency: number): Queue {
  const waiting = new Set<string>();
  const active = new Map<string, Promise<void>>();
  let drain: ((thread: string) => Promise<void>) | undefined;

  function startWaiting(): void {
    for (const thread of waiting) {
      if (!drain || active.size >= concurrency) return;
      if (active.has(thread)) continue;
      waiting.delete(thread);
      const done = (): void => {
        active.delete(thread);
        startWaiting();
      };
      active.set(thread, drain(thread).then(done));
    }
  }

  return {
    wake(thread) {
      waiting.add(thread);
      // The platform's acknowledgement goes out first.
      setImmediate(startWaiting);
    },
    consume(handler) {
      drain = handler;
    },
    async close() {
      drain = undefined;
      await Promise.all(active.values());
    },
  };
}
