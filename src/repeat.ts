import type { Log } from './log.js';

/** Runs `work` again and again with a pause between runs, logging its failures. Returns the way to stop it. */
export function repeat(
  pauseMs: number,
  work: () => Promise<void>,
  log: Log,
  firstPauseMs: number = pauseMs,
): () => Promise<void> {
  let running = Promise.resolve();
  let stopped = false;
  let timer = setTimeout(run, firstPauseMs);

  function run(): void {
    running = work()
      .catch((error: unknown) => log.error({ err: error }, 'Background work failed and will be tried again'))
      .then(() => {
        if (!stopped) timer = setTimeout(run, pauseMs);
      });
  }

  return () => {
    stopped = true;
    clearTimeout(timer);
    return running;
  };
}
