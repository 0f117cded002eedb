import { once } from 'node:events';
import { drainMs } from '../../src/conversation/worker.js';
import type { Service } from '../service.js';

/** The drain, the hand-over, and a little for closing connections. */
const shutdownMs = drainMs + 5000;

/** Runs a service until SIGTERM or SIGINT, and then lets running turns finish. */
export async function untilStopped(start: () => Promise<Service>): Promise<number> {
  const told = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  // Whatever is stuck by then has been stored, and another process takes it up.
  void told.then(() => setTimeout(() => process.exit(0), shutdownMs).unref());
  const service = await start();
  await told;
  service.runtime.log.info('Stopping: running turns may finish, and new events are stored for later');
  await service.close();
  // A send that is still waiting out a rate limit must not go out after its turn has passed to another process.
  setTimeout(() => process.exit(0), 200).unref();
  return 0;
}
