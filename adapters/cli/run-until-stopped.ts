import { once } from 'node:events';
import { drainTimeoutMs } from '../../src/conversation/worker/worker.js';
import type { RunningService } from './service.js';

/** Time to finish running turns, hand over unfinished ones, and close connections. */
const shutdownTimeoutMs = drainTimeoutMs + 5000;

/** Runs a service until SIGTERM or SIGINT, and then lets running turns finish. */
export async function runUntilStopped(start: () => Promise<RunningService>): Promise<number> {
  const stopRequested = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  // A forced exit is safe: unfinished work is in the store, and another process continues it.
  void stopRequested.then(() => setTimeout(() => process.exit(0), shutdownTimeoutMs).unref());
  const service = await start();
  await stopRequested;
  service.runtime.log.info('Stopping: running turns may finish, and new events are stored for later');
  await service.close();
  // Exit soon, so that a send delayed by a rate limit cannot go out after another process has taken over its turn.
  setTimeout(() => process.exit(0), 200).unref();
  return 0;
}
