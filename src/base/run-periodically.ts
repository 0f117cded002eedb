import type { Log } from './log.js';

/** Runs `work` repeatedly with a pause between runs, and logs its failures. Returns a function that stops it. */
export function runPeriodically(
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
